"""A folder for each episode."""

import pytest

from castsearch.sources.folders import scan
from castsearch.store.sources import files
from tests.app.foldering import add, ids, public_speech, rescan, saying, stored, write

TWO = {"fog/transcript.vtt": saying("Fog"), "oars/transcript.vtt": saying("Oars")}


@pytest.mark.parametrize(
    ("paths", "episodes"),
    [
        (["fog/transcript.vtt"], {"talks/fog"}),
        (["episodes/fog/a.vtt", "episodes/oars/b.vtt", "intro.vtt"], {"talks/a", "talks/b", "talks/intro"}),
        (["Fog/Fog [a1B2c3D4e5A].en.vtt"], {"talks/Fog"}),
        (["001 Fog/a.vtt", "002 Oars/b.vtt"], {"talks/a", "talks/b"}),
        ([f"{name}/{name}1.vtt" for name in "abcde"], {f"talks/{name}1" for name in "abcde"}),
        (["sea/fog.vtt", "sky/moon.vtt"], {"sea/fog", "sky/moon"}),
        (["sea/fog/index.vtt", "sky/moon/index.vtt"], {"sea/fog", "sky/moon"}),
    ],
)
@pytest.mark.only_on("sqlite")
def test_episodes_folders_make_one_show_and_shows_folders_do_not(archive, top, paths, episodes):
    write(top, {path: saying(f"Number {number}") for number, path in enumerate(paths)})
    add(archive, top)
    assert stored(archive).keys() == episodes
    assert len({row.show_id for row in stored(archive).values()}) == len({name.split("/")[0] for name in episodes})


def test_an_episodes_folder_takes_options_for_itself_alone(archive, top):
    write(top, TWO)
    add(archive, top)
    add(archive, top / "fog", private=True)
    write(top, {"fog/Afterwards.vtt": saying("Gossip"), "tides/transcript.vtt": saying("Tides")})
    rescan(archive)
    assert public_speech(archive) == {"Oars.", "Tides."}


def test_publishing_an_episodes_folder_does_not_publish_its_show(archive, top):
    write(top, TWO)
    add(archive, top, private=True)
    add(archive, top / "fog", private=False)
    assert "Oars." not in public_speech(archive)


@pytest.mark.parametrize("private", [False, True])
def test_the_show_follows_its_tree_to_a_new_place(archive, top, private):
    write(top, TWO)
    add(archive, top, private=private or None)
    before = ids(archive)
    moved = top.rename(top.with_name("moved"))
    add(archive, moved)
    write(moved, {"tides/transcript.vtt": saying("Tides")})
    rescan(archive)
    assert ids(archive) == before | {"talks/tides": 3}
    assert bool(public_speech(archive)) is not private


def test_an_episodes_folder_moves_between_shows(archive, top):
    write(top, {f"sea/{name}": text for name, text in TWO.items()} | {"sky/moon/transcript.vtt": saying("Moon")})
    add(archive, top)
    fog = ids(archive)["sea/fog"]
    (top / "sea/fog").rename(top / "sky/fog")
    rescan(archive)
    assert ids(archive)["sky/fog"] == fog and len(ids(archive)) == 3


def test_the_first_releases_shows_are_gathered_unless_the_owner_changed_them(archive, facade, top, monkeypatch):
    write(top, TWO | {f"{name}/transcript.vtt": saying(name) for name in ("named", "secret", "removed")})
    with monkeypatch.context() as before:
        before.setattr(scan, "_find_homes", lambda *_: None)
        add(archive, top)
    old = ids(archive)
    facade.edit_show("named", title="Mine")
    facade.edit_show("secret", private=True)
    facade.remove_show("removed")
    with archive.database.write() as connection:
        connection.execute(files.table.update().values(stamp=None))

    rescan(archive)

    now = {
        "talks/fog": "fog/fog",
        "talks/oars": "oars/oars",
        "Mine/named": "named/named",
        "secret/secret": "secret/secret",
    }
    assert ids(archive) == {name: old[was] for name, was in now.items()}
    assert [show.title for show in facade.shows()] == ["Mine", "secret", "talks"]
    assert public_speech(archive) == {"Fog.", "Oars.", "named."}
