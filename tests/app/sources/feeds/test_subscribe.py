import pytest
import sqlalchemy as sa

from castsearch.sources.feeds.subscribe import export_opml, list_subscriptions, unsubscribe
from castsearch.store import archive as counters
from castsearch.store import episodes, shows
from castsearch.store.sources import feeds
from castsearch_ingest.feeds import crawl
from castsearch_ingest.feeds.opml import read_opml
from tests.podcasts import item, older_page, opml, rss, transcript_link, vtt
from tests.servers import Reply

HOUR = "<itunes:duration>1:00:00</itunes:duration>"


def wanted(follower):
    return [episode.title for episode in follower.episodes if episode.wants_transcription]


def test_adding_a_feed_stores_its_text_and_adding_it_again_changes_nothing(server, follower):
    link = transcript_link(server.serve("/1.vtt", vtt("The tide turns.")))
    url = server.serve("/feed", rss(item(2), item(1, link), channel="<language>en-GB</language>"))
    report = follower.add(url)
    assert (report.added, report.updated, report.failures, report.notes) == (2, 0, [], [])
    assert (follower.show.title, follower.show.language, follower.show.private) == ("Tide Tables", "en", False)
    assert follower.text == ["The tide turns."]
    before = follower.episodes, follower.rows(counters.table)
    report = follower.add(url)
    assert (report.added, report.updated, report.unchanged) == (0, 0, 2)
    assert (follower.episodes, follower.rows(counters.table)) == before


def test_a_web_page_leads_to_the_feed_that_has_episodes(server, follower):
    server.serve("/posts", rss(item(1, audio=None), title="Blog"))
    server.serve("/sound", rss(item(1)))
    links = "".join(f'<link rel="alternate" type="application/rss+xml" href="{to}">' for to in ("/posts", "/sound"))
    follower.add(server.serve("/", f"<!doctype html><html><head>{links}</head><body><p>Hi<br></body></html>"))
    assert follower.feed.url == server.url("/sound")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("<html><body>Welcome</body></html>", 200, "Give the address of the show's RSS or Atom feed"),
        (rss(item(1)), 404, "answered 404"),
        (rss(item(1), item(2))[:-60], 200, "cut short"),
        ('{"items": []}', 200, "not an RSS or Atom feed"),
    ],
)
def test_what_is_no_feed_is_not_subscribed_to(server, follower, body, status, cause):
    (failure,) = follower.add(server.serve("/x", body, status=status)).failures
    assert cause in failure
    assert follower.rows(shows.table) == []


def test_a_feed_with_nothing_to_search_says_so(server, follower):
    (note,) = follower.add(server.serve("/feed", rss(item(1, audio=None)))).notes
    assert "no episodes with audio or a transcript" in note


def test_the_latest_ten_and_all_that_follow_are_queued_and_the_rest_on_request(server, follower):
    backlog = [item(number, HOUR) for number in range(14, 1, -1)]
    url = server.serve("/feed", rss(*backlog))
    (note,) = follower.add(url).notes
    assert "3.0 hours" in note
    assert "--latest all" in note
    assert wanted(follower) == [f"Episode {number}" for number in range(5, 15)]
    server.serve("/feed", rss(item(15), *backlog, item(1)))
    follower.sync()
    assert wanted(follower) == [f"Episode {number}" for number in range(5, 16)]
    assert follower.add(url, latest=None).notes == []
    assert len(wanted(follower)) == 15


@pytest.mark.parametrize("relation", ["next", "prev-archive"])
def test_a_back_catalogue_is_read_once_despite_overlap_and_a_cycle(server, follower, relation):
    server.serve("/2", rss(item(3), item(2), channel=older_page("/3", relation)))
    server.serve("/3", rss(item(1), channel=older_page("/feed", relation)))
    report = follower.add(server.serve("/feed", rss(item(4), item(3), channel=older_page("/2", relation))))
    assert (report.added, report.failures) == (4, [])
    server.serve("/feed", rss(item(5), item(4), channel=older_page("/2", relation)))
    assert follower.sync().added == 1
    assert len(server.requests_for("/3")) == 1


def test_endless_pages_end_at_the_limit(server, follower, monkeypatch):
    monkeypatch.setattr(crawl, "MAX_PAGES", 5)

    def page(request):
        number = int(request.path.partition("=")[2] or 0)
        return Reply(rss(item(number), channel=older_page(f"/feed?page={number + 1}")))

    report = follower.add(server.route("/feed", page))
    assert report.added == 6
    assert "limit of 5 pages" in report.failures[0]


def test_a_page_that_failed_is_read_later_as_backlog(server, follower):
    report = follower.add(server.serve("/feed", rss(item(2), channel=older_page("/2"))))
    assert (report.added, len(report.failures)) == (1, 1)
    server.serve("/2", rss(item(1)))
    assert follower.sync().added == 1
    assert (wanted(follower), follower.problems) == (["Episode 2"], [])


def test_a_long_feed_is_written_in_batches(server, follower, archive):
    statements = []
    sa.event.listen(archive.database.engine, "before_execute", lambda *call: statements.append(call))
    for token in ("one", "two"):
        url = server.serve("/feed", rss(*(item(n, guid=None, audio=f"/{n}.mp3?token={token}") for n in range(500))))
        follower.add(url)
    assert len(statements) < 150
    assert [episode.audio_url[-3:] for episode in follower.episodes] == ["two"] * 500


