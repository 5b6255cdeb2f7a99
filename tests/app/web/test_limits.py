import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from castsearch import Castsearch
from castsearch.web import limits
from tests.conftest import OWNER
from tests.operations.processes import until

pytestmark = pytest.mark.only_on("sqlite")

CLIP = "/api/v1/episodes/1/clip?start=0&end=600"


@pytest.fixture
def held_clips(monkeypatch):
    """Clips that are not done until the event is set, and the list of those that have begun."""
    done, begun = threading.Event(), []

    def clip(archive, *_):
        begun.append(archive.is_owner)
        assert archive.is_owner or done.wait(60)
        return b"sound"

    monkeypatch.setattr(Castsearch, "clip", clip)
    yield done, begun
    done.set()


def waiting(client):
    return client.app.state.rates._slots["work", False].statistics().tasks_waiting


def test_costly_work_takes_turns_and_holds_up_neither_searches_nor_the_owner(client, held_clips):
    done, begun = held_clips
    with ThreadPoolExecutor(50) as visitors:
        answers = [visitors.submit(client.get, CLIP) for _ in range(50)]
        until(lambda: waiting(client) == 48 and len(begun) == 2)
        assert client.get("/api/v1/search?q=tide").is_success and client.get(CLIP, headers=OWNER).is_success
        assert begun == [False, False, True]
        done.set()
    assert {answer.result().status_code for answer in answers} == {200}


def test_past_a_full_queue_each_kind_of_costly_work_is_refused_at_once(client, held_clips, monkeypatch):
    done, begun = held_clips
    monkeypatch.setattr(limits, "_MOST_WAITING", 1)
    with ThreadPoolExecutor(3) as visitors:
        for count in (1, 2, 3):
            visitors.submit(client.get, CLIP)
            until(lambda count=count: len(begun) + waiting(client) == count)
        refused = [client.get(path) for path in (CLIP, "/api/v1/segments/1/audio", "/episodes/1?colour=1")]
        refused.append(client.post("/api/v1/analyze", json={"text": "tide"}))
        assert client.get("/episodes/1").status_code == 404
        done.set()
    assert {(answer.status_code, answer.headers["retry-after"]) for answer in refused} == {(503, "10")}
    assert client.get(CLIP).is_success


def test_the_bodies_that_wait_for_a_turn_are_bounded_together(client, held_clips):
    def analyze():
        return client.post("/api/v1/analyze", json={"text": "tide", "padding": "x" * 7 * 2**20})

    done, begun = held_clips
    with ThreadPoolExecutor(4) as visitors:
        for _ in range(2):
            visitors.submit(client.get, CLIP)
        until(lambda: len(begun) == 2)
        queued = [visitors.submit(analyze) for _ in range(2)]
        until(lambda: waiting(client) == 2)
        assert analyze().status_code == 503
        assert client.post("/sign-in", data={"token": "guess"}).status_code == 403
        done.set()
    assert all("busy" not in answer.text for answer in (*(each.result() for each in queued), analyze()))
