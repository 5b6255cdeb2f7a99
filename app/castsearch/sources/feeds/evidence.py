"""Read the transcripts that tell a changed item from a new one, before the feed is stored."""

from collections.abc import Sequence
from dataclasses import replace

from castsearch.identity.fingerprints import Fingerprint, of_words
from castsearch.identity.items import unsure
from castsearch.identity.screen import keep
from castsearch.jobs import retry
from castsearch.sources.feeds.linked_files import MAX_LINKS, TRANSCRIPT_LIMITS, FeedRun
from castsearch.sources.feeds.save import FeedPages, known_items, speech_among
from castsearch.store.sources import feed_files, feed_items
from castsearch_ingest.errors import CastsearchError
from castsearch_ingest.feeds.identity import sighting
from castsearch_ingest.feeds.linked_files import read_linked_transcript
from castsearch_ingest.feeds.values import TranscriptLink
from castsearch_ingest.http.addresses import Access
from castsearch_ingest.http.responses import Validators
from castsearch_ingest.http.schedule import run_by_host
from castsearch_ingest.segments import cut_into_segments

_MOST_READ = 50  # For one feed in one sync. Beyond them, an item's description decides.


def with_evidence(run: FeedRun, show_id: int, access: Access, pages: FeedPages) -> FeedPages:
    with run.archive.database.read() as connection:
        known = known_items(feed_items.of_show(connection, show_id))
    items = speech_among(pages.items) if known else []
    newest_first = sorted(unsure([sighting(item) for item in items], known), reverse=True)
    words = {}
    for item in [items[at] for at in newest_first if items[at].transcripts][:_MOST_READ]:
        try:
            words[sighting(item)] = _words_at(run, access, item.transcripts)
        except CastsearchError as error:
            if retry.is_transient(error):
                break
    return replace(pages, words=words)


def fingerprint_removed(run: FeedRun) -> None:
    """Fingerprint the transcripts of episodes that were removed without one, as in an older archive."""
    with run.archive.database.read() as connection:
        unknown = feed_files.of_removed_unknown(connection)

    def read(file: feed_files.LinkedFile) -> Fingerprint:
        return _words_at(run, Access(file.typed_url), [TranscriptLink(**link) for link in file.links])

    for file, outcome in run_by_host(read, unknown, lambda file: file.links[0]["url"]):
        if isinstance(outcome, Fingerprint) or not retry.is_transient(outcome):
            with run.archive.database.write() as connection:
                words = outcome if isinstance(outcome, Fingerprint) else None
                keep(connection, file.episode_id, "words", words, is_new=False)


def _words_at(run: FeedRun, access: Access, links: Sequence[TranscriptLink]) -> Fingerprint:
    errors = []
    for link in links[:MAX_LINKS]:
        try:
            body = run.fetcher.get(link.url, access, Validators(), TRANSCRIPT_LIMITS).body
            return of_words(part.text for part in cut_into_segments(read_linked_transcript(body, link).cues))
        except CastsearchError as error:
            errors.append(error)
    raise errors[0]
