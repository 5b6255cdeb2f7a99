import io
import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from castsearch import Castsearch
from castsearch.manage.backup import MANIFEST
from castsearch.web.app import create_app
from tests.conftest import OWNER
from tests.operations.faults import run_faultily
from tests.operations.processes import every_row, select, titles, until
from tests.podcasts import item, rss, transcript_link, vtt
from tests.sounds import encoded, sweep
from tests.subjects import write_episode, write_show

on_sqlite = pytest.mark.only_on("sqlite")


@pytest.fixture
def saved(castsearch, show, tmp_path):
    castsearch("add", show)
    castsearch("backup", tmp_path / "saved.zip")
    return tmp_path / "saved.zip"


def site(settings):
    return TestClient(create_app(settings), base_url="http://localhost", headers=OWNER)


@pytest.mark.parametrize("target_kind", ["sqlite", "postgresql"])
def test_a_restore_gives_back_every_row_on_either_database(
    environment, castsearch, client, another, run, show, server, tmp_path, target_kind
):
    target = another(target_kind)
    castsearch("add", show)
    castsearch("add", server.serve("/feed", rss(item(1, transcript_link(server.serve("/1.vtt", vtt("Slack water")))))))
    castsearch("train")
    for method, path, body in [
        ("PATCH", "segments/1", {"text": "A correction, with ☃"}),
        ("POST", "episodes/1/speakers", {"old": "Marisol Quine", "new": "Mari"}),
        ("PATCH", "topics/1", {"label": "Mine"}),
        ("PATCH", "episodes/2", {"published": "1931-05-04", "private": True}),
        ("DELETE", "episodes/3", None),
    ]:
        client.request(method, f"/api/v1/{path}", json=body, headers=OWNER).raise_for_status()
    assert "Saved 16 episodes" in castsearch("backup", tmp_path).stdout
    (file,) = tmp_path.glob("castsearch-*.zip")
    assert file.stat().st_mode & 0o077 == 0
    run(target, "restore", file)

    before, after = every_row(environment), every_row(target)
    ((_, old_uid, *old_rest),), ((_, new_uid, *new_rest),) = before.pop("archive"), after.pop("archive")
    assert after == before and new_rest == old_rest and new_uid != old_uid
    with site(target) as restored:
        assert titles(restored, "slack") == {"Episode 1"}
        assert restored.get("/api/v1/topics/1").json()["label"] == "Mine"
    # New rows take new ids.
    run(target, "add", write_show(tmp_path / "Later", ("opera",), episodes=1))
    run(target, "train", "--fresh")
    assert select(target, "SELECT id FROM episodes WHERE title = 'opera-0'") == [(18,)]


def test_stored_audio_and_uploads_move_with_the_archive(
    environment, castsearch, client, another, run, server, tmp_path
):
    environment["CASTSEARCH_FREE_DISK_GB"] = "0"
    sound = encoded(sweep(5))
    for name, content in (("talk.wav", sound), ("talk.vtt", vtt("Neap tide"))):
        client.post(f"/api/v1/uploads?name={name}&replace=true", content=content, headers=OWNER).raise_for_status()
    links = transcript_link(server.serve("/1.vtt", vtt("Slack water")))
    castsearch("add", server.serve("/feed", rss(item(1, links, audio=server.serve("/1.wav", sound)))))
    client.patch("/api/v1/shows/2", json={"keep_audio": True}, headers=OWNER).raise_for_status()
    castsearch("sync")
    recordings = [client.get(f"/api/v1/episodes/{number}/audio").content for number in (1, 2)]
    assert "and 0 stored files" in castsearch("backup", tmp_path / "small.zip", "--no-audio").stdout
    assert "and 4 stored files" in castsearch("backup", tmp_path / "saved.zip").stdout
    shutil.rmtree(Path(environment["CASTSEARCH_DATA_DIR"], "audio"))

    target = another()
    run(target, "restore", tmp_path / "saved.zip")
    before = every_row(target)
    run(target, "sync")
    after = every_row(target)
    assert all(after[name] == before[name] for name in ("episodes", "segments", "fingerprints", "recordings"))
    assert not after["problems"] and len(server.requests_for("/1.wav")) == 1
    with site(target) as restored:
        assert [restored.get(f"/api/v1/episodes/{number}/audio").content for number in (1, 2)] == recordings


