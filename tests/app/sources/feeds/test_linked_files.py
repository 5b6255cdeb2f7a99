from datetime import timedelta

import pytest

from castsearch.jobs.report import Report
from castsearch.sources.feeds.linked_files import use_publisher_transcript
from castsearch.store import problems
from castsearch.store.sources import feed_files
from castsearch.store.tables import now
from castsearch.transcripts.save import store_transcript
from castsearch_ingest.cues import Cue
from castsearch_ingest.http.fetcher import REQUESTS_PER_HOST
from castsearch_ingest.segments import cut_into_segments
from tests.podcasts import item, rss, transcript_link, vtt


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (vtt("An error with a body."), 500),
        ("<html><head><title>Tide Tables</title></head><body><p>Welcome to our site</p></body></html>", 200),
        ("404 Not Found", 200),
        ("The transcript is being processed.", 200),
        ("Error: the link has expired", 200),
        ('{"error": "not found"}', 200),
        ("", 200),
    ],
)
def test_an_error_page_is_passed_over_for_the_next_link(server, follower, body, status):
    links = transcript_link(server.serve("/1.txt", "Never needed."), "text/plain")
    links += transcript_link(server.serve("/1.vtt", vtt("Slack water.")))
    links += transcript_link(server.serve("/1.json", body, status=status), "application/json")
    assert follower.add(server.serve("/feed", rss(item(1, links)))).failures == []
    assert follower.text == ["Slack water."]
    assert [request.path for request in server.requests] == ["/feed", "/1.json", "/1.vtt"]


def test_a_link_to_a_private_address_is_not_followed(server, other_server, follower):
    link = transcript_link(other_server.serve("/1.vtt", vtt("Inside.")))
    (failure,) = follower.add(server.serve("/feed", rss(item(1, link)))).failures
    assert "CASTSEARCH_PRIVATE_HOSTS" in failure
    assert other_server.requests == []


def test_a_transcript_that_appears_and_then_changes_is_picked_up(server, follower):
    follower.add(server.serve("/feed", rss(item(1))))
    server.serve("/feed", rss(item(1, transcript_link("/1.vtt"))))
    assert len(follower.sync().failures) == 1
    for words in ("Slack water.", "High water."):
        server.serve("/1.vtt", vtt(words))
        assert follower.sync() == Report(updated=1)
        assert follower.text == [words]
    assert (follower.episodes[0].wants_transcription, follower.problems) == (False, [])


def test_an_old_transcript_is_checked_only_when_due_and_kept_if_its_link_dies(server, follower):
    def set_times(**times):
        with follower.write() as connection:
            feed_files.update(connection, 1, feed_files.TRANSCRIPT, **times)

    links = transcript_link(server.serve("/1.vtt", vtt("Slack."))) + transcript_link(
        server.serve("/1.txt", "Worse."), ""
    )
    follower.add(server.serve("/feed", rss(item(1, links))))
    set_times(first_seen=now() - timedelta(days=30))
    server.serve("/1.vtt", vtt("High."))
    follower.sync()
    assert follower.text == ["Slack."]
    set_times(recheck_at=now())
    follower.sync()
    assert follower.text == ["High."]
    set_times(recheck_at=now())
    server.serve("/1.vtt", "", status=404)
    assert (follower.sync(), follower.text) == (Report(), ["High."])


def test_a_rotating_token_does_not_fetch_every_transcript_again(server, follower, monkeypatch):
    monkeypatch.setattr("castsearch.sources.feeds.linked_files.NEW_RECHECKS_PER_SYNC", 0)
    server.serve("/1.vtt", vtt("Slack water."))
    for token in "abc":
        url = server.serve(
            "/feed", rss(item(1, transcript_link(f"/1.vtt?token={token}"), audio=f"/1.mp3?token={token}"))
        )
        follower.add(url) if token == "a" else follower.sync()
    assert len(server.requests_for("/1.vtt")) == 1


def test_audio_is_queued_once_the_publishers_transcript_proves_hopeless(server, follower):
    follower.add(server.serve("/feed", rss(item(1, transcript_link("/1.vtt")))))
    follower.sync()
    assert not follower.episodes[0].wants_transcription
    with follower.write() as connection:
        connection.execute(problems.table.update().values(retry_at=now()))
    follower.sync()
    assert follower.episodes[0].wants_transcription


def test_a_host_that_asks_for_a_pause_is_spared_the_rest(server, follower):
    server.serve("/t", "", status=429, headers={"Retry-After": "3600"})
    report = follower.add(server.serve("/feed", rss(*(item(n, transcript_link(f"/t?n={n}")) for n in range(40)))))
    assert ["and 39 more" in failure for failure in report.failures] == [True]
    follower.sync()
    assert len(server.requests_for("/t")) <= REQUESTS_PER_HOST
    assert len(follower.problems) == 40


def test_the_publishers_transcript_replaces_ours_only_on_request(server, follower, archive):
    follower.add(server.serve("/feed", rss(item(1))))
    with follower.write() as connection:
        store_transcript(connection, 1, cut_into_segments([Cue("Black water.", 0, 900)]), "speech")
    server.serve("/feed", rss(item(1, transcript_link(server.serve("/1.vtt", vtt("Slack water."))))))
    follower.sync()
    assert follower.text == ["Black water."]
    use_publisher_transcript(archive, 1)
    assert (follower.text, follower.episodes[0].transcript_origin) == (["Slack water."], "publisher")


@pytest.mark.parametrize(("option", "language"), [(None, "de"), ("fr", None)])
def test_a_transcripts_language_yields_only_to_the_owners(server, follower, option, language):
    link = f'<podcast:transcript url="{server.serve("/1.vtt", vtt("Ebbe."))}" type="text/vtt" language="de-DE"/>'
    follower.add(server.serve("/feed", rss(item(1, link), channel="<language>en</language>")), language=option)
    assert follower.episodes[0].language == language


def test_a_chapters_file_outranks_inline_chapters_and_its_failure_fails_nothing(server, follower):
    both = '<psc:chapters><psc:chapter start="0" title="Inline"/></psc:chapters><podcast:chapters url="/1.json"/>'
    assert follower.add(server.serve("/feed", rss(item(1, both)))).failures == []
    assert follower.episodes[0].publisher_chapters == [{"start": 0, "title": "Inline"}]
    assert [problem.stage for problem in follower.problems] == ["chapters"]
    server.serve("/1.json", '{"chapters": [{"startTime": 2.5, "title": "Linked"}]}')
    follower.sync()
    server.serve("/feed", rss(item(1, both, title="Renamed")))
    follower.sync()
    assert follower.episodes[0].publisher_chapters == [{"start": 2500, "title": "Linked"}]
