"""Files that are moved and changed at once."""

import os
import shutil

import pytest

from castsearch.sources.folders import apply
from castsearch_ingest.errors import NotFound
from tests.app.foldering import add, held, ids, public_speech, rescan, speech, stored, write
from tests.sounds import about_the_doctors, about_the_seal, encoded
from tests.talks import OPENING, captions, recording, talk, talk_vtt


def move(top, old, new, content=None):
    write(top, {new: content or (top / old).read_bytes()})
    (top / old).unlink()


def public_marks(archive):
    return {int(word[4:-1]) for text in public_speech(archive) for word in text.split() if word.startswith("mark")}


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [("d.vtt", talk_vtt(1), talk_vtt(1, changed=40)), ("d.wav", recording(1), recording(1, tag="Final"))],
    ids=["edited", "tagged"],
)
def test_a_private_file_that_is_changed_as_it_moves_is_the_same_private_episode(archive, top, name, before, after):
    write(top, {f"drafts/{name}": before, "done/other.vtt": talk_vtt(2)})
    add(archive, top / "drafts", private=True)
    add(archive, top)
    first = ids(archive)["drafts/d"]
    move(top, f"drafts/{name}", f"done/2024-01-01 {name}", after)
    assert rescan(archive).added == 0
    title = "Final" if name == "d.wav" else "2024-01-01 d"
    assert (ids(archive)[f"done/{title}"], list(stored(archive, owner=False))) == (first, ["done/other"])


@pytest.mark.parametrize("cut", [0, 3], ids=["converted", "cut"])
def test_a_private_recording_in_another_format_is_not_published(archive, top, cut):
    write(top, {"a.wav": encoded(about_the_seal())})
    add(archive, top / "a.wav", private=True)
    add(archive, top)
    write(top, {"b.mp3": encoded(about_the_seal()[24_000 * cut :], "mp3", "libmp3lame")})
    write(top, {"c.mp3": encoded(about_the_doctors(), "mp3", "libmp3lame")})
    rescan(archive)
    assert held(archive) == {"b": "it sounds the same as the private episode “a”"}


def test_a_private_folder_stays_private_when_it_and_its_files_are_renamed(archive, facade, top):
    write(top, {"diary/a.vtt": talk_vtt(1), "open/b.vtt": talk_vtt(2)})
    add(archive, top)
    facade.edit_show("diary", private=True)
    (top / "diary").rename(top / "2024")
    move(top, "2024/a.vtt", "2024/first.vtt", talk_vtt(1).replace("\n", "\r\n"))
    write(top, {"2024/new.vtt": talk_vtt(3)})
    rescan(archive)
    assert (sorted(stored(archive)), public_marks(archive)) == (["diary/first", "diary/new", "open/b"], {2})


def test_new_files_in_a_private_folder_that_was_renamed_while_empty_are_held(archive, facade, top):
    write(top, {"diary/a.vtt": talk_vtt(1)})
    add(archive, top)
    facade.edit_show("diary", private=True)
    (top / "diary/a.vtt").unlink()
    (top / "diary").rename(top / "2024")
    for number in (2, 3):
        rescan(archive)
        write(top, {f"2024/{number}.vtt": talk_vtt(number)})
    rescan(archive)
    assert held(archive) == dict.fromkeys("23", "its folder may be a private show's under a new name")
    facade.decide(2, "publish")
    write(top, {"2024/4.vtt": talk_vtt(4)})
    rescan(archive)
    assert public_marks(archive) == {2, 4}


def test_removal_corrections_and_speaker_names_outlast_a_move_with_other_line_ends(archive, facade, top):
    write(top, {"A/1.vtt": talk_vtt(1), "A/2.vtt": talk_vtt(2), "A/stays.vtt": talk_vtt(3), "B/4.vtt": talk_vtt(4)})
    add(archive, top)
    before = ids(archive)
    facade.remove_episode(before["A/1"])
    (segment,) = facade.segments(before["A/2"])
    facade.correct_segment(segment.segment_id, segment.text.replace("name2x", "[withheld]"))
    facade.rename_speaker(before["A/2"], "Ada", "A source", whole_show=True)
    for number in (1, 2):
        move(top, f"A/{number}.vtt", f"B/moved {number}.vtt", talk_vtt(number).replace("\n", "\r\n"))
    assert rescan(archive).added == 0
    ((speaker, text),) = speech(archive, "B/moved 2")
    assert (speaker, "[withheld]" in text, public_marks(archive)) == ("A source", True, {2, 3, 4})


