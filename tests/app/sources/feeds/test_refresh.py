from datetime import timedelta

import pytest

from castsearch.jobs.report import Report
from castsearch.manage.remove import remove_episode, remove_show
from castsearch.sources.feeds import refresh
from castsearch.store import archive as counters
from castsearch.store.sources import feeds
from castsearch.store.tables import now
from tests.podcasts import item, opml, rss, transcript_link, vtt
from tests.servers import Reply


@pytest.fixture
def url(server, follower):
    """A feed that is already followed."""
    follower.add(server.serve("/feed", rss(item(1))))
    server.requests.clear()
    return server.url("/feed")


def moved_to(url):
    return f"<itunes:new-feed-url>{url}</itunes:new-feed-url>"


def test_with_nothing_new_one_conditional_request_is_made_and_nothing_said(server, follower, url):
    before = follower.rows(counters.table)
    assert follower.sync() == Report()
    (request,) = server.requests
    assert request.headers["If-None-Match"]
    assert follower.rows(counters.table) == before


def test_a_server_that_always_answers_304_is_not_believed_for_ever(server, follower, url):
    server.route(
        "/feed", lambda request: Reply(status=304) if request.headers["If-None-Match"] else Reply(rss(item(2)))
    )
    assert follower.sync().added == 0
    with follower.write() as connection:
        feeds.update(connection, [follower.show.id], fetched=now() - timedelta(days=2))
    assert follower.sync().added == 1


def test_an_episode_that_leaves_the_feed_stays_and_a_changed_one_keeps_its_id(server, follower, url):
    server.serve("/feed", rss(item(2)))
    follower.sync()
    server.serve("/feed", rss(item(2, guid="new", title="Renamed")))
    assert follower.sync().updated == 1
    assert [(episode.id, episode.title) for episode in follower.episodes] == [(1, "Episode 1"), (2, "Renamed")]


def test_validators_are_not_saved_when_the_items_were_not(server, follower, url, monkeypatch):
    server.serve("/feed", rss(item(2)))
    with monkeypatch.context() as patched:
        patched.setattr("castsearch.sources.feeds.save.queue_chosen", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            follower.sync()
    assert follower.sync().added == 1


def test_failures_back_off_and_the_other_feeds_go_on(server, follower, url):
    follower.add(server.serve("/other", rss(item(5), title="Other")))
    server.serve("/other", rss(item(6), title="Other"))
    server.serve("/feed", "<html><body>Back soon</body></html>", "text/html")
    reports = [follower.sync() for _ in range(4)]
    assert [(report.added, len(report.failures)) for report in reports] == [(1, 1), (0, 1), (0, 0), (0, 0)]
    assert len(server.requests_for("/feed")) == 2
    assert [(problem.name, problem.reason) for problem in follower.problems] == [
        ("Tide Tables", "it is a web page, not a feed")
    ]
    server.serve("/feed", rss(item(1)))
    follower.retry()
    assert follower.problems == []


def test_retry_after_is_obeyed_by_later_runs(server, follower, url):
    server.serve("/feed", "", status=429, headers={"Retry-After": "7200"})
    assert [len(follower.sync().failures) for _ in range(2)] == [1, 0]
    assert len(server.requests) == 1
    assert follower.problems[0].retry_at > now() + timedelta(minutes=110)


@pytest.mark.parametrize(("status", "path"), [(301, "/new"), (308, "/new"), (302, "/feed"), (307, "/feed")])
def test_only_a_permanent_redirect_moves_a_feed(server, follower, url, status, path):
    server.redirect("/feed", server.serve("/new", rss(item(1))), status)
    follower.sync()
    assert (follower.feed.url, follower.titles) == (server.url(path), ["Episode 1"])


@pytest.mark.parametrize("by_redirect", [True, False])
def test_a_feed_moves_only_once_its_new_address_parses(server, follower, url, by_redirect):
    new = server.serve("/new", "<html><body>Under construction</body></html>")
    server.redirect("/feed", new, 301) if by_redirect else server.serve("/feed", rss(item(1), channel=moved_to(new)))
    follower.sync()
    assert follower.feed.url == url
    server.serve("/new", rss(item(2), item(1, guid="new", audio="/elsewhere.mp3"), channel=moved_to(new)))
    follower.sync()
    assert (follower.feed.url, follower.titles) == (new, ["Episode 1", "Episode 2"])
    assert follower.add(url).added == 0


def test_feeds_that_point_at_each_other_stay_put(server, follower, url):
    server.serve("/feed", rss(item(1), channel=moved_to(server.serve("/new", rss(item(1), channel=moved_to(url))))))
    assert follower.sync().failures == []
    assert follower.feed.url == url


def test_a_feed_cannot_move_to_a_private_address(server, other_server, follower, url):
    server.serve("/feed", rss(item(2), channel=moved_to(other_server.serve("/new", rss(item(3))))))
    follower.sync()
    assert (follower.feed.url, follower.titles, other_server.requests) == (url, ["Episode 1", "Episode 2"], [])


def test_a_feed_that_moves_onto_another_subscription_is_dropped(server, follower, url):
    follower.add(server.serve("/new", rss(item(2), title="Successor")))
    server.redirect("/feed", "/new", 301)
    (note,) = follower.sync().notes
    assert "moved to the feed of Successor" in note
    assert follower.titles == ["Episode 1", "Episode 2"]


def test_a_show_turns_private_by_itself_but_never_public(server, follower, url):
    server.serve("/feed", rss(item(1), channel="<podcast:block>yes</podcast:block>"))
    assert "private" in follower.sync().notes[0]
    server.serve("/feed", rss(item(1)))
    follower.sync()
    assert follower.show.private


def test_a_removed_episode_does_not_come_back(server, follower, archive):
    link = transcript_link(server.serve("/1.vtt", vtt("Slack water.")))
    follower.add(server.serve("/feed", rss(item(1, link))))
    remove_episode(archive, 1)
    server.serve("/feed", rss(item(1, link, guid="new")))
    follower.sync()
    assert ([episode.removed for episode in follower.episodes], follower.text) == ([True], [])


def test_a_removed_show_comes_back_only_by_its_own_address(server, follower, archive):
    url = server.serve("/feed", rss(item(1, transcript_link(server.serve("/1.vtt", vtt("Slack water."))))))
    follower.add(url)
    remove_show(archive, follower.show.id)
    server.requests.clear()
    follower.sync()
    assert server.requests == []
    follower.add_opml(opml(url))
    assert (follower.show.removed, follower.text) == (True, [])
    follower.add(url)
    assert (follower.show.removed, follower.text) == (False, ["Slack water."])


def test_a_second_refresh_says_so_and_leaves(server, follower, archive, url):
    with archive.database.lock(refresh.LOCK):
        assert "Another process" in follower.sync().notes[0]
    assert server.requests == []
