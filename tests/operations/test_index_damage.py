import json
import os
import shutil
from pathlib import Path

import pytest
import tantivy
from fastapi.testclient import TestClient

from castsearch.index import schema
from castsearch.index.cache import update_indexes
from castsearch.index.catalog import FILES
from castsearch.index.writer import Indexer
from castsearch.jobs.progress import Progress
from castsearch.manage.edit import edit_episode, edit_show
from castsearch.search import engine
from castsearch.transcripts.corrections import correct_segment
from castsearch.web.app import create_app
from tests.conftest import OWNER
from tests.operations.processes import titles, until
from tests.subjects import write_episode

pytestmark = pytest.mark.only_on("sqlite")

SAILING = {f"sailing-{number}" for number in range(4)}


@pytest.fixture
def cache(castsearch, environment, show):
    castsearch("add", show)
    return Path(environment["CASTSEARCH_DATA_DIR"], "cache", "public")


def scramble(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"\xff" * 8)


def rot(path):
    """As a failing disk does it, leaving the file's time alone."""
    before = path.stat()
    scramble(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


def generation(cache):
    return {path.name for path in cache.glob("*") if path.is_dir()}


def answer(castsearch):
    return json.loads(castsearch("search", '"the harbour"', "--mode", "keyword", "--json").stdout)["hits"]


@pytest.mark.parametrize("harm", [scramble, cut_short, Path.unlink])
def test_harm_to_any_file_of_the_index_is_mended_by_the_next_search(cache, castsearch, harm):
    expected = answer(castsearch)
    assert expected
    parts = ("fast", "fieldnorm", "idx", "pos", "store", "term")
    index = [*(f"*.{part}" for part in parts), "meta.json", ".managed.json"]
    for pattern in ("manifest.json", *(f"*/{name}" for name in FILES), *(f"*/tantivy/{name}" for name in index)):
        before = generation(cache)
        harm(next(cache.glob(pattern)))
        assert answer(castsearch) == expected, pattern
        assert generation(cache) != before, pattern


def test_a_whole_index_is_kept_through_changes_and_a_copy(cache, castsearch, show):
    before = generation(cache)
    write_episode(show / "sailing-0.json", ["A new harbour."])
    castsearch("add", show)
    for path in cache.rglob("*"):
        os.utime(path)
    castsearch("sync")
    assert generation(cache) == before


@pytest.mark.parametrize("pattern", ["*/tokens", "*/tantivy/*.idx"])
def test_silent_rot_is_found_by_a_sync_and_when_a_server_starts(cache, castsearch, environment, pattern):
    first = generation(cache)
    rot(next(cache.glob(pattern)))
    castsearch("sync")
    second = generation(cache)
    rot(next(cache.glob(pattern)))
    with TestClient(create_app(environment), base_url="http://localhost") as client:
        assert titles(client, "harbour") == SAILING
    assert first != second != generation(cache)


def test_a_server_goes_on_answering_while_it_rebuilds_a_deleted_index(cache, client, castsearch, show):
    shutil.rmtree(cache.parent)
    until(lambda: titles(client, "harbour") == SAILING and (cache / "manifest.json").exists())
    write_episode(show / "late.json", ["A harbour at last."])
    castsearch("add", show)
    until(lambda: titles(client, "harbour") == SAILING | {"late"})


def test_a_server_refuses_to_search_altered_files_until_it_has_rebuilt_them(cache, client, monkeypatch):
    statuses, commit = [], Indexer.commit

    def search_then_commit(*arguments, **options):
        statuses.extend(client.get(path).status_code for path in ("/api/v1/search?q=harbour", "/healthz"))
        commit(*arguments, **options)

    monkeypatch.setattr(Indexer, "commit", search_then_commit)
    scramble(next(cache.glob("*/rows")))
    until(lambda: statuses and client.get("/healthz").is_success)
    assert statuses == [503, 503]
    assert titles(client, "harbour") == SAILING


def test_a_panic_in_the_index_is_answered_and_has_the_index_checked(cache, environment, monkeypatch):
    def panic(snapshot, _):
        snapshot.searcher.search(tantivy.Query.phrase_query(schema.SCHEMA, "words", ["alone"]))

    with TestClient(create_app(environment), base_url="http://localhost", raise_server_exceptions=False) as client:
        before = generation(cache)
        rot(next(cache.glob("*/tantivy/*.pos")))
        with monkeypatch.context() as patch:
            patch.setattr(engine, "search", panic)
            refusal = client.get("/api/v1/search?q=harbour")
        assert (refusal.status_code, refusal.headers["content-type"]) == (503, "application/problem+json")
        until(lambda: generation(cache) - before and client.get("/healthz").is_success)
        assert titles(client, "harbour") == SAILING


def test_an_index_that_is_ahead_of_a_database_put_back_from_a_copy_is_rebuilt(cache, castsearch, show, tmp_path):
    database = cache.parents[1] / "castsearch.db"
    expected, older = answer(castsearch), database.read_bytes()
    castsearch("remove", "--show", 1)
    assert not answer(castsearch)
    database.write_bytes(older)
    assert answer(castsearch) == expected


def test_a_server_that_cannot_write_its_index_serves_the_one_that_it_has(cache, archive, environment, monkeypatch):
    def no_room(*_, **__):
        raise OSError(28, "No space left on device")

    edit_episode(archive, 1, {"published": "2020-01-01"})
    monkeypatch.setattr(Indexer, "commit", no_room)
    with TestClient(create_app(environment), base_url="http://localhost") as client:
        assert titles(client, "harbour") == SAILING
        assert not titles(client, "from:2020")
        monkeypatch.undo()
        until(lambda: titles(client, "from:2020"))


@pytest.mark.parametrize("when", ["serving", "starting"])
@pytest.mark.parametrize(
    "withdraw",
    [
        lambda archive: edit_show(archive, 1, {"private": True}),
        lambda archive: edit_episode(archive, 1, {"private": True}),
        lambda archive: correct_segment(archive, 1, "[withheld]"),
    ],
    ids=["show", "episode", "words"],
)
def test_an_index_that_cannot_drop_what_was_withdrawn_is_refused_to_visitors(
    cache, archive, environment, monkeypatch, withdraw, when
):
    def no_room(*_, **__):
        raise OSError(28, "No space left on device")

    def statuses():
        paths = ("suggestions?q=harb", "search?q=harbour&counts=true", "trends?q=harbour")
        return {client.get(f"/api/v1/{path}").status_code for path in paths}

    edit_episode(archive, 16, {"private": True})  # So that the owner has an index too.
    update_indexes(archive, Progress())
    monkeypatch.setattr(Indexer, "commit", no_room)
    if when == "starting":
        withdraw(archive)
    with TestClient(create_app(environment), base_url="http://localhost") as client:
        if when == "serving":
            assert statuses() == {200}
            withdraw(archive)
            until(lambda: 503 in statuses())
        assert statuses() == {503}
        assert client.get("/library", headers=OWNER).is_success
        monkeypatch.undo()
        until(lambda: statuses() == {200})
