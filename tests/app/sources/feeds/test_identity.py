"""Feeds whose GUIDs, links and transcripts cannot be relied on."""

import pytest

from castsearch_ingest.errors import NotFound
from tests.app.foldering import held
from tests.podcasts import FIRST_DAY, item, rss, transcript_link, vtt
from tests.talks import recording, talk_vtt

on_sqlite = pytest.mark.only_on("sqlite")


@pytest.fixture
def told(server):
    """An item whose transcript is the talk of its number."""

    def make(number, text=None, path=None, **changes):
        return item(
            number, transcript_link(server.serve(path or f"/{number}.vtt", text or talk_vtt(number))), **changes
        )

    return make


def talks(view):
    """Each episode's id, with the talk that it holds."""
    texts = {episode.id: " ".join(part.text for part in view.segments(episode.id)) for episode in view.episodes()}
    return {id_: int(text.partition("mark")[2].partition("x")[0] or 0) for id_, text in texts.items()}


@on_sqlite
@pytest.mark.parametrize("swapped", ["guid", "title"])
def test_items_of_one_date_that_swap_a_field_keep_their_text_and_privacy(server, follower, facade, told, swapped):
    def feed(first, second):
        return rss(told(2, date=FIRST_DAY, **{swapped: second}), told(1, date=FIRST_DAY, **{swapped: first}))

    follower.add(server.serve("/feed", feed("a", "b")))
    facade.edit_episode(1, private=True)
    server.serve("/feed", feed("b", "a"))
    follower.sync()
    assert (talks(facade), talks(facade.as_visitor())) == ({1: 1, 2: 2}, {2: 2})


@on_sqlite
@pytest.mark.parametrize("same", [{"title": "News"}, {"date": FIRST_DAY}, {"date": None}])
def test_guids_by_position_overwrite_no_episode(server, follower, facade, told, same):
    for last in range(3, 7):
        url = server.serve("/feed", rss(*(told(last - at, guid=f"place {at}", **same) for at in range(3))))
        follower.add(url) if last == 3 else follower.sync()
    assert talks(facade) == {number: number for number in range(1, 7)}


@pytest.mark.parametrize("hours", [24, 1, None])
def test_a_bulletin_with_one_guid_and_link_keeps_every_edition(server, follower, facade, told, hours):
    for number in range(1, 5):
        dated = (
            {"date": FIRST_DAY + (FIRST_DAY.replace(hour=10) - FIRST_DAY) * hours * number, "title": "News"}
            if hours
            else {"date": None}
        )
        url = server.serve("/feed", rss(told(number, path="/now.vtt", guid="news", audio="/now.mp3", **dated)))
        follower.add(url) if number == 1 else follower.sync()
    follower.add(url)
    assert talks(facade) == {number: number for number in range(1, 5)}
    assert ([bool(episode.audio_url) for episode in follower.episodes], follower.problems) == ([0, 0, 0, 1], [])


def test_a_corrected_date_makes_no_second_episode_when_the_words_are_the_same(server, follower, facade, told):
    follower.add(server.serve("/feed", rss(told(1))))
    server.serve("/feed", rss(told(1, date=FIRST_DAY.replace(month=3))))
    follower.sync()
    assert [episode.published.month for episode in follower.episodes] == [3]


@on_sqlite
@pytest.mark.parametrize("title", ["Episode 1", "Encore"])
@pytest.mark.parametrize("action", ["edit", "remove"])
def test_a_new_upload_of_a_hidden_episode_has_no_public_twin(server, follower, facade, told, title, action):
    follower.add(server.serve("/feed", rss(told(2), told(1))))
    facade.edit_episode(1, private=True) if action == "edit" else facade.remove_episode(1)
    server.serve("/feed", rss(told(9, talk_vtt(1, changed=30), title=title), told(2)))
    assert "Held" in follower.sync().notes[0]
    assert talks(facade.as_visitor()) == {2: 2}


def test_a_new_upload_with_no_transcript_is_held_by_its_title_or_else_its_sound(server, castsearch, facade, archive):
    for number, sound in ((1, recording(1)), (7, recording(7)), (8, recording(1, tag="Again")), (9, recording(9))):
        server.serve(f"/audio/{number}.mp3", sound)
    settings = {"CASTSEARCH_SPEECH_MODEL": "/no/model", "CASTSEARCH_FREE_DISK_GB": "0"}
    with type(facade)(environment=facade.runtime._environment | settings) as saving:
        saving.add(server.serve("/feed", rss(item(1))))
        saving.sync()
        saving.edit_episode(1, private=True)
        server.serve("/feed", rss(item(9), item(8), item(7, title="Episode 1")))
        saving.sync()
    assert held(archive) == {
        "Episode 1": "its feed gives it the title or the link of the private episode “Episode 1”",
        "Episode 8": "it sounds the same as the private episode “Episode 1”",
    }


@pytest.mark.parametrize("order", [1, -1])
def test_a_members_feed_and_its_open_edition_are_two_shows(server, follower, facade, told, order):
    def serve(*numbers):
        members = server.serve("/members", rss(*map(told, numbers)))
        return [(server.serve("/open", rss(*(told(n) for n in numbers if n != 2))), None), (members, True)]

    for url, private in serve(4, 3, 2, 1)[::order]:
        follower.add(url, private=private)
    serve(5, 4, 3, 2, 1)
    follower.sync()
    assert sorted(talks(facade.as_visitor()).values()) == [1, 3, 4, 5]
    assert sorted((show.private, show.episodes) for show in facade.shows()) == [(False, 4), (True, 5)]


def test_a_private_feed_that_is_added_at_its_new_address_stays_private(server, follower, facade, told):
    follower.add(server.serve("/old", rss(told(2), told(1))), private=True, show="Mine")
    follower.add(server.serve("/new", rss(told(3), told(2), told(1))))
    assert (len(talks(facade)), talks(facade.as_visitor())) == (3, {})


@on_sqlite
@pytest.mark.parametrize(
    "worse",
    ["This transcript is no longer available.", "Sorry, we have taken this down.", talk_vtt(1)[:400], talk_vtt(2)],
    ids=["gone", "apology", "cut off", "another"],
)
def test_a_transcript_that_would_lose_most_of_the_old_one_waits_for_the_owner(server, follower, facade, told, worse):
    follower.add(server.serve("/feed", rss(told(1))))
    before = follower.text
    server.serve("/1.vtt", worse)
    notes = [follower.sync().notes for _ in range(2)]
    assert (follower.text, notes[1]) == (before, [])
    assert "kept its transcript" in notes[0][0] and "use-transcript 1" in facade.status().problems[0].reason
    facade.use_publisher_transcript(1)
    assert (follower.text != before, follower.problems) == (True, [])


def test_a_real_transcript_replaces_a_placeholder(server, follower, facade, told):
    follower.add(server.serve("/feed", rss(told(1, "Our volunteers are typing this one up for you. " * 3))))
    server.serve("/1.vtt", talk_vtt(1))
    follower.sync()
    assert talks(facade) == {1: 1}


def test_a_removed_episode_can_be_restored(server, follower, facade, castsearch):
    follower.add(server.serve("/feed", rss(item(1, transcript_link(server.serve("/1.vtt", vtt("Slack water.")))))))
    facade.remove_episode(1)
    assert castsearch("removed").stdout.split() == "1 Tide Tables: Episode 1".split()  # noqa: SIM905
    castsearch("removed", "--restore", 1)
    assert [hit.text for hit in facade.as_visitor().search("slack").hits] == ["Slack water."]
    with pytest.raises(NotFound, match="not among the removed"):
        facade.restore_episode(1)
