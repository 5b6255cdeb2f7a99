"""Look at every feed for what is new."""

from datetime import timedelta
from functools import partial

from castsearch.archive import Archive
from castsearch.jobs import retry
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.sources.feeds.evidence import fingerprint_removed, with_evidence
from castsearch.sources.feeds.linked_files import FeedRun, feed_run, fetch_due_files
from castsearch.sources.feeds.save import OLDER_PAGES, FeedPages, known_items, mark_read, store_pages
from castsearch.sources.feeds.subscribe import stop_following
from castsearch.store import problems
from castsearch.store.database import Connection
from castsearch.store.sources import feed_items, feeds
from castsearch.store.sources.feeds import StoredFeed
from castsearch.store.tables import now
from castsearch_ingest.errors import CastsearchError
from castsearch_ingest.feeds.crawl import BackCatalogue, Crawler, Front
from castsearch_ingest.http.addresses import Access
from castsearch_ingest.http.responses import Fetched, Validators
from castsearch_ingest.http.schedule import run_by_host

LOCK = "feeds"
# Some servers answer 304 for ever, whatever has changed.
TRUST_VALIDATORS_FOR = timedelta(days=1)


def refresh_feeds(archive: Archive, progress: Progress) -> Report:
    """Refresh the feeds that are due. It has its own lock, so it goes on while another sync works through audio."""
    with archive.database.lock(LOCK) as held:
        if not held:
            return Report(notes=["Another process is refreshing the feeds."])
        with archive.database.read() as connection:
            subscribed = feeds.subscribed(connection)
        if not subscribed:
            return Report()
        with feed_run(archive, progress) as run:
            fingerprint_removed(run)
            report = _visit_all(run, [feed for feed in subscribed if not retry.is_waiting(feed.retry_at)])
            report.absorb(fetch_due_files(run))
        return report


def _visit_all(run: FeedRun, due: list[StoredFeed]) -> Report:
    report, unchanged = Report(), []
    with run.progress.task("Refreshing feeds", len(due), "feeds") as advance:
        for feed, outcome in run_by_host(partial(_visit, run), due, lambda feed: feed.url):
            if isinstance(outcome, Fetched):
                unchanged.append((feed, None if outcome.unchanged else outcome.validators))
            else:
                with run.archive.database.write() as connection:
                    report.absorb(_store(connection, feed.show_id, outcome))
            advance(1)
    with run.archive.database.write() as connection:
        _store_unchanged(connection, unchanged)
    return report


def _visit(run: FeedRun, feed: StoredFeed) -> FeedPages | Fetched:
    read = _read(run, feed)
    return with_evidence(run, feed.show_id, Access(feed.typed_url), read) if isinstance(read, FeedPages) else read


def _read(run: FeedRun, feed: StoredFeed) -> FeedPages | Fetched:
    crawler = Crawler(run.fetcher, Access(feed.typed_url))
    is_recent = feed.fetched is not None and now() - feed.fetched < TRUST_VALIDATORS_FOR
    validators = Validators(feed.etag, feed.last_modified) if is_recent else Validators()
    answer = crawler.read_if_changed(feed.url, validators, feed.digest)
    front = answer if isinstance(answer, Front) else None
    pages = (*(front.feed.older_pages if front else ()), *feed.unread_pages)
    if pages:
        with run.archive.database.read() as connection:
            waiting = not retry.LINKS.is_due(problems.get(connection, OLDER_PAGES, str(feed.show_id)))
            known = [] if waiting else known_items(feed_items.of_show(connection, feed.show_id))
        if not waiting:
            return FeedPages(front, crawler.read_older(pages, known))
    if isinstance(answer, Fetched):
        return answer
    return FeedPages(front, BackCatalogue(unread_pages=tuple(dict.fromkeys(pages))), walked=not pages)


def _store(connection: Connection, show_id: int, outcome: FeedPages | CastsearchError) -> Report:
    feed = feeds.get(connection, show_id)
    if feed is None or feed.removed:  # While it was being fetched.
        return Report()
    if isinstance(outcome, FeedPages):
        moved = outcome.front is not None and outcome.front.url != feed.url
        twin = feeds.at(connection, [outcome.front.url]) if outcome.front and moved else None
        if twin and twin.show_id != show_id and twin.followed and not twin.removed:
            stop_following(connection, show_id)
            return Report(notes=[f"{feed.title}: no longer followed, as it has moved to the feed of {twin.title}"])
        return store_pages(connection, show_id, outcome)
    retry.FEEDS.record(connection, feeds.STAGE, outcome, feed.title, show_id)
    return Report(failures=[f"{feed.title}: {outcome}"])


def _store_unchanged(connection: Connection, unchanged: list[tuple[StoredFeed, Validators | None]]) -> None:
    feeds.update(connection, [feed.show_id for feed, _ in unchanged], checked=now())
    for feed, new_validators in unchanged:
        if new_validators:
            mark_read(connection, feed.show_id, new_validators, feed.digest)
        if feed.problem:
            problems.clear(connection, feeds.STAGE, str(feed.show_id))
