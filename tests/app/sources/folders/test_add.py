import os

import pytest

from castsearch.jobs.report import Report
from castsearch.store import episodes, shows
from tests.app.foldering import (
    VTT,
    add,
    ids,
    last_change,
    rescan,
    speech,
    stored,
    troubles,
    write,
)


def test_each_folder_is_a_show_and_equal_files_are_all_kept(archive, top):
    write(top, {"sea/one.vtt": VTT, "sea/again.vtt": VTT, "sky/one.vtt": VTT, "sky/Dr. Moon": "Plain words."})
    assert add(archive, top) == Report(added=4)
    assert stored(archive).keys() == {"sea/one", "sea/again", "sky/one", "sky/Dr. Moon"}


def test_files_that_differ_in_extension_are_one_episode_with_the_richest_transcript(archive, top):
    write(top, {"a.txt": "High tide.", "a.VTT": VTT, "a.mp3": "sound", "a.json": '{"views": 3}'})
    write(top, {"b.wav": "other sound", "b.wav.srt": VTT, "c.m4a": "more sound"})
    assert add(archive, top) == Report(added=3)
    found = {
        name: (os.path.relpath(row.audio_path, top), row.wants_transcription) for name, row in stored(archive).items()
    }
    assert found == {"talks/a": ("a.mp3", False), "talks/b": ("b.wav", False), "talks/c": ("c.m4a", True)}
    assert speech(archive, "talks/a") == [("Ada", "High tide.")]


def test_a_named_file_brings_its_own_audio_and_no_neighbours(archive, top):
    write(top, {"a.vtt": VTT, "a.mp3": "sound", "b.vtt": VTT})
    add(archive, top / "a.vtt")
    rescan(archive)
    assert {name: row.audio_path for name, row in stored(archive).items()} == {"talks/a": str(top / "a.mp3")}


def test_what_is_not_an_episode_is_passed_over(archive, top):
    others = {
        "README.md": "About.",
        "cover.jpg": b"\xff\xd8\xff",
        ".hidden.txt": "x",
        ".git/a.txt": "x",
        "LICENSE": "MIT",
    }
    others |= {"feed.xml": "<rss/>", "list.opml": "<opml/>", "marks.json": '{"chapters": []}', "a.info.json": "{}"}
    write(top, others | {"a.vtt": VTT, "a.vtt~": VTT, "run.py": "print(1)", "empty.txt": "", "odd.cap": VTT})
    (top / "loop").symlink_to(top)
    os.mkfifo(top / "pipe.txt")
    assert add(archive, top) == Report(added=2)
    assert stored(archive).keys() == {"talks/a", "talks/odd"}


def test_title_date_and_language_come_from_the_file_or_its_name(archive, top):
    write(top, {"1901-02-03 a.txt": "Words.", "b.md": "---\ntitle: Ebbe\ndate: 2020-01-02\nlang: de-AT\n---\nWorte."})
    add(archive, top)
    found = {name: (row.published.year, row.spoken_language) for name, row in stored(archive).items()}
    assert found == {"talks/1901-02-03 a": (1901, None), "talks/Ebbe": (2020, "de")}
    add(archive, top, language="nl")
    assert {row.spoken_language for row in stored(archive).values()} == {"nl"}


def test_adding_twice_changes_nothing(archive, top):
    write(top, {"a.vtt": VTT, "b.txt": "Words."})
    add(archive, top, show="Tides", language="en")
    before = last_change(archive)
    os.utime(top / "a.vtt", (1, 1))
    assert add(archive, top, show="Tides", language="en") == add(archive, top) == rescan(archive) == Report(unchanged=2)
    assert last_change(archive) == before


def test_a_changed_file_or_a_better_one_updates_the_episode(archive, top):
    write(top, {"a.txt": "Low tide."})
    add(archive, top)
    before = ids(archive)
    write(top, {"a.txt": "Spring tide."})
    assert (rescan(archive).updated, speech(archive, "talks/a")) == (1, [(None, "Spring tide.")])
    (top / "a.txt").unlink()
    write(top, {"a.vtt": VTT})
    assert (rescan(archive).updated, speech(archive, "talks/a"), ids(archive)) == (1, [("Ada", "High tide.")], before)


