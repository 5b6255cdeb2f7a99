import pytest

from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.crawl import Crawler
from castsearch_ingest.feeds.opml import read_opml
from castsearch_ingest.feeds.reader import read_feed
from castsearch_ingest.feeds.secrets import feed_secrets
from castsearch_ingest.http.addresses import Access
from castsearch_ingest.http.fetcher import Fetcher


def only_item(body):
    feed = f"<rss><channel><language>en-GB</language><item><title>Fog</title>{body}</item></channel></rss>"
    (item,) = read_feed(feed.encode(), "https://fog.example/").items
    return item


def found_at(url):
    with Fetcher() as fetcher:
        return Crawler(fetcher, Access(url)).find(url, fetcher.get(url, Access(url)))


@pytest.mark.parametrize("tag", ["<br>", "<p>", "<li>"])
def test_hundreds_of_unclosed_tags_in_a_description_are_not_depth(tag):
    item = only_item(f"<description>{f'{tag}row' * 400}</description><enclosure url='a.mp3'/>")
    assert (item.description.split(), item.audio_url) == (["row"] * 400, "https://fog.example/a.mp3")


@pytest.mark.parametrize(
    ("marks", "chosen"),
    [('rel="Outtakes"', "own.mp4"), ('lang="es"', "own.mp4"), ('lang="en" rel="default"', "b.mp3"), ("", "b.mp3")],
)
def test_an_alternate_enclosure_wins_only_if_it_is_the_same_content(marks, chosen):
    other = f'<podcast:alternateEnclosure {marks}><podcast:source uri="b.mp3"/></podcast:alternateEnclosure>'
    assert only_item(f'<enclosure url="own.mp4" type="video/mp4"/>{other}').audio_url.endswith(chosen)


def test_a_youtube_channels_feed_is_public_and_a_playlists_may_not_be():
    feeds = "https://www.youtube.com/feeds/videos.xml"
    assert not feed_secrets(f"{feeds}?channel_id=UCx7Kq2mZp9Lw4Rt8Vb3Nc1A") | feed_secrets(f"{feeds}?user=fogcast")
    assert feed_secrets(f"{feeds}?playlist_id=PLx7Kq2mZp9Lw4Rt8Vb3Nc1Ax7Kq2mZp9L")
    assert feed_secrets(f"{feeds}?user=fogcast&token=abc")


def test_commented_outlines_are_left_out_and_included_lists_are_kept():
    outlines = read_opml(
        b'<opml><body><outline isComment="true" xmlUrl="http://a.example/"><outline xmlUrl="http://b.example/"/></outline>'
        b'<outline isComment="false" xmlUrl="http://c.example/"/><outline type="include" url="http://d.example/"/>'
        b"</body></opml>"
    )
    assert [outline.url for outline in outlines] == ["http://c.example/", "http://d.example/"]


def test_an_included_list_is_reported_for_what_it_is(server):
    with pytest.raises(BadInput, match="another list of feeds"):
        found_at(server.serve("/more", "<opml><body/></opml>"))


def test_a_feed_is_read_in_the_charset_that_its_server_states(server):
    feed = "<rss><channel><title>Łoś</title></channel></rss>".encode("iso-8859-2")
    assert found_at(server.serve("/feed", feed, "text/xml; charset=ISO-8859-2")).feed.title == "Łoś"
