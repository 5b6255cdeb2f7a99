import zipfile

import pytest

from castsearch_ingest.errors import BadInput, NotFound
from tests.app.foldering import add, held, ids, public_speech, rescan, speech, stored, write
from tests.conftest import OWNER
from tests.podcasts import item, rss, transcript_link
from tests.subjects import SUBJECTS, write_show
from tests.talks import captions, talk, talk_vtt


@pytest.fixture
def top(archive, facade, tmp_path):
    """Episode 1 is public, with a name withheld. Episode 2 is a held copy of it, with one word changed."""
    write(tmp_path / "talks", {"first.vtt": talk_vtt(1)})
    add(archive, tmp_path / "talks")
    (segment,) = facade.segments(1)
    facade.correct_segment(segment.segment_id, segment.text.replace("name1x", "[withheld]"))
    write(tmp_path / "talks", {"second.vtt": talk_vtt(1, changed=90)})
    rescan(archive)
    return tmp_path / "talks"


def test_status_and_the_api_list_what_is_held_for_the_owner_alone(top, castsearch, client):
    reason = "many of its words are those of the corrected episode “first”"
    assert f"[episode 2] talks: second: {reason}" in castsearch("status").stdout
    assert reason in castsearch("held").stdout
    (listed,) = client.get("/api/v1/held", headers=OWNER).json()["items"]
    assert listed == {"id": 2, "title": "second", "show_id": 1, "show": "talks", "reason": reason, "like_id": 1}
    assert client.get("/api/v1/status", headers=OWNER).json()["held"] == [listed]
    assert [client.get(path).status_code for path in ("/api/v1/held", "/api/v1/episodes/2")] == [401, 404]


@pytest.mark.parametrize("command", [("held", "publish", 2), ("edit", "--episode", 2, "--public")])
def test_what_the_owner_publishes_is_not_held_again(archive, top, castsearch, command):
    castsearch(*command)
    write(top, {"second.vtt": talk_vtt(1)})
    rescan(archive)
    assert (held(archive), len(stored(archive, owner=False))) == ({}, 2)


def test_a_merge_brings_the_new_words_and_keeps_the_id_and_the_corrections(archive, facade, top, client):
    answer = client.post("/api/v1/held/2", json={"decision": "merge"}, headers=OWNER)
    assert answer.json() == {"message": "Merged “second” into “first”."}
    (top / "first.vtt").unlink()
    for _ in range(2):
        (text,) = public_speech(archive)
        assert ("edited" in text, "name1x" in text, list(ids(archive).values())) == (True, False, [1])
        rescan(archive)
    assert facade.removed_episodes() == facade.held() == []


def test_a_merged_item_takes_the_place_of_the_earlier_one_in_its_feed(server, follower, facade):
    def upload(number, text):
        return item(number, transcript_link(server.serve(f"/{number}.vtt", text)))

    follower.add(server.serve("/feed", rss(upload(1, talk_vtt(1)))))
    facade.edit_episode(1, private=True)
    server.serve("/feed", rss(upload(2, talk_vtt(1, changed=90)), upload(1, talk_vtt(1))))
    follower.sync()
    facade.decide(2, "merge")
    follower.add(server.url("/feed"))
    assert [(each.id, each.title, each.private) for each in facade.episodes()] == [(1, "Episode 2", True)]
    assert "edited" in follower.text[0]


def test_an_excerpt_is_not_merged_over_the_whole(archive, facade, top):
    write(top, {"third.vtt": captions(talk(1)[30:80])})
    rescan(archive)
    with pytest.raises(BadInput, match="less than half"):
        facade.decide(3, "merge")
    with pytest.raises(NotFound, match="not held"):
        facade.decide(1, "drop")


def test_what_is_dropped_stays_out_and_is_held_again_if_it_is_restored(archive, facade, top):
    facade.decide(2, "drop")
    (top / "second.vtt").rename(top / "third.vtt")
    rescan(archive)
    assert list(stored(archive)) == ["talks/first"]
    facade.restore_episode(2)
    assert (list(held(archive)), speech(archive, "talks/third") != []) == (["third"], True)


@pytest.mark.parametrize("whole_show", [False, True])
def test_an_episode_that_comes_back_without_its_corrections_is_held(archive, facade, top, whole_show):
    facade.remove_show("talks") if whole_show else facade.remove_episode(1)
    add(archive, top if whole_show else top / "first.vtt")
    assert ("corrections were deleted" in held(archive)["first"], public_speech(archive)) == (True, set())


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("private", [False, True])
def test_no_byte_of_a_removed_episode_stays_in_the_data_folder_or_a_later_backup(facade, tmp_path, private):
    def traces():
        facade.backup(tmp_path / "backup.zip")
        with zipfile.ZipFile(tmp_path / "backup.zip") as bundle:
            contents = {name: bundle.read(name) for name in bundle.namelist()}
        contents |= {path: path.read_bytes() for path in facade.settings.data_dir.rglob("*") if path.is_file()}
        words = [word.encode() for word in SUBJECTS["opera"][:10]]
        return {(str(name), word) for name, data in contents.items() for word in words if word in data.lower()}

    facade.add(write_show(tmp_path / "Talk"))
    for number, path in enumerate(write_show(tmp_path / "Stalls", ["opera"]).iterdir()):
        with path.open("rb") as file:
            facade.upload(f"{number}{path.suffix}", file, show="Stalls", private=private)
    facade.train(5)
    facade.sync()
    assert len({name for name, _ in traces()}) > 5
    facade.remove_show("Stalls")
    assert traces() == set()
    assert facade.search("anchor", mode="topic").topics
    assert len(facade.topic_factors().terms) == len(facade.topic_factors().term_given_topic)


def test_a_merge_keeps_the_chapters_and_ads_that_were_marked_while_it_was_held(facade, top):
    facade.add_chapter(2, "Nets", 0)
    facade.mark_ad(2, 0, 14)

    facade.decide(2, "merge")
    facade.sync()

    merged = facade.episode(1)
    assert ([each.title for each in merged.chapters], len(merged.ads)) == (["Nets"], 1)
