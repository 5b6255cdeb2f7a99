"""Subscribe to feeds by address or from an OPML list, and list, export or stop following them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from castsearch.archive import Archive
from castsearch.jobs import retry
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions, Report
from castsearch.sources.feeds.backlog import choose_latest, queue_chosen
from castsearch.sources.feeds.evidence import with_evidence
from castsearch.sources.feeds.linked_files import FeedRun, feed_run, fetch_files_of
from castsearch.sources.feeds.save import OLDER_PAGES, FeedPages, known_items, secrets_of, store_pages
from castsearch.store import problems, shows
from castsearch.store.database import Connection
from castsearch.store.sources import feed_files, feed_items, feeds, imports
from castsearch.store.sources.feeds import StoredFeed
from castsearch_ingest.errors import BadInput, CastsearchError, NotFound
from castsearch_ingest.feeds.crawl import MAX_ITEMS, Crawler, Front
from castsearch_ingest.feeds.identity import Sighting, sighting
from castsearch_ingest.feeds.links import typed_address
from castsearch_ingest.feeds.opml import Outline, is_opml, read_opml, write_opml
from castsearch_ingest.feeds.secrets import feed_secrets, host_of, redact
from castsearch_ingest.http.addresses import Access, parse_url
from castsearch_ingest.http.schedule import run_by_host


@dataclass
class Subscribed(Report):
    show_ids: list[int] = field(default_factory=list)


@dataclass(frozen=True, repr=False)
class Address:
    url: str
    typed_url: str
    listed_as: str | None = None  # Its title in an OPML list, which may be empty; None when it came from no list.

    def name(self, *, private: bool) -> str:
        """For messages."""
        shown = host_of(self.url) if private else redact(self.url)
        return f"{self.listed_as} ({shown})" if self.listed_as else shown


@dataclass(frozen=True)
class Subscription:
    id: int  # Its show's.
    title: str
    url: str  # With no secrets, so perhaps only its host.
    private: bool
    checked: datetime | None
    problem: str | None
    retry_at: datetime | None


def subscribe(archive: Archive, url: str, options: AddOptions, progress: Progress) -> Subscribed:
    """Subscribe to a feed, a show's web page or an OPML list, and store the transcripts that it links to."""
    if options.show_id:
        raise BadInput("A feed is a show of its own, so `show` must be a title for it and not another show's id.")
    url = typed_address(url)
    return _subscribe_all(archive, [Address(url, typed_url=url)], options, progress, redact(url))


def import_opml(archive: Archive, data: bytes, name: str, options: AddOptions, progress: Progress) -> Subscribed:
    """Subscribe to the feeds of the owner's own list, each trusted as if they had typed it."""
    try:
        _refuse_a_show(options)
        outlines = read_opml(data)
    except BadInput as error:
        return Subscribed(failures=[f"{name}: {error}"])
    listed = [Address(outline.url, typed_url=outline.url, listed_as=outline.title) for outline in outlines]
    return _subscribe_all(archive, listed, options, progress, name)


def _refuse_a_show(options: AddOptions) -> None:
    if options.show or options.show_id:
        raise BadInput("each feed in a list becomes a show of its own, so add the list without naming a show")


def _subscribe_all(
    archive: Archive, addresses: Sequence[Address], options: AddOptions, progress: Progress, name: str
) -> Subscribed:
    report, is_list = Subscribed(), False
    with feed_run(archive, progress) as run:
        while addresses:  # Twice, when an address turns out to be a list.
            is_list = addresses[0].listed_as is not None
            addresses = _subscribe_each(run, addresses, options, report)
        files = fetch_files_of(run, report.show_ids)
    report.absorb(files)
    report.unchanged = max(report.unchanged - files.updated, 0)
    if is_list:
        with archive.database.write() as connection:
            imports.record(connection, name, len(report.show_ids), report.added, report.notes, report.failures)
    return report


