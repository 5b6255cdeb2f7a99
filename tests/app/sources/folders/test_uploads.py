import io
import zipfile

import pytest

from castsearch_ingest.errors import BadInput
from tests.app.foldering import held, ids, rescan, saying, speech, stored
from tests.sounds import encoded, sweep
from tests.talks import captions, recording, talk, talk_vtt

FLAC = encoded(sweep(1), "flac", "flac")


@pytest.fixture
def upload(facade):
    def send(name, content, **options):
        report = facade.upload(name, io.BytesIO(content.encode() if isinstance(content, str) else content), **options)
        return "added" if report.added else "updated" if report.updated else "unchanged"

    return send


def kept(archive):
    return sorted(path.name for path in archive.settings.uploads_dir.rglob("*") if path.is_file())


def test_an_upload_never_overwrites_another_unless_asked(archive, upload):
    assert [upload("a.txt", text) for text in ("One.", "One.", "Two.")] == ["added", "unchanged", "added"]
    assert upload("a.txt", "Three.", replace=True) == "updated"
    assert [speech(archive, f"Uploads/{title}")[0][1] for title in ("a", "a (2)")] == ["Three.", "Two."]


def test_a_replacement_takes_the_episode_whatever_it_says(archive, upload):
    upload("a.vtt", talk_vtt(1), private=True)
    assert upload("a.vtt", captions(talk(2)[14:]), replace=True) == "updated"
    assert (list(stored(archive)), stored(archive, owner=False)) == (["Uploads/a"], {})


def test_an_uploaded_transcript_joins_only_another_version_of_itself(archive, upload):
    upload("memo.txt", "The first memo, about budgets.")
    assert upload("memo.vtt", saying("The first memo about the budgets")) == "updated"
    assert upload("memo.srt", saying("A walrus came ashore")) == "added"
    assert speech(archive, "Uploads/memo") == [("Ada", "The first memo about the budgets.")]


@pytest.mark.parametrize(
    ("first", "content"), [("a.wav", recording(1)), ("a.vtt", talk_vtt(1)), ("a.en.vtt", talk_vtt(1))], ids="123"
)
def test_files_that_come_apart_are_two_episodes_each_with_its_own_privacy(archive, upload, first, content):
    upload(first, content, private=True)
    assert upload("a.flac", FLAC, private=False) == "added"
    rescan(archive)
    (public,) = stored(archive, owner=False).values()
    assert (len(stored(archive)), public.segment_count, public.audio_path[-10:]) == (2, 0, "a (2).flac")


def test_files_that_come_together_pair_but_two_recordings_never_do(archive, facade):
    files = {"a.wav": recording(1), "a.vtt": talk_vtt(1).encode(), "b.wav": recording(2), "b.flac": FLAC}
    assert facade.upload_all([(name, io.BytesIO(data)) for name, data in files.items()], False).added == 3
    found = {name: (bool(row.segment_count), bool(row.audio_path)) for name, row in stored(archive).items()}
    assert found == {"Uploads/a": (True, True), "Uploads/b": (False, True), "Uploads/b (2)": (False, True)}


def test_the_owner_can_pair_them_later_and_that_publishes_nothing(archive, upload):
    upload("a.vtt", talk_vtt(1), private=True)
    assert upload("a.wav", recording(1), replace=True, private=False) == "updated"
    assert upload("a.flac", FLAC, replace=True) == "updated"
    assert (kept(archive), len(stored(archive)), stored(archive, owner=False)) == (["a.flac", "a.vtt"], 1, {})


def test_a_removed_upload_leaves_the_disk_and_later_backups_and_is_held_if_it_returns(
    archive, facade, upload, tmp_path
):
    upload("a.wav", recording(1))
    facade.remove_episode(ids(archive)["Uploads/a"])
    facade.backup(tmp_path / "later.zip")
    assert (kept(archive), zipfile.Path(tmp_path / "later.zip", "audio/").exists()) == ([], False)
    upload("a.vtt", talk_vtt(1))
    upload("b.wav", recording(1, tag="Again"))
    assert {name: row.audio_path for name, row in stored(archive, owner=False).items()} == {"Uploads/a": None}
    assert held(archive) == {"Again": "it sounds the same as the removed episode “a”"}


@pytest.mark.parametrize("show", ["diary", " DÍARY ", 1])
def test_a_show_is_found_however_it_is_typed_and_the_owner_is_told_who_can_see_the_file(archive, facade, upload, show):
    upload("one.txt", "One.", show="Diary", private=True)
    report = facade.upload("two.txt", io.BytesIO(b"Two."), show=show)
    assert report.notes == ["two.txt is episode 2 of Diary. Only you can see it."]
    assert (len(facade.shows()), stored(archive, owner=False)) == (1, {})


@pytest.mark.parametrize("name", ["../../a.txt", "C:\\Users\\a.txt", ".a.txt", "a\0\n.txt", "é" * 400 + ".txt", ".."])
def test_an_upload_stays_in_the_uploads_folder_whatever_its_name(archive, upload, name):
    assert upload(name, "Words.") == "added"
    assert [path.read_text() for path in (archive.settings.uploads_dir / "Uploads").iterdir()] == ["Words."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.vtt", "WEBVTT", "no words"),
        ("a.mp3", "no sound", "decoded"),
        ("a.wav", recording(1, seconds=9)[:9999], "truncated"),
    ],
    ids="123",
)
def test_a_bad_upload_is_refused_and_not_kept(archive, upload, name, content, cause):
    with pytest.raises(BadInput, match=f"{name}: .*{cause}"):
        upload(name, content)
    assert kept(archive) == []


def test_an_upload_after_its_show_was_removed_brings_back_no_other(archive, facade, upload):
    upload("a.txt", "One.")
    facade.remove_show("Uploads")
    upload("b.txt", "Two.")
    rescan(archive)
    assert (list(stored(archive)), kept(archive)) == (["Uploads/b"], ["b.txt"])
