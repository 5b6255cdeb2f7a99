import json
import math
import random

import pytest

from castsearch import Castsearch
from castsearch.jobs.progress import Progress
from castsearch.stages.base import Run
from castsearch.stages.chapters import find_waiting_chapters
from castsearch.stages.embed import embed_waiting
from castsearch.store import episodes
from castsearch.store.derived import chapters
from castsearch_ingest.feeds.chapters import read_chapters
from tests.conftest import OWNER
from tests.subjects import FOUR, SUBJECTS, subject_of, turn, write_episode, write_show

TURNS = 10
on_sqlite = pytest.mark.only_on("sqlite")


def magazine(subjects=FOUR[:3]):
    rng = random.Random(0)
    return [turn(subject, rng) for subject in subjects for _ in range(TURNS)]


def listed(client, headers=None):
    client.refresh()
    return client.get("/api/v1/episodes/1", headers=headers).json()["chapters"]


def waiting(archive):
    with archive.database.read() as connection:
        return [episode.id for episode in chapters.missing(connection)]


def publish(archive, given):
    with archive.database.write() as connection:
        episodes.update(connection, 1, publisher_chapters=given)


def subjects_of_topics(client, found, headers=None):
    topics = {topic["id"]: topic for topic in client.get("/api/v1/topics", headers=headers).json()["items"]}
    return [chapter["topic"] and subject_of(topics[chapter["topic"]["id"]]["keywords"]) for chapter in found]


@pytest.fixture
def added(castsearch, tmp_path):
    write_episode(tmp_path / "Magazine/first.json", magazine())
    castsearch("add", tmp_path / "Magazine")


@pytest.fixture
def find(archive):
    return lambda deadline=math.inf: find_waiting_chapters(Run(archive, Progress()), deadline)


def test_sync_gives_chapters_with_titles_and_topics(added, castsearch, client, tmp_path):
    castsearch("add", write_show(tmp_path / "talk"))
    assert listed(client) == []
    castsearch("sync")

    found = listed(client)
    segments = client.get("/api/v1/episodes/1/segments").json()["items"]
    assert [chapter["start"] for chapter in found] == [0, 300, 600]
    assert [chapter["segment_id"] for chapter in found] == [each["segment_id"] for each in segments[::TURNS]]
    assert [subject_of(chapter["title"].lower().split()[-1:]) for chapter in found] == list(FOUR[:3])
    assert subjects_of_topics(client, found) == list(FOUR[:3])

    castsearch("topics", "rename", found[0]["topic"]["id"], "Boats")
    castsearch("topics", "hide", found[1]["topic"]["id"])
    renamed, hidden, _ = listed(client)
    assert renamed["topic"]["label"] == "Boats"
    assert hidden["topic"] != found[1]["topic"]


def test_work_waits_past_a_deadline_and_is_redone_only_when_text_or_language_changes(
    added, archive, castsearch, client, find, tmp_path
):
    assert find(deadline=0) and waiting(archive) == [1]
    assert not find() and waiting(archive) == []
    assert [chapter["topic"] for chapter in listed(client)] == [None] * 3

    client.patch("/api/v1/episodes/1", json={"title": "Renamed"}, headers=OWNER)
    assert waiting(archive) == []
    write_episode(tmp_path / "Magazine/first.json", magazine(FOUR))
    castsearch("add", tmp_path / "Magazine")
    assert len(listed(client)) == 3
    find()
    assert len(listed(client)) == 4
    client.patch("/api/v1/episodes/1", json={"language": "de"}, headers=OWNER)
    assert waiting(archive) == [1]


def test_removal_forgets_chapters_and_a_late_result_is_not_stored(added, archive, client, find):
    with archive.database.read() as connection:
        source = chapters.source(connection, 1)
    find()
    client.delete("/api/v1/episodes/1", headers=OWNER)

    with archive.database.write() as connection:
        chapters.save(connection, [(source, chapters.Outline([chapters.StoredChapter("Late", 0)]))])
        assert chapters.of_episode(connection, 1) == chapters.Outline()


def test_a_publishers_chapters_win_for_as_long_as_there_are_any(added, archive, client, find):
    publish(archive, [{"start": 0, "title": "Opening"}, {"start": 605_000, "title": "Skies"}])
    find()
    found = listed(client)
    assert [(each["start"], each["title"], each["origin"]) for each in found] == [
        (0, "Opening", "publisher"),
        (605, "Skies", "publisher"),
    ]
    assert found[0]["gist"]["start"] < 605 <= found[1]["gist"]["end"]

    publish(archive, [])
    find()
    assert [each["origin"] for each in listed(client)] == ["automatic"] * 3