def _subscribe_each(
    run: FeedRun, addresses: Sequence[Address], options: AddOptions, report: Subscribed
) -> list[Address]:
    listed: list[Address] = []
    with run.progress.task("Reading feeds", len(addresses), "feeds") as advance:
        for address, outcome in run_by_host(partial(_visit, run, options), addresses, lambda address: address.url):
            if isinstance(outcome, list):
                listed += outcome
            else:
                with run.archive.database.write() as connection:
                    _store(connection, address, outcome, options, report)
            advance(1)
    return listed


def _visit(run: FeedRun, options: AddOptions, address: Address) -> FeedPages | list[Address]:
    crawler = Crawler(run.fetcher, Access(address.typed_url))
    fetched = run.fetcher.get(address.url, crawler.access)
    if address.listed_as is None and is_opml(fetched.body):
        _refuse_a_show(options)
        # A list on the web is a stranger's text: its addresses get no more trust than a feed's links do.
        return [
            Address(outline.url, address.typed_url, outline.title)
            for outline in read_opml(fetched.body, fetched.charset)
        ]
    front = crawler.find(address.url, fetched)
    pages = FeedPages(front, crawler.read_older(front.feed.older_pages, map(sighting, front.feed.items)))
    with run.archive.database.read() as connection:
        existing = existing_feed(connection, address, front, options)
    return with_evidence(run, existing.show_id, crawler.access, pages) if existing else pages


def _store(
    connection: Connection,
    address: Address,
    outcome: FeedPages | CastsearchError,
    options: AddOptions,
    report: Subscribed,
) -> None:
    is_listed = address.listed_as is not None
    front = outcome.front if isinstance(outcome, FeedPages) else None
    existing = existing_feed(connection, address, front, options)
    if is_listed and existing and existing.removed:
        report.notes.append(f"{existing.title}: left out, as you removed it; add its own address to bring it back")
        return
    if isinstance(outcome, FeedPages):
        show_id = open_subscription(connection, address, front, existing, options)
        report.absorb(store_pages(connection, show_id, outcome, just_added=True))
        report.show_ids.append(show_id)
        return
    name = address.name(private=bool(options.private))
    if is_listed and _is_an_address(address.url):  # No show drops out of an import of forty unseen.
        show_id = open_subscription(connection, address, None, existing, options)
        retry.FEEDS.record(connection, feeds.STAGE, outcome, name, show_id)
        report.show_ids.append(show_id)
        report.failures.append(f"{name}: {outcome}; it is subscribed, and sync will try it again")
    else:
        report.failures.append(f"{name}: {outcome}")


def _is_an_address(url: str) -> bool:
    try:
        parse_url(url)
    except BadInput:
        return False
    return True


def existing_feed(
    connection: Connection, address: Address, front: Front | None, options: AddOptions
) -> StoredFeed | None:
    found = feeds.at(connection, {address.url, front.url if front else address.url})
    return _same_feed_elsewhere(connection, address, front, options) if front and not found else found


def _same_feed_elsewhere(
    connection: Connection, address: Address, front: Front, options: AddOptions
) -> StoredFeed | None:
    """Find a feed that moved unannounced or got a new token: it has the same title and most of the same items.

    A members' edition repeats the open one's episodes too, but the two are different shows.
    """
    is_secret = bool(secrets_of(address.typed_url, address.url, front.url))
    is_closed = bool(options.private) or (front.feed.blocked and options.private is None)
    listed = {_lasting(sighting(item), is_secret) for item in front.feed.items if item.has_speech}
    for feed in feeds.titled(connection, front.feed.title):
        if bool(secrets_of(feed.typed_url, feed.first_url, feed.url)) != is_secret or (is_closed and not feed.private):
            continue
        known = {_lasting(one, is_secret) for one in known_items(feed_items.of_show(connection, feed.show_id))}
        may_be_open_edition = feed.private and not (is_secret or is_closed) and _is_answering(connection, feed)
        is_open_edition = may_be_open_edition and (options.private is False or _lacks_some(listed, known))
        if len(listed & known) * 2 > min(len(listed), len(known)) and not is_open_edition:
            return feed
    return None


