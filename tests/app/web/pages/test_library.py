import pytest

from castsearch.jobs.background import Background
from castsearch.jobs.progress import Progress
from tests.conftest import OWNER
from tests.podcasts import item, opml, rss, transcript_link, vtt
from tests.reading import notices, problem, read, sign_in, submit, texts


@pytest.fixture
def library(client):
    return sign_in(client)


@pytest.fixture
def started(monkeypatch):
    """The commands that the pages ask for, which would otherwise each take a process."""
    commands = []
    monkeypatch.setattr(Background, "request", lambda _, *command: commands.append(command))
    return commands


def found(client, word):
    return [hit["episode"]["show"]["title"] for hit in client.get(f"/api/v1/search?q={word}").json()["hits"]]


def feed_saying(server, words):
    return server.serve("/feed", rss(item(1, transcript_link(server.serve("/1.vtt", vtt(words))))))


def test_a_feed_is_added_searched_unfollowed_and_removed(library, server):
    assert notices(submit(library, "/library", "/feeds", url=feed_saying(server, "A walrus.")))[0] == "Added 1 episode."
    assert notices(library.get("/library")) == []
    assert found(library, "walrus") == ["Tide Tables"]
    submit(library, "/shows/1", "/unfollow")
    assert library.get("/api/v1/feeds").json()["items"] == []
    assert notices(submit(library, "/shows/1", "/remove")) == ["“Tide Tables” is removed."]
    assert found(library, "walrus") == []


def test_a_feed_that_cannot_be_added_says_why(library, server):
    assert "404" in problem(submit(library, "/library", "/feeds", url=server.url("/gone")), 422)
    assert "language code" in problem(submit(library, "/library", "/feeds", url=server.url("/"), language="12"), 422)


def test_transcripts_and_an_opml_list_are_uploaded_together_and_a_bad_file_stops_nothing(library, server):
    files = {"a.vtt": vtt("A narwhal."), "empty.srt": "", "feeds.opml": opml(feed_saying(server, "A walrus."))}
    sent = submit(library, "/library", "/files", [("files", each) for each in files.items()], show="Tapes")
    assert notices(sent)[:2] == ["Added 2 episodes.", "empty.srt: it is empty"]
    assert "feeds.opml: each feed in a list is a show of its own, not the one you chose." in notices(sent)
    assert found(library, "narwhal") + found(library, "walrus") == ["Tapes", "Tide Tables"]


def test_more_failures_than_a_cookie_holds_are_counted(library):
    files = [("files", (f"{'é' * 80} {n}.vtt", "")) for n in range(60)] + [("files", ("a.vtt", vtt("Fine.")))]
    sent = submit(library, "/library", "/files", files)
    assert len(sent.history[0].headers["set-cookie"]) < 4096
    shown = notices(sent)
    assert shown[-1] == f"And {62 - len(shown) + 1} more."


def test_a_failure_is_listed_with_its_reason_and_can_be_retried(library, server, started):
    submit(library, "/library", "/feeds", url=server.serve("/feed", rss(item(1, transcript_link(server.url("/no"))))))
    listed = texts(read(library.get("/library")), "//*[@aria-labelledby='problems']//li")[0]
    assert "Episode 1" in listed and "404" in listed and "1 attempt" in listed
    assert notices(submit(library, "/library", "/retry")) == ["Trying 1 item again."]
    assert library.get("/api/v1/status").json()["problems"][0]["retry_at"] is None
    assert started == [("sync",)]


def test_retraining_passes_on_what_was_chosen(library, started):
    assert "topics" in problem(submit(library, "/library", "/train", topics="1"), 422)
    submit(library, "/library", "/train", topics="40", model="lda")
    assert started == [("train", "--model", "lda", "--seed", "0", "--topics", "40")]


def test_progress_is_shown_while_something_runs(library, archive):
    with Progress(data_dir=archive.settings.data_dir).task("Transcribing", 90, "minutes"):
        page = read(library.get("/library"))
    assert texts(page, "//*[@id='activity']/div/*[not(self::progress)]") == ["Transcribing", "0 of 90 minutes"]
    assert not read(library.get("/library")).xpath("//progress")


def test_a_feed_is_followed_again_and_its_backlog_taken_by_buttons(owner, server, monkeypatch):
    monkeypatch.setattr(Background, "request", lambda *_: None)
    feed = server.serve("/feed", rss(item(1), item(2)))
    owner.post("/api/v1/feeds", json={"url": feed, "latest": 0}, headers=OWNER).raise_for_status()
    submit(owner, "/shows/3", "/unfollow")
    library = read(owner.get("/library"))
    assert "castsearch " not in library.text_content() and library.xpath("//input[@name='topics']/@value") == ["4"]

    assert notices(submit(owner, "/library", "/follow")) == ["“Tide Tables” is followed again."]
    assert len(owner.get("/api/v1/feeds").json()["items"]) == 1
    submit(owner, "/library", "/backlog")
    assert [each["state"] for each in owner.get("/api/v1/status").json()["not_searchable"]] == ["queued"]
