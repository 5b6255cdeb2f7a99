import random

import pytest

from castsearch.manage.remove import remove_episode
from castsearch.store import episodes, listings, segments, shows
from tests.app.foldering import VTT, add, ids, public_speech, rescan, saying, speech, stored, write

SPLIT_OFF = ("a.mp3", "z.mp3", "a.vtt", "z.vtt")


def test_a_renamed_or_refiled_episode_keeps_its_id_and_its_privacy(archive, top):
    write(top, {"sea/a.vtt": VTT, "sea/b.txt": "Words.", "sky/c.txt": "Clouds."})
    add(archive, top / "sea", private=True)
    add(archive, top)
    before = ids(archive)
    (top / "sea/a.vtt").rename(top / "sky/renamed.vtt")
    assert rescan(archive).added == 0
    assert (ids(archive)["sky/renamed"], list(stored(archive, owner=False))) == (before["sea/a"], ["sky/c"])


def test_renumbered_files_keep_their_episodes_and_their_privacy(archive, top):
    write(top, {"1.vtt": saying("Secret"), "2.vtt": saying("Opened")})
    add(archive, top)
    add(archive, top / "1.vtt", private=True)
    before = ids(archive)
    (top / "2.vtt").rename(top / "3.vtt")
    (top / "1.vtt").rename(top / "2.vtt")
    write(top, {"1.vtt": saying("A new first")})
    rescan(archive)
    assert (ids(archive)["talks/2"], ids(archive)["talks/3"]) == (before["talks/1"], before["talks/2"])
    assert speech(archive, "talks/2") == [("Ada", "Secret.")]
    assert "talks/2" not in stored(archive, owner=False)
    assert speech(archive, "talks/1") == [("Ada", "A new first.")]


def test_a_private_file_that_is_renamed_and_edited_is_not_published(archive, top):
    write(top, {"draft.vtt": saying("The source met us at the pier")})
    add(archive, top)
    add(archive, top / "draft.vtt", private=True)
    (top / "draft.vtt").unlink()
    write(top, {"final.vtt": saying("The source met us at the old pier"), "other.vtt": VTT})
    rescan(archive)
    assert (len(stored(archive)), list(stored(archive, owner=False))) == (2, ["talks/other"])


@pytest.mark.parametrize("seed", range(6))
def test_no_way_of_moving_files_publishes_loses_or_doubles_speech(archive, top, seed):
    rng, places = random.Random(seed), [top / folder / f"{n}.vtt" for folder in ("A", "B", "B/old") for n in (1, 2)]
    said = set()

    def record(path):
        said.add(f"Talk {len(said)}.")
        write(path.parent, {path.name: saying(f"Talk {len(said) - 1}")})

    for path in places[:4]:
        record(path)
    add(archive, top)
    with archive.database.write() as connection:
        episodes.update(connection, ids(archive)["A/1"], by_owner=True, private=True)
    remove_episode(archive, ids(archive)["A/2"])
    for _ in range(8):
        source, target = rng.choice([path for path in places if path.exists()]), rng.choice(places)
        target.parent.mkdir(exist_ok=True)
        if source != target and target.exists():
            target.rename(top / "swapped")
            source.rename(target)
            (top / "swapped").rename(source)
        elif source != target:
            source.rename(target)
            record(source)
        rescan(archive)
        with archive.database.read() as connection:
            kept = listings.newest_episodes(connection, True, 100)
            texts = {row.id: (row.private, segments.of_episode(connection, row.id)[0].text) for row in kept}
        assert sorted(text for _, text in texts.values()) == sorted(said - {"Talk 1."})
        assert [text for private, text in texts.values() if private] == ["Talk 0."]


@pytest.mark.parametrize(
    ("names", "change"),
    [
        ("t.mp3 t.en.vtt", lambda top: write(top, {"t.srt": VTT})),
        ("t.mp3 t.de.vtt", lambda top: write(top, {"t.en.vtt": VTT})),
        ("t.mp3 t.en.vtt", lambda top: write(top, {"t.de.vtt": VTT})),
        *(("m.mp3 m.vtt", lambda top, new=new: (top / f"m{new[1:]}").rename(top / new)) for new in SPLIT_OFF),
    ],
)
def test_a_file_that_leaves_a_private_episode_is_a_private_one(archive, top, names, change):
    write(top, {name: saying(f"Words of {name}") for name in names.split()})
    add(archive, top)
    with archive.database.write() as connection:
        episodes.update(connection, *ids(archive).values(), by_owner=True, private=True)
    change(top)
    rescan(archive)
    assert (len(stored(archive)), stored(archive, owner=False)) == (2, {})


def test_a_private_tree_stays_private_for_new_folders_after_it_has_moved(archive, top, tmp_path):
    write(top, {"A/a.vtt": VTT})
    add(archive, top, private=True)
    add(archive, moved := top.rename(tmp_path / "moved"))
    write(moved, {"B/b.vtt": saying("Secret")})
    rescan(archive)
    assert (len(stored(archive)), stored(archive, owner=False)) == (2, {})


@pytest.mark.parametrize("first_is_private", [True, False])
def test_one_files_privacy_does_not_change_the_show_that_it_joins(archive, top, first_is_private):
    write(top, {"a.vtt": VTT, "b.vtt": saying("Second")})
    add(archive, top / "a.vtt", show="Hall", private=first_is_private)
    add(archive, top / "b.vtt", show="Hall", private=not first_is_private)
    assert public_speech(archive) == (set() if first_is_private else {"High tide."})


def test_a_new_folder_inside_a_private_show_is_private(archive, top):
    write(top, {"a.vtt": VTT})
    add(archive, top)
    with archive.database.write() as connection:
        shows.update(connection, stored(archive)["talks/a"].show_id, by_owner=True, private=True)
    write(top, {"2025/March/b.vtt": saying("Secret")})
    rescan(archive)
    assert (len(stored(archive)), stored(archive, owner=False)) == (2, {})


def test_a_private_file_leaves_the_rest_of_its_folder_public(archive, top):
    write(top, {"a.txt": "Secret.", "b.txt": "Open."})
    assert "private" in add(archive, top / "a.txt", private=True).notes[0]
    add(archive, top)
    assert list(stored(archive, owner=False)) == ["talks/b"]