def with_recording(settings, run, seconds, private):
    """Episode 1 is an upload named talk.wav, and has been copied. Returns the stored files' contents."""
    settings["CASTSEARCH_FREE_DISK_GB"] = "0"
    with Castsearch(environment=settings) as archive:
        archive.upload("talk.wav", io.BytesIO(encoded(sweep(seconds))), private=private)
    run(settings, "sync")
    return stored_files(settings)


def stored_files(settings):
    found = Path(settings["CASTSEARCH_DATA_DIR"], "audio").rglob("*")
    return sorted(path.read_bytes() for path in found if path.is_file())


def test_a_restore_without_audio_plays_none_of_the_discarded_archives(environment, another, run, tmp_path):
    with_recording(environment, run, 2, private=False)
    run(environment, "backup", tmp_path / "small.zip", "--no-audio")
    target = another()
    assert len(with_recording(target, run, 3, private=True)) == 2

    run(target, "restore", tmp_path / "small.zip", "--replace")

    assert stored_files(target) == []
    with TestClient(create_app(target), base_url="http://localhost") as visitor:
        assert [visitor.get(f"/api/v1/episodes/1{path}").status_code for path in ("", "/audio")] == [200, 404]


def test_a_restore_without_audio_keeps_the_files_that_are_its_own(environment, run, tmp_path):
    files = with_recording(environment, run, 2, private=False)
    run(environment, "backup", tmp_path / "small.zip", "--no-audio")
    run(environment, "restore", tmp_path / "small.zip", "--replace")
    assert stored_files(environment) == files


@on_sqlite
def test_a_restore_that_fails_puts_the_stored_files_back(environment, another, run, tmp_path, monkeypatch):
    with_recording(environment, run, 2, private=False)
    run(environment, "backup", tmp_path / "saved.zip")
    files, replace = with_recording(target := another(), run, 3, private=True), Path.replace

    def full_at_the_last(source, to):
        if "/audio/uploads/" in str(source) and ".castsearch-" in str(source):
            raise OSError(28, "No space left on device")
        return replace(source, to)

    monkeypatch.setattr(Path, "replace", full_at_the_last)
    run(target, "restore", tmp_path / "saved.zip", "--replace", status=1)
    assert stored_files(target) == files


def test_a_running_server_takes_up_a_restore_and_no_id_is_given_twice(saved, castsearch, client, environment, tmp_path):
    write_episode(tmp_path / "Other" / "since.json", ["A lighthouse."])
    castsearch("add", tmp_path / "Other")
    until(lambda: titles(client, "lighthouse"))
    last_ids = [f"SELECT max(id) FROM {name}" for name in ("shows", "episodes", "segments")]
    discarded = [select(environment, query) for query in last_ids]

    assert "--replace" in castsearch("restore", saved, status=2).stderr
    assert titles(client, "lighthouse")
    castsearch("restore", saved, "--replace")
    until(lambda: titles(client, "harbour") and "lighthouse" not in client.get("/api/v1/suggestions?q=lighth").text)

    castsearch("add", tmp_path / "Other")
    until(lambda: titles(client, "lighthouse"))
    assert all(select(environment, query) > old for query, old in zip(last_ids, discarded, strict=True))


@on_sqlite
def test_a_running_server_takes_up_the_restored_token(saved, environment, another, run):
    original, target = (each | {"CASTSEARCH_TOKEN": ""} for each in (environment, another()))
    owner = {"Authorization": f"Bearer {run(original, 'token').stdout.strip()}"}
    with site(target) as client:
        assert client.get("/api/v1/status", headers=owner).status_code == 401
        run(target, "restore", saved)
        until(lambda: client.get("/api/v1/status", headers=owner).is_success)


