import importlib
import json
import subprocess
import sys

import pytest

from castsearch import stages
from castsearch.jobs.progress import Progress
from castsearch.manage.backup import restore
from castsearch_ingest.errors import CastsearchError

TOY = """
from castsearch.stages.base import Stage
from castsearch.store import listings, segments

SHOUTED = {}

def pending(connection, settings):
    return [episode for episode in listings.with_text(connection) if episode.id not in SHOUTED]

def run(run, deadline):
    with run.archive.database.read() as connection:
        first, *others = pending(connection, run.archive.settings)
        SHOUTED[first.id] = segments.of_episode(connection, first.id)[0].text.upper()
    return bool(others)

STAGE = Stage("shout", "Shouting", 35, pending, run, lambda connection, episode_id: SHOUTED.pop(episode_id))
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    (tmp_path / "plugged").mkdir()
    (tmp_path / "plugged" / "toy.py").write_text(TOY)
    monkeypatch.setattr(stages, "__path__", [*stages.__path__, str(tmp_path / "plugged")])
    yield importlib.import_module("castsearch.stages.toy")
    del sys.modules["castsearch.stages.toy"], stages.toy


def test_one_new_module_is_counted_run_forgotten_and_locked_out(toy, archive, castsearch, tmp_path):
    def pending():
        return {
            each["stage"]: each["episodes"] for each in json.loads(castsearch("status", "--json").stdout)["pending"]
        }

    for name in ("high", "low"):
        (tmp_path / f"{name}.txt").write_text(f"The tide is {name} at noon.")
        castsearch("add", tmp_path / f"{name}.txt")
    assert pending() == {"ads": 2, "shout": 2, "chapters": 2}

    castsearch("sync")
    assert (pending(), toy.SHOUTED) == ({}, {1: "THE TIDE IS HIGH AT NOON.", 2: "THE TIDE IS LOW AT NOON."})

    castsearch("remove", "--episode", 1)
    assert list(toy.SHOUTED) == [2]

    castsearch("backup", tmp_path / "saved.zip")
    with archive.database.lock("shout"), pytest.raises(CastsearchError, match="is running"):
        restore(archive, tmp_path / "saved.zip", Progress(), replace=True)


def test_listing_the_stages_loads_no_heavy_library():
    code = "import sys, castsearch.manage.status as status; status.all_stages(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "numba", "scipy", "tantivy", "httpx", "regex"} & set(loaded)