@pytest.mark.parametrize("batches_kept", [16, 0])
def test_swapped_names_in_a_renamed_folder_revive_and_lose_nothing(archive, facade, top, monkeypatch, batches_kept):
    monkeypatch.setattr(apply, "_BATCHES_KEPT", batches_kept)
    write(top, {f"A/{number}.vtt": talk_vtt(number) for number in (2, 3)})
    add(archive, top)
    before = ids(archive)
    facade.remove_episode(before["A/2"])
    for old, new in (("2", "x"), ("3", "2"), ("x", "3")):
        (top / f"A/{old}.vtt").rename(top / f"A/{new}.vtt")
    (top / "A").rename(top / "B")
    rescan(archive)
    assert (ids(archive), public_marks(archive)) == ({"A/2": before["A/3"]}, {3})


def test_swapped_recordings_of_one_size_and_time_are_never_played_for_each_other(archive, facade, top):
    write(top, {"a.wav": recording(1), "b.wav": recording(2)})
    for name in ("a.wav", "b.wav"):
        os.utime(top / name, (1, 1))
    add(archive, top)
    before = ids(archive)
    facade.edit_episode(before["talks/b"], private=True)
    for old, new in (("a", "x"), ("b", "a"), ("x", "b")):
        (top / f"{old}.wav").rename(top / f"{new}.wav")
    with pytest.raises(NotFound):
        facade.as_visitor().audio(before["talks/a"])
    rescan(archive)
    assert facade.as_visitor().audio(before["talks/a"]).read_bytes() == recording(1)


@pytest.mark.parametrize("stock", [0, 150])
def test_an_unrelated_text_under_a_known_name_is_a_new_episode(archive, top, stock):
    def edition(number):
        return captions(talk(0, 150)[:stock] + talk(number))

    write(top, {"a.vtt": edition(1), "b.vtt": edition(2), "latest.vtt": edition(3)})
    add(archive, top)
    write(top, {"latest.vtt": edition(4)})
    assert rescan(archive).added == 1


@pytest.mark.parametrize(
    "words", [talk(1), talk(1)[20:90], talk(2) + talk(1) + talk(3)], ids=["copy", "excerpt", "compilation"]
)
def test_what_repeats_a_private_episode_that_is_still_there_is_held(archive, top, words):
    write(top, {"secret.vtt": talk_vtt(1)})
    add(archive, top / "secret.vtt", private=True)
    write(top, {"new.txt": " ".join(words), "other.vtt": talk_vtt(4)})
    assert "Held “new”" in add(archive, top, private=None).notes[0]
    assert held(archive) == {"new": "many of its words are those of the private episode “secret”"}
    assert public_marks(archive) == {4}


def test_adding_a_folder_as_public_publishes_nothing_that_is_held(archive, facade, top):
    write(top, {"A/secret.vtt": talk_vtt(1), "B/copy.vtt": talk_vtt(1, changed=50)})
    add(archive, top / "A", private=True)
    for _ in range(2):
        add(archive, top / "B", private=False)
    assert (list(held(archive)), public_marks(archive)) == (["copy"], set())


def test_a_copy_of_a_removed_file_stays_out(archive, facade, top):
    write(top, {"a.vtt": talk_vtt(1)})
    add(archive, top)
    facade.remove_episode(1)
    shutil.copy(top / "a.vtt", top / "b.vtt")
    assert (rescan(archive).added, stored(archive)) == (0, {})


def test_bulletins_that_repeat_most_of_their_words_are_neither_held_nor_merged(archive, facade, top):
    def bulletin(day):
        return {f"2024-01-{day:02}.txt": " ".join([OPENING, *talk(0, 200), *talk(day, 70)[14:]])}

    write(top, bulletin(1))
    add(archive, top / "2024-01-01.txt", private=True)
    write(top, bulletin(2) | bulletin(3) | bulletin(4))
    add(archive, top)
    for day in range(5, 9):
        (top / f"2024-01-{day - 1:02}.txt").unlink()
        write(top, bulletin(day))
        rescan(archive)
    assert (held(archive), public_marks(archive)) == ({}, {0, *range(2, 9)})
