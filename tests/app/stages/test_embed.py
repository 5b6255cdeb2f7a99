import json
import math
import os
import subprocess
import sys

import pytest

from castsearch.jobs.progress import Progress
from castsearch.manage.status import archive_status
from castsearch.stages import embed
from castsearch.stages.base import Run
from tests.app.searching import hits, texts, write_turns

pytestmark = pytest.mark.only_on("sqlite")
EPISODES = {
    "clinic": "The physician examined her patient at the hospital and prescribed medicine for the fever.",
    "kitchen": "Knead the dough, let it rise overnight and bake the loaf in a very hot oven.",
    "harbour": "We dropped anchor in the bay and waited for the tide to turn before sailing on.",
}


@pytest.fixture
def environment(environment):
    return environment | {"CASTSEARCH_EMBEDDING_MODEL": "Xenova/all-MiniLM-L6-v2"}


@pytest.fixture(autouse=True)
def added(castsearch, tmp_path):
    for name, text in EPISODES.items():
        write_turns(tmp_path / "show" / f"{name}.json", text)
    castsearch("add", tmp_path / "show")


def test_once_embedded_a_segment_is_found_by_its_meaning_alone(castsearch, client):
    assert EPISODES["clinic"] not in texts(client, "doctor", "best")
    castsearch("sync")
    client.refresh()

    (hit,) = [each for each in hits(client, "doctor", "best") if each["reasons"][0]["kind"] == "meaning"]

    assert (hit["text"], hit["highlights"]) == (EPISODES["clinic"], [])
    assert hits(client, "xqzvplk", "best") == hits(client, "doctor", "keyword") == []


def test_the_stage_goes_on_where_it_was_stopped(archive, monkeypatch):
    embedded, saved = embed._embedded, []

    def embed_until_stopped(*arguments):
        for episode, vectors in embedded(*arguments):
            yield episode, vectors
            saved.append(episode.id)
            if len(saved) == 1:
                raise KeyboardInterrupt

    monkeypatch.setattr(embed, "_embedded", embed_until_stopped)
    progress = Progress(on_screen=False, data_dir=archive.settings.data_dir)

    assert embed.embed_waiting(Run(archive, progress), deadline=0)
    with pytest.raises(KeyboardInterrupt):
        embed.embed_waiting(Run(archive, progress), math.inf)
    assert archive_status(archive).episodes_to_embed == 2
    assert not embed.embed_waiting(Run(archive, progress), math.inf)
    assert (sorted(saved), archive_status(archive).episodes_to_embed) == ([1, 2, 3], 0)


def test_without_the_model_the_stage_waits_and_status_says_why(castsearch, environment, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty"), "HF_HUB_CACHE": str(tmp_path / "empty")}
    command = [sys.executable, "-c", "from castsearch.cli.main import main; main(['sync'])"]
    subprocess.run(command, env=os.environ | environment | offline, check=True)

    status = json.loads(castsearch("status", "--json").stdout)

    assert (status["episodes_to_embed"], status["waiting"], status["failed"]) == (3, 1, 0)
    assert "all-MiniLM-L6-v2 could not be fetched" in castsearch("status").stdout
    assert "clinic" in castsearch("search", "physician").stdout

    castsearch("sync")
    status = json.loads(castsearch("status", "--json").stdout)

    assert (status["episodes_to_embed"], status["problems"]) == (0, [])