@on_sqlite
@pytest.mark.parametrize("model", ["plsi", "ica"])
def test_a_publishers_chapters_get_topics(added, archive, castsearch, client, tmp_path, model):
    castsearch("add", write_show(tmp_path / "talk"))
    castsearch("train", "--model", model, "--topics", 4)
    publish(archive, [{"start": start, "title": "Part"} for start in (290_000, 610_000, 9_000_000)])

    assert subjects_of_topics(client, listed(client)) == ["baking", "astronomy", None]


@on_sqlite
def test_a_visitor_learns_nothing_private_from_chapters(added, archive, castsearch, client, find, tmp_path):
    find()
    before = listed(client)
    write_episode(tmp_path / "secret/harbours.json", [" ".join(SUBJECTS["sailing"][:5] * 30)] * 20)
    castsearch("add", write_show(tmp_path / "secret"), "--private")
    with archive.database.write() as connection:
        chapters.forget(connection, 1)
    castsearch("sync")

    assert listed(client) == before
    assert all(chapter["topic"] for chapter in listed(client, OWNER))
    assert client.get("/api/v1/episodes/2/chapters").status_code == 404
    assert client.get("/api/v1/episodes/2/chapters", headers=OWNER).status_code == 200


@on_sqlite
def test_the_api_and_the_command_export_the_same_podcasting_file(added, castsearch, client, find):
    assert "castsearch sync" in client.get("/api/v1/episodes/1/chapters").json()["detail"]
    find()

    response, found = client.get("/api/v1/episodes/1/chapters"), listed(client)

    assert response.headers["content-type"] == "application/json+chapters"
    assert json.loads(castsearch("chapters", 1, "--json").stdout) == response.json()
    assert (response.json()["version"], response.json()["podcastName"]) == ("1.2.0", "Magazine")
    assert [(each.start, each.title) for each in read_chapters(response.content)] == [
        (each["start"] * 1000, each["title"]) for each in found
    ]
    assert f"5:00  {found[1]['title']}\n" in castsearch("chapters", 1).stdout


@on_sqlite
def test_an_untimed_transcript_has_chapters_by_word_but_no_file(archive, castsearch, client, find, tmp_path):
    lines = magazine()
    (tmp_path / "notes.txt").write_text("\n\n".join(lines))
    castsearch("add", tmp_path / "notes.txt")
    find()

    found = listed(client)

    assert [chapter["start"] for chapter in found] == [None] * 3
    assert found[1]["word_offset"] == pytest.approx(len(" ".join(lines[:TURNS]).split()), abs=15)
    assert "no times" in client.get("/api/v1/episodes/1/chapters").json()["detail"]
    publish(archive, [{"start": 5_000, "title": "Opening"}])
    assert [(each["start"], each["segment_id"]) for each in listed(client)] == [(5, None)]


@on_sqlite
def test_an_archive_with_no_public_text_gets_chapters(castsearch, client, find, tmp_path):
    write_episode(tmp_path / "Magazine/first.json", magazine())
    castsearch("add", tmp_path / "Magazine", "--private")
    find()

    assert [chapter["start"] for chapter in listed(client, OWNER)] == [0, 300, 600]


@on_sqlite
def test_chapters_do_not_wait_for_embeddings_and_are_found_again_with_them(environment, tmp_path):
    write_episode(tmp_path / "Magazine/first.json", magazine(SUBJECTS))
    with Castsearch(environment=environment | {"CASTSEARCH_EMBEDDING_MODEL": "Xenova/all-MiniLM-L6-v2"}) as facade:
        facade.add(tmp_path / "Magazine")
        run = Run(facade.runtime.archive, Progress())
        find_waiting_chapters(run, math.inf)
        assert [each.start for each in facade.chapters(1)] == [300 * at for at in range(len(SUBJECTS))]

        embed_waiting(run, math.inf)
        assert waiting(run.archive) == [1]
        find_waiting_chapters(run, math.inf)

        assert [subject_of(each.title.lower().split()[-1:]) for each in facade.chapters(1)] == list(SUBJECTS)
        assert waiting(run.archive) == [] and len(facade.summary(1)) == 4