def test_a_backup_made_while_episodes_are_added_is_consistent(environment, castsearch, another, run, tmp_path):
    castsearch("status")
    busy = write_show(tmp_path / "Busy", episodes=30)
    with ThreadPoolExecutor() as threads:
        adding, copies = threads.submit(run_faultily, environment, "add", *sorted(busy.iterdir())[::4]), []
        while not adding.done():
            copies.append(tmp_path / f"{len(copies)}.zip")
            castsearch("backup", copies[-1])
    target = another()
    for copy in copies[-4:]:
        run(target, "restore", copy, "--replace")
        stated = select(target, "SELECT coalesce(sum(segment_count), 0) FROM episodes")
        assert stated == select(target, "SELECT count(*) FROM segments")


def with_manifest(path, **changes):
    with zipfile.ZipFile(path) as bundle:
        entries = {name: bundle.read(name) for name in bundle.namelist()}
    entries[MANIFEST] = json.dumps(json.loads(entries[MANIFEST]) | changes)
    with zipfile.ZipFile(path, "w") as bundle:
        for name, data in entries.items():
            bundle.writestr(name, data)


@on_sqlite
@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-500]), "cut short"),
        (lambda path: path.write_bytes(path.read_bytes()[:900] + b"rot" + path.read_bytes()[903:]), "damaged"),
        (lambda path: path.write_text("WEBVTT"), "not a Castsearch backup"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "not a Castsearch backup"),
        (lambda path: with_manifest(path, modified={"../castsearch.db": 0}), "outside the audio folder"),
        (lambda path: with_manifest(path, format=99), "newer Castsearch"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(saved, environment, harm, cause):
    before = every_row(environment)
    harm(saved)
    outcome = run_faultily(environment, "restore", saved, "--replace")
    assert outcome.status and cause in outcome.output
    assert every_row(environment) == before


def test_a_restore_that_is_killed_leaves_the_archive_as_it_was(saved, castsearch, environment, another, run, tmp_path):
    rehearsal = another()
    steps = run_faultily(rehearsal, "restore", saved).steps
    castsearch("remove", "--episode", 1)
    before = every_row(environment)
    assert run_faultily(environment, "restore", saved, "--replace", killed_at=steps // 2).status < 0
    assert every_row(environment) == before
    folder = Path(environment["CASTSEARCH_DATA_DIR"])
    assert list(folder.rglob(".castsearch-*"))
    castsearch("restore", saved, "--replace")
    assert not list(folder.rglob(".castsearch-*"))


@on_sqlite
def test_a_restore_is_refused_while_a_sync_runs(saved, archive, castsearch):
    with archive.database.lock("sync"):
        assert "A sync or a training is running" in castsearch("restore", saved, "--replace", status=1).stderr


@on_sqlite
def test_a_backup_replaces_only_a_backup_and_only_with_a_whole_one(saved, environment, castsearch, show):
    earlier = saved.read_bytes()
    assert run_faultily(environment, "backup", saved, largest_file=50_000).status == 1
    assert saved.read_bytes() == earlier and not list(saved.parent.glob(".castsearch*"))
    assert "is not a backup" in castsearch("backup", show / "sailing-0.json", status=2).stderr
    assert "no folder" in castsearch("backup", show / "missing" / "saved.zip", status=2).stderr
    castsearch("backup", saved)
    assert saved.read_bytes() != earlier


def test_backups_to_a_new_name_without_an_extension_go_into_a_folder(castsearch, tmp_path):
    castsearch("backup", tmp_path / "backups")

    assert [path.suffix for path in (tmp_path / "backups").iterdir()] == [".zip"]


@pytest.mark.only_on("sqlite")
def test_an_alerts_address_is_in_a_backup_for_its_owner_alone_and_nowhere_once_removed(facade, tmp_path):
    def holders(name):
        facade.backup(tmp_path / name)
        assert (tmp_path / name).stat().st_mode & 0o077 == 0
        stored = {
            path.name: path.read_bytes() for path in facade.settings.data_dir.glob("castsearch.db*") if path.is_file()
        }
        stored[name] = zipfile.Path(tmp_path / name, "castsearch.db").read_bytes()
        return [name for name, data in stored.items() if b"s3cret" in data]

    alert = facade.add_alert("tide", "jsons://example.org/s3cret")
    assert "before.zip" in holders("before.zip")
    facade.remove_alert(alert.id)
    assert holders("after.zip") == []
