import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from castsearch.settings import read_settings
from castsearch.web.app import create_app
from tests.conftest import OWNER
from tests.operations.faults import run_faultily
from tests.operations.processes import serving, titles, until
from tests.sounds import encoded, sweep
from tests.subjects import write_episode, write_show


def topics_for(client, query="harbour"):
    return client.get("/api/v1/search", params={"q": query, "mode": "topic"}).raise_for_status().json()["topics"]


def test_replicas_with_folders_of_their_own_follow_every_change(environment, castsearch, show, tmp_path):
    environment["CASTSEARCH_AUDIO_DIR"] = str(tmp_path / "shared audio")
    shared = environment | {"CASTSEARCH_DATABASE_URL": read_settings(environment).database_url}
    castsearch("add", show)
    with (
        serving(shared | {"CASTSEARCH_DATA_DIR": str(tmp_path / "one")}, tmp_path / "one.log") as one,
        serving(shared | {"CASTSEARCH_DATA_DIR": str(tmp_path / "two")}, tmp_path / "two.log") as two,
    ):

        def on_both(condition):
            until(lambda: condition(one) and condition(two))

        assert titles(one, "harbour") == titles(two, "harbour") != set()

        write_episode(show / "late.json", ["A lighthouse at last."])
        castsearch("add", show)
        on_both(lambda replica: titles(replica, "lighthouse") == {"late"})

        (hit,) = two.get("/api/v1/search?q=lighthouse&mode=keyword").json()["hits"]
        one.patch(f"/api/v1/segments/{hit['segment_id']}", json={"text": "A lightship."}, headers=OWNER)
        on_both(lambda replica: titles(replica, "lightship") == {"late"} and not titles(replica, "lighthouse"))

        two.delete(f"/api/v1/episodes/{hit['episode']['id']}", headers=OWNER)
        on_both(lambda replica: not titles(replica, "lightship"))

        for count in (2, 4):
            castsearch("train", "--topics", count)
            on_both(lambda replica, count=count: len(replica.get("/api/v1/topics/map").json()["topics"]) == count)
        assert topics_for(one) == topics_for(two) != []

        sound = encoded(sweep(1))
        one.post("/api/v1/uploads?name=2030-01-01 tone.wav", content=sound, headers=OWNER).raise_for_status()
        newest = two.get("/api/v1/episodes").json()["items"][0]
        assert two.get(f"/api/v1/episodes/{newest['id']}/audio").content == sound


def test_searches_during_syncs_and_retraining_each_see_one_whole_model(environment, castsearch, show):
    castsearch("add", show)
    castsearch("train", "--topics", 4)
    finished = threading.Event()

    def search_on(client):
        seen = set()
        while not finished.wait(0.02):
            answer = client.get("/api/v1/search?q=harbour+oven+galaxy+referee&mode=topic").raise_for_status().json()
            assert answer["hits"]
            seen.add(frozenset((topic["id"], tuple(topic["keywords"])) for topic in answer["topics"]))
            for topic in answer["topics"]:  # Keywords of one model over another's mixtures would not agree.
                assert any(word in topic["top_segments"][0]["text"] for word in topic["keywords"]), topic
        return seen

    with TestClient(create_app(environment), base_url="http://localhost") as client, ThreadPoolExecutor(3) as threads:

        def model():
            client.app.state.site.archive.runtime.live.refresh()
            listed = client.get("/api/v1/topics?hidden=true", headers=OWNER).json()["items"]
            return {(topic["id"], tuple(topic["keywords"])) for topic in listed}

        models, searchers = [model()], [threads.submit(search_on, client) for _ in range(3)]
        try:
            for round_, count in enumerate((6, 4), 1):
                write_show(show, first=4 * round_, episodes=1)
                for command in (["sync"], ["train", "--topics", count, "--fresh", "--seed", round_]):
                    assert run_faultily(environment, *command).status == 0
                    models.append(model())
        finally:
            finished.set()
        panels = set().union(*(searcher.result() for searcher in searchers))
    assert len(panels) > 1
    assert all(panel and any(panel <= each for each in models) for panel in panels)


@pytest.mark.only_on("sqlite")
def test_workers_share_a_port_their_counts_and_a_stop(environment, castsearch, show, tmp_path):
    castsearch("add", show)
    log, asked = tmp_path / "log", 0
    with serving(environment | {"CASTSEARCH_LOG_LEVEL": "debug"}, log, "--workers", 2) as client:
        afresh = {"Connection": "close"}

        def both_have_answered():
            nonlocal asked
            asked += 1
            assert titles(client, "harbour", headers=afresh)
            return len(set(re.findall(r"\[(\d+)\].*/api/v1/search", log.read_text()))) == 2

        until(both_have_answered)
        counted = f'castsearch_requests_total{{method="GET",route="/api/v1/search",status="200"}} {asked}.0'
        until(lambda: counted in client.get("/metrics", headers=afresh).text)
        workers = sorted(set(re.findall(r"\[(\d+)\].*/api/v1/search", log.read_text())))
        used = dict.fromkeys(workers, 0.0)
        for _ in range(6):  # Whichever worker answers, each one's own time is there, and never runs backwards.
            text = client.get("/metrics", headers=afresh).text
            now = {pid: float(n) for pid, n in re.findall(r'^process_cpu_seconds_total{pid="(.*)"} (.*)', text, re.M)}
            assert sorted(now) == workers and all(now[pid] >= used[pid] for pid in workers)
            used = now
        client.process.terminate()
        assert client.process.wait() == 0
    assert "Traceback" not in log.read_text()
