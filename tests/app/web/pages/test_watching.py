"""Links to an episode's video, and the owner's own links and description."""

import pytest

from tests.app.foldering import write
from tests.conftest import OWNER
from tests.podcasts import item, rss, transcript_link, vtt
from tests.reading import link, read, sign_in, submit

VIDEO = "https://www.youtube.com/watch?v=a1B2c3D4e5A"
TALK = "---\nvideo: youtu.be/a1B2c3D4e5A\n---\n[00:00:00] Ada: Go?\n[00:12:03] Bo: Now fog lifts.\n[00:12:20] Ada: Row."


@pytest.fixture
def talk(castsearch, client, tmp_path):
    write(tmp_path, {"talks/fog.md": TALK})
    castsearch("add", tmp_path / "talks")
    client.refresh()
    return tmp_path / "talks/fog.md"


def test_hits_and_paragraphs_link_to_the_video_at_their_time(talk, client, castsearch):
    watch = f"{VIDEO}&t=723s"
    assert client.get("/api/v1/search?q=fog").json()["hits"][0]["watch_url"] == watch
    assert client.get("/api/v1/episodes/1/segments").json()["items"][1]["watch_url"] == watch
    assert watch in castsearch("search", "fog").stdout and watch in client.get("/search.csv?q=fog").text
    for path in ("/search?q=fog", "/episodes/1?t=723"):
        assert link(read(client.get(path)), "Watch at 12:03") == watch


def test_the_owners_description_and_links_outlast_the_file(talk, client, castsearch):
    castsearch("edit", "--episode", 1, "--video-url", "vimeo.com/76979871", "--link", "https://a.example/fog")
    sign_in(client)
    submit(client, "/episodes/1", "/edit", description="Mine.\r\nAll mine.", audio_url="https://a.example/fog.mp3")
    talk.write_text(TALK.replace("---\nAda", "description: Theirs.\naudio: https://b.example/1.mp3\n---\nAda"))
    castsearch("sync")
    client.refresh()
    episode, hit = client.get("/api/v1/episodes/1").json(), client.get("/api/v1/search?q=fog").json()["hits"][0]
    assert (episode["description"], episode["link"]) == ("Mine.\nAll mine.", "https://a.example/fog")
    assert (hit["audio_url"], hit["watch_url"]) == ("https://a.example/fog.mp3", "https://vimeo.com/76979871#t=723s")
    assert client.patch("/api/v1/episodes/1", json={"video_url": None}, headers=OWNER).json()["video_url"] is None
    assert (
        client.patch("/api/v1/shows/1", json={"description": "Rowing."}, headers=OWNER).json()["description"]
        == "Rowing."
    )


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"link": "javascript:alert(1)"}, "must start with http"),
        ({"artwork_url": "https://a.example/a.png?token=hush"}, "password or token"),
        ({"video_url": "https://a.example/fog.mp4"}, "YouTube or Vimeo"),
        ({"audio_url": VIDEO}, "video link"),
    ],
)
def test_a_link_of_the_wrong_kind_is_refused(talk, client, changes, cause):
    assert cause in client.patch("/api/v1/episodes/1", json=changes, headers=OWNER).json()["detail"]


def test_a_feed_gives_its_videos_and_its_charset_and_leaves_the_owners_audio(facade, server):
    words = server.serve("/1.vtt", vtt("Łoś").encode("iso-8859-2"), "text/vtt; charset=iso-8859-2")
    extra = f"<link>{VIDEO}</link>{transcript_link(words)}"
    facade.add(server.serve("/feed", rss(item(1, extra))))
    facade.edit_episode(1, audio_url="https://a.example/mine.mp3")
    server.serve("/feed", rss(item(1, extra, audio="/audio/1.mp3?edition=2")))
    facade.sync()
    (hit,) = facade.search("Łoś", mode="keyword").hits
    assert (hit.audio_url, hit.watch_url.partition("&")[0]) == ("https://a.example/mine.mp3", VIDEO)