def test_an_opml_import_keeps_every_feed_that_fails_and_its_report(server, follower, facade):
    urls = [
        server.serve("/up", rss(item(1))),
        server.serve("/down", "", status=503),
        server.url("/gone"),
        "ftp://a.example",
    ]
    report = follower.add_opml(opml(*urls), latest=1)
    assert (report.added, len(report.failures), len(follower.rows(feeds.table))) == (1, 3, 3)
    assert sorted(problem.name[:6] for problem in follower.problems) == ["Show 1", "Show 2"]
    (kept,) = facade.imports()
    assert (kept.name, kept.feeds, kept.episodes, kept.failures) == ("list.opml", 3, 1, report.failures)
    server.serve("/down", rss(item(3), item(2), title="Back"))
    assert follower.sync().added == 2
    assert wanted(follower) == ["Episode 1", "Episode 3"]
    server.serve("/gone", rss(item(4), title="Found"))
    assert (follower.retry().added, follower.problems) == (1, [])


def test_an_opml_list_on_the_web_cannot_reach_a_private_address(server, other_server, follower):
    listed = opml(server.serve("/a", rss(item(1))), other_server.serve("/b", rss(item(2))))
    report = follower.add(server.serve("/list.opml", listed))
    assert (follower.titles, other_server.requests) == (["Episode 1"], [])
    assert "not a public address" in report.failures[0]


def test_a_feed_added_again_at_a_new_address_is_the_same_show(server, other_server, follower):
    follower.add(server.serve("/feed", rss(item(1), item(2))))
    follower.add(other_server.serve("/new", rss(item(1), item(2), item(3))))
    assert (len(follower.episodes), follower.feed.url) == (3, other_server.url("/new"))


def test_a_subscribers_edition_does_not_join_the_open_show(server, follower):
    follower.add(server.serve("/feed", rss(item(1), item(2))))
    follower.add(server.serve("/plus", rss(item(1), item(2), item(3))) + "?token=hunter2")
    assert [show.private for show in follower.rows(shows.table)] == [False, True]


@pytest.mark.parametrize(
    ("layout", "mark"),
    [
        ("http://{}/feed?auth=hunter2", ""),
        ("http://ann:hunter2@{}/feed", ""),
        ("http://{}/feed", "<itunes:block>Yes</itunes:block>"),
    ],
)
def test_a_closed_feed_is_private_until_the_owner_says_otherwise(server, follower, layout, mark):
    server.serve("/feed", rss(item(1), channel=mark))
    (note,) = follower.add(layout.format(server.host)).notes
    assert follower.show.private
    assert "private" in note
    assert "--public" in note
    assert follower.add(layout.format(server.host), private=False).notes == []
    server.serve("/feed", rss(item(2), channel=mark))
    follower.sync()
    assert not follower.show.private


def test_a_secret_is_in_nothing_that_is_shown_even_when_the_show_is_public(server, follower, archive):
    secret = "Zx8qLm2TfR9bWk"
    links = f'<link>page</link><itunes:image href="art.jpg"/><description>At http://a.example/{secret}</description>'
    server.serve(f"/{secret}/feed", rss(item(1, links + transcript_link("1.vtt"), audio="1.mp3"), channel=links))
    report = follower.add(server.url(f"/{secret}/feed"), private=False)
    (episode,) = follower.episodes
    assert episode.audio_is_secret
    shown = [
        report,
        follower.show,
        follower.problems,
        list_subscriptions(archive),
        export_opml(archive, with_secrets=False),
    ]
    assert report.failures
    assert secret not in str([*map(repr, shown), tuple(follower.show), episode._asdict() | {"audio_url": None}])


def test_a_blocked_episode_is_private_alone(server, follower):
    follower.add(server.serve("/feed", rss(item(2, "<itunes:block>yes</itunes:block>"), item(1))))
    assert ([episode.private for episode in follower.episodes], follower.show.private) == ([False, True], False)


def test_credentials_outlast_a_move_on_their_host_and_are_exported_on_request(server, follower, archive):
    server.serve("/new", rss(item(1)))
    server.redirect("/old", server.url("/new"), 301)
    follower.add(f"http://ann:pw@{server.host}/old")
    follower.sync()
    assert {request.headers["Authorization"] for request in server.requests} == {"Basic YW5uOnB3"}
    assert read_opml(export_opml(archive, with_secrets=True)[0])[0].url == f"http://ann:pw@{server.host}/new"


def test_a_private_feed_is_exported_only_on_request(server, follower, archive):
    follower.add(server.serve("/feed", rss(item(1))), private=True)
    assert [export_opml(archive, with_secrets=asked)[1] for asked in (False, True)] == [1, 0]


def test_the_owners_options_and_edits_outrank_the_feed(server, follower):
    follower.add(server.serve("/feed", rss(item(1), channel="<language>en</language>")), show="Mine", language="de")
    with follower.write() as connection:
        episodes.update(connection, 1, by_owner=True, title="My title")
    server.serve(
        "/feed", rss(item(1, "<link>/one</link>", guid="new"), title="Theirs", channel="<language>fr</language>")
    )
    follower.sync()
    assert (follower.show.title, follower.show.language, follower.titles) == ("Mine", "de", ["My title"])
    assert follower.episodes[0].link == server.url("/one")


def test_an_unfollowed_feed_keeps_its_episodes_and_can_be_taken_up_again(server, follower, archive):
    url = server.serve("/feed", rss(item(1)))
    follower.add(url)
    unsubscribe(archive, follower.show.id)
    server.serve("/feed", rss(item(2), item(1)))
    assert (follower.sync().added, follower.titles) == (0, ["Episode 1"])
    assert follower.add(url).added == 1
    assert len(list_subscriptions(archive)) == 1
