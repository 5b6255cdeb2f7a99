"""A search's Atom feed, as a feed reader's library fetches and reads it."""

import html
import re

import feedparser
import httpx
import pytest

from castsearch.web.app import create_app
from tests.conftest import OWNER
from tests.radio import write_transcript
from tests.servers import served

pytestmark = pytest.mark.only_on("sqlite")

SAID = 'The walrus wrote <script>alert("é")</script> & left for 東京.'


@pytest.fixture
def address(environment, facade, tmp_path):
    write_transcript(tmp_path / "Coast" / "2024-03-09 Noon.json", [(65, 70, "Mara O'Neil", "A walrus slept.")])
    facade.add(tmp_path / "Coast")
    facade.correct_segment(1, SAID)
    facade.edit_episode(1, title="Q&A <live>")
    with served(create_app(environment)) as running:
        yield running


def test_a_feed_library_reads_each_match_with_its_words_speaker_date_and_link(address):
    feed = feedparser.parse(f"{address}/search.atom?q=walrus")

    assert (feed.version, feed.bozo, feed.status) == ("atom10", False, 200)
    assert feed.feed.title == "walrus · Castsearch" and feed.feed.updated_parsed
    (entry,) = feed.entries
    assert (entry.title, entry.title_detail.type) == ("Coast: Q&A <live>, at 1:05", "text/plain")
    assert (entry.author, entry.summary, entry.published_parsed[:3]) == ("Mara O'Neil", SAID, (2024, 3, 9))
    shown = entry.content[0].value
    assert "<script>" not in shown and html.unescape(re.sub("<.*?>", "", shown)) == SAID
    for link in (entry.link, feed.feed.link):
        assert "walrus" in httpx.get(link, trust_env=False, timeout=120).raise_for_status().text


def test_a_reader_that_comes_back_finds_only_the_new_match_to_be_new(address):
    feed = f"{address}/search.atom?q=walrus"
    before = feedparser.parse(feed)
    words = {"content": "Olaf: Another walrus came.", "headers": OWNER, "trust_env": False, "timeout": 120}
    httpx.post(f"{address}/api/v1/uploads?name=Later.txt", **words).raise_for_status()

    after = feedparser.parse(before.feed.id)

    assert [entry.id for entry in after.entries[1:]] == [entry.id for entry in before.entries]
    assert "Another walrus" in after.entries[0].summary and not after.bozo
    empty = feedparser.parse(f"{address}/search.atom?q=narwhal%08")
    assert (empty.version, empty.bozo, empty.entries) == ("atom10", False, [])
