import contextlib
from datetime import datetime, timedelta

import pytest

from castsearch.store import tables
from tests.podcasts import item, rss, transcript_link, vtt


@pytest.fixture
def a_year_ahead(monkeypatch):
    class Ahead(datetime):
        @classmethod
        def now(cls, zone=None):
            return datetime.now(zone) + timedelta(days=365)

    @contextlib.contextmanager
    def clock():
        with monkeypatch.context() as patched:
            patched.setattr(tables, "datetime", Ahead)
            yield

    return clock


def test_a_feed_that_failed_while_the_clock_was_ahead_is_tried_at_once(facade, server, a_year_ahead):
    facade.add(server.serve("/feed", rss(item(1))))
    server.serve("/feed", "", status=500)
    with a_year_ahead():
        assert facade.sync().failures
    server.serve("/feed", rss(item(1), item(2)))

    assert facade.sync().added == 1


def test_a_transcript_that_was_read_while_the_clock_was_ahead_is_checked_again(
    facade, server, a_year_ahead, monkeypatch
):
    monkeypatch.setattr("castsearch.sources.feeds.linked_files.NEW_RECHECKS_PER_SYNC", 0)
    link = transcript_link(server.serve("/1.vtt", vtt("High water at noon.")))
    with a_year_ahead():
        facade.add(server.serve("/feed", rss(item(1, link))))
    server.serve("/1.vtt", vtt("High water at one."))
    facade.sync()

    assert [segment.text for segment in facade.segments(1)] == ["High water at one."]
