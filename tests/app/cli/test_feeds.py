import pytest

from castsearch import BadInput
from castsearch_ingest.feeds.opml import read_opml
from tests.podcasts import item, opml, rss, vtt


def test_feeds_are_imported_listed_exported_and_unfollowed(castsearch, server, tmp_path):
    public = server.serve("/open", rss(item(1)))
    secret = server.serve("/closed", rss(item(2), title="Members")) + "?token=hunter2"
    (tmp_path / "apps.opml").write_text(opml(public, secret))
    added = castsearch("add", tmp_path / "apps.opml").output
    listed = castsearch("feeds", "list").output
    assert "Members: private" in added
    assert public in listed
    assert "hunter2" not in added + listed

    exported = castsearch("feeds", "export")
    assert [outline.url for outline in read_opml(exported.stdout_bytes)] == [public]
    assert "Left out 1 feed" in exported.stderr
    assert len(read_opml(castsearch("feeds", "export", "--with-secrets").stdout_bytes)) == 2

    castsearch("feeds", "unfollow", 1)
    assert len(castsearch("feeds", "list").output.splitlines()) == 1
    assert "No feed offers a transcript" in castsearch("feeds", "use-transcript", 1, status=2).stderr


def test_sync_is_quiet_until_a_feed_fails(castsearch, server):
    castsearch("add", server.serve("/feed", rss(item(1))), "--latest", 0)
    assert castsearch("sync").output == ""
    server.serve("/feed", "", status=500)
    assert "Tide Tables" in castsearch("sync", status=1).stderr
    assert "answered 500" in castsearch("status").output


def test_an_option_that_a_source_cannot_use_is_refused_and_nothing_is_stored(castsearch, facade, server, tmp_path):
    feed = server.serve("/feed", rss(item(1)))
    (tmp_path / "list.opml").write_text(opml(feed))
    (tmp_path / "talk.vtt").write_text(vtt("A walrus."))
    for source in (tmp_path / "list.opml", server.serve("/list", opml(feed))):
        assert "a show of its own" in castsearch("add", source, "--show", "Mine", status=1).stderr
    assert "only to feeds" in castsearch("add", tmp_path / "talk.vtt", "--latest", 3, status=2).stderr
    with pytest.raises(BadInput, match="another show's id"):
        facade.add(feed, show=1)
    assert facade.shows() == []
    castsearch("add", feed, tmp_path / "talk.vtt", "--latest", 3, "--show", " ")
    assert "Tide Tables" in [show.title for show in facade.shows()]