@pytest.mark.parametrize(
    "names",
    [
        "talk.mp3 talk.mp3.vtt talk.srt",
        "talk.mp3 talk.en.vtt talk.en.srt talk.en-orig.vtt",
        "talk.m4a talk_1280x720.mp4 talk.cc.vtt talk.transcript.vtt chat.txt",
    ],
)
def test_what_one_tool_saves_of_one_recording_is_one_episode(archive, top, names):
    write(top, dict.fromkeys(names.split(), VTT))
    add(archive, top)
    assert list(stored(archive)) == ["talks/talk"]
    assert speech(archive, "talks/talk") == [("Ada", "High tide.")]


def test_captions_are_speech_whatever_they_are_called(archive, top):
    write(top, {"Copyright.vtt": VTT, "Meta.srt": VTT, "Read Me a Story.txt": "Once.", "Meta.chapters.vtt": VTT})
    add(archive, top)
    assert sorted(stored(archive)) == ["talks/Copyright", "talks/Meta", "talks/Read Me a Story"]


def test_a_missing_or_emptied_folder_deletes_nothing(archive, top, tmp_path):
    write(top, {"a.vtt": VTT})
    add(archive, top)
    away = top.rename(tmp_path / "away")
    assert (rescan(archive), troubles(archive)) == (Report(), {"talks": "waiting"})
    top.mkdir()
    assert (rescan(archive), speech(archive, "talks/a")) == (Report(), [("Ada", "High tide.")])
    away.replace(top)
    assert (rescan(archive), troubles(archive)) == (Report(unchanged=1), {})


def test_a_bad_file_is_named_once_and_forgotten_when_mended_or_deleted(archive, top):
    write(top, {"good.vtt": VTT, "bad.vtt": "WEBVTT\n", "worse.json": "{"})
    report = add(archive, top)
    assert (report.added, len(report.failures), report.failures[0]) == (1, 2, f"{top}/bad.vtt: it holds no words")
    assert (rescan(archive).failures, troubles(archive)) == ([], {"bad.vtt": "failed", "worse.json": "failed"})
    assert add(archive, top).failures == report.failures
    write(top, {"bad.vtt": VTT})
    (top / "worse.json").unlink()
    assert (rescan(archive).added, troubles(archive)) == (1, {})


def test_an_episode_keeps_its_text_while_its_file_is_broken(archive, top):
    write(top, {"a.vtt": VTT, "a.mp3": "sound"})
    add(archive, top)
    write(top, {"a.vtt": "WEBVTT"})
    assert (len(rescan(archive).failures), speech(archive, "talks/a")) == (1, [("Ada", "High tide.")])
    assert not stored(archive)["talks/a"].wants_transcription


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere", "no such file"),
        ("x" * 300, "no such file"),
        ("empty.txt", "is empty"),
        ("art", "no transcripts"),
        ("art/c.png", "not text"),
    ],
)
def test_a_named_path_that_gives_nothing_says_why(archive, top, name, cause):
    write(top, {"empty.txt": "", "art/c.png": b"\x89PNG\r\n\x1a\n" + bytes(50)})
    (failure,) = add(archive, top / name).failures
    assert failure.startswith(str(top / name)) and cause in failure


def test_a_name_that_is_not_unicode_is_added_once(archive, top):
    write(top, {os.fsdecode(b"caf\xe9.txt"): "Words.", os.fsdecode(b"caf\xe8.txt"): "Other words."})
    assert (add(archive, top), rescan(archive)) == (Report(added=2), Report(unchanged=2))


def test_options_and_the_owners_edits_hold_for_later_scans(archive, top):
    write(top, {"x/a.txt": "Words."})
    add(archive, top, show="Tides", private=True, language="de")
    first = stored(archive)["Tides/a"]
    with archive.database.write() as connection:
        shows.update(connection, first.show_id, by_owner=True, title="Gezeiten")
        episodes.update(connection, first.id, by_owner=True, title="Eins")
    write(top, {"x/a.txt": "Other words.", "y/b.txt": "More."})
    rescan(archive)
    found = {name: (row.is_private, row.spoken_language) for name, row in stored(archive).items()}
    assert found == {"Gezeiten/Eins": (True, "de"), "Gezeiten/b": (True, "de")}
    add(archive, top, private=False)
    assert len(stored(archive, owner=False)) == 2
