import random
import shutil

from castsearch.jobs.report import Report
from castsearch.manage.remove import remove_episode, remove_show
from castsearch.store import segments
from castsearch.store.sources import files
from tests.app.foldering import VTT, add, ids, public_speech, rescan, saying, speech, stored, troubles, write


def test_a_moved_folder_keeps_its_show_and_episodes_even_where_a_file_changed(archive, top, tmp_path):
    write(top, {"a.vtt": VTT, "a.mp3": "sound", "b.txt": "Old words.", "c.txt": "Same words."})
    add(archive, top, private=True)
    before = ids(archive)
    moved = top.rename(tmp_path / "elsewhere")
    write(moved, {"b.txt": "Newer words.", "d.txt": "More."})
    assert add(archive, moved).added == 1
    assert ids(archive) == before | {"talks/d": 4}
    assert stored(archive)["talks/a"].audio_path == str(moved / "a.mp3")
    assert (rescan(archive), troubles(archive), stored(archive, owner=False)) == (Report(unchanged=4), {}, {})


def test_a_copy_of_a_folder_adds_nothing(archive, top, tmp_path):
    write(top, {"a.vtt": VTT, "b.txt": "Words."})
    add(archive, top)
    assert add(archive, shutil.copytree(top, tmp_path / "backup" / "talks")) == Report(unchanged=2)


def test_files_that_come_and_go_beside_a_transcript_lose_and_double_no_text(archive, top):
    contents = {f"talk.{each}.vtt": saying(each) for each in ("de", "en", "fr")} | {"talk.mp3": "sound"}
    rng, seen = random.Random(0), set()
    write(top, {"talk.fr.vtt": contents["talk.fr.vtt"]})
    add(archive, top)
    for name in rng.choices(list(contents), k=25):
        (top / name).unlink() if (top / name).exists() else write(top, {name: contents[name]})
        assert rescan(archive).failures == []
        with archive.database.read() as connection:
            held = {row.stem: row.episode_id for row in files.of_folder(connection, top) if (top / row.name).exists()}
            texts = {id_: [row.text for row in segments.of_episode(connection, id_)] for id_ in held.values()}
        present = sorted(f"{path.suffixes[0][1:]}." for path in top.glob("*.vtt"))
        assert len(set(held.values())) == len(held)
        assert set(present) <= {text for each in texts.values() for text in each}
        assert rescan(archive).updated == 0
        seen.add(len(present))
    assert len(seen) > 2


def test_deleting_the_audio_keeps_the_episode_of_its_captions(archive, top):
    write(top, {"talk.mp3": "sound", "talk.en.vtt": VTT})
    add(archive, top)
    before = ids(archive)
    (top / "talk.mp3").unlink()
    rescan(archive)
    assert list(ids(archive).values()) == list(before.values())


def test_the_name_of_a_removed_file_that_has_gone_can_be_used_again(archive, top):
    write(top, {"latest.vtt": saying("Monday"), "other.vtt": VTT})
    add(archive, top)
    remove_episode(archive, ids(archive)["talks/latest"])
    (top / "latest.vtt").unlink()
    rescan(archive)
    write(top, {"latest.vtt": saying("Tuesday"), "back.vtt": saying("Monday")})
    rescan(archive)
    assert public_speech(archive) == {"High tide.", "Tuesday."}


def test_what_was_removed_stays_out_until_it_is_asked_for(archive, top):
    write(top, {"a.vtt": VTT, "b.txt": "Words."})
    add(archive, top)
    before = stored(archive)
    remove_episode(archive, before["talks/a"].id)
    write(top, {"a.vtt": VTT + "Again."})
    rescan(archive)
    add(archive, top)
    assert list(stored(archive)) == ["talks/b"]
    add(archive, top / "a.vtt")
    assert speech(archive, "talks/a") == [("Ada", "High tide. Again.")]
    remove_show(archive, before["talks/a"].show_id)
    write(top, {"c.txt": "New."})
    assert (rescan(archive), stored(archive)) == (Report(), {})
    add(archive, top)
    assert (len(stored(archive)), speech(archive, "talks/b")) == (3, [(None, "Words.")])