def _is_answering(connection: Connection, feed: StoredFeed) -> bool:
    return feed.followed and not feed.removed and problems.get(connection, feeds.STAGE, str(feed.show_id)) is None


def _lacks_some(listed: set[Sighting], known: set[Sighting]) -> bool:
    """Whether it leaves out episodes of the time that it covers, which a feed that has only moved does not."""
    oldest = min((one.published for one in listed if one.published), default=None)
    return any(not (oldest and one.published) or one.published >= oldest for one in known - listed)


def _lasting(one: Sighting, is_secret: bool) -> Sighting:
    """A secret feed may have its token in the folders of every link."""
    return one._replace(audio_key=one.file) if is_secret else one


def open_subscription(
    connection: Connection, address: Address, front: Front | None, existing: StoredFeed | None, options: AddOptions
) -> int:
    """Create or renew a subscription, with the owner's options as edits that no feed overrides. Returns its show."""
    latest = None if options.latest is None or options.latest > MAX_ITEMS else options.latest
    addresses = {"first_url": address.url, "typed_url": address.typed_url, "latest": latest}
    if existing is None:
        is_secret = bool(secrets_of(address.typed_url, address.url, address.url))
        show_id = shows.create(connection, title=address.listed_as or host_of(address.url), private=is_secret)
        feeds.create(connection, show_id, url=address.url, **addresses)
    else:
        show_id = existing.show_id
        feeds.update(connection, [show_id], followed=True, **addresses)
        if shows.update(connection, show_id, removed=False):
            feed_files.forget_what_was_read(connection, show_id)
    given = {"title": options.show, "language": options.language, "private": options.private}
    shows.update(
        connection, show_id, by_owner=True, **{name: value for name, value in given.items() if value is not None}
    )
    return show_id


def list_subscriptions(archive: Archive) -> list[Subscription]:
    with archive.database.read() as connection:
        return [
            Subscription(
                feed.show_id,
                feed.title,
                f"{host_of(feed.url)}/…" if feed.closed else redact(feed.url),
                feed.private,
                feed.checked,
                feed.problem,
                feed.retry_at,
            )
            for feed in feeds.subscribed(connection)
        ]


def export_opml(archive: Archive, *, with_secrets: bool) -> tuple[bytes, int]:
    """Return the list, and how many secret feeds were left out of it. OPML cannot say that a feed is private."""
    with archive.database.read() as connection:
        subscribed = feeds.subscribed(connection)
    outlines = [
        Outline(feed.title, str(Access(feed.typed_url).with_credentials(parse_url(feed.url)))) for feed in subscribed
    ]
    kept = [
        outline
        for outline, feed in zip(outlines, subscribed, strict=True)
        if with_secrets or not (feed.private or feed_secrets(outline.url))
    ]
    return write_opml(kept), len(outlines) - len(kept)


def unsubscribe(archive: Archive, show_id: int) -> str:
    """Stop following a feed, and return its show's title. Its episodes stay."""
    with archive.database.write() as connection:
        feed = feeds.get(connection, show_id)
        if feed is None or feed.removed or not feed.followed:
            raise NotFound(f"No feed with the id {show_id} is followed.")
        stop_following(connection, show_id)
    return feed.title


def resubscribe(archive: Archive, show_id: int, *, whole_backlog: bool) -> str:
    """Follow a show's feed again at its last address, and return the show's title."""
    with archive.database.write() as connection:
        feed = feeds.get(connection, show_id)
        if feed is None or feed.removed:
            raise NotFound(f"Show {show_id} has no feed.")
        feeds.update(connection, [show_id], followed=True, latest=None if whole_backlog else feed.latest)
        if whole_backlog:
            choose_latest(connection, replace(feed, latest=None))
            queue_chosen(connection, show_id)
    return feed.title


def stop_following(connection: Connection, show_id: int) -> None:
    feeds.update(connection, [show_id], followed=False)
    for stage in (feeds.STAGE, OLDER_PAGES):
        problems.clear(connection, stage, str(show_id))
