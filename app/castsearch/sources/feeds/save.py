"""Store what one visit to a feed brought: its show, its episodes, their links, and its validators last of all."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import orjson

from castsearch.identity.fingerprints import Fingerprint
from castsearch.identity.items import ItemPlan, plan_items, unsure
from castsearch.identity.plan import Doubt
from castsearch.identity.screen import hold, words_of
from castsearch.jobs import retry
from castsearch.jobs.report import Report
from castsearch.sources.details import columns_of
from castsearch.sources.feeds.backlog import choose_latest, queue_chosen
from castsearch.store import episodes, problems, shows
from castsearch.store.database import Connection
from castsearch.store.sources import feed_files, feed_items, feeds, holds
from castsearch.store.sources.feed_files import CHAPTERS, TRANSCRIPT, FeedFile
from castsearch.store.sources.feed_items import StoredItem
from castsearch.store.sources.feeds import StoredFeed
from castsearch.store.sources.holds import Cause
from castsearch.store.tables import now
from castsearch.text.languages import language_code
from castsearch_ingest.details.record import Details
from castsearch_ingest.details.videos import video_page
from castsearch_ingest.feeds.concealment import Concealer
from castsearch_ingest.feeds.crawl import BackCatalogue, Front
from castsearch_ingest.feeds.identity import Sighting, distinct, link_key, sighting
from castsearch_ingest.feeds.links import file_name
from castsearch_ingest.feeds.secrets import declared_secrets, feed_secrets
from castsearch_ingest.feeds.values import Feed, Item
from castsearch_ingest.http.responses import Validators

OLDER_PAGES = "back catalogue"  # A stage of its own, so that a bad page never delays the feed.
Links = list[dict[str, Any]]


@dataclass(frozen=True)
class FeedPages:
    front: Front | None  # None when only older pages were read.
    older: BackCatalogue = field(default_factory=BackCatalogue)
    walked: bool = True  # False when the older pages were left alone, to wait out a failure.
    words: Mapping[Sighting, Fingerprint] = field(default_factory=dict)  # Of the items that may be other episodes.

    @property
    def items(self) -> tuple[Item, ...]:
        return (self.front.feed.items if self.front else ()) + self.older.items


def secrets_of(typed_url: str, first_url: str, url: str) -> frozenset[str]:
    """Find the secrets in a feed's addresses. A long id that an open address redirects to is none."""
    return frozenset(feed_secrets(typed_url) | feed_secrets(first_url) | declared_secrets(url))


def store_pages(connection: Connection, show_id: int, pages: FeedPages, *, just_added: bool = False) -> Report:
    """Store a feed's pages in the caller's transaction, so that it is never marked as read without its items."""
    report, front = Report(), pages.front
    before = _subscription(connection, show_id)
    if front:
        report.notes += _store_show(connection, before, front)
    feeds.update(connection, [show_id], unread_pages=list(pages.older.unread_pages))
    feed = _subscription(connection, show_id)
    if front:
        report.added = store_items(connection, feed, front.left_behind, {}).added
    stored = store_items(connection, feed, pages.items, pages.words)
    stored.unchanged = max(stored.unchanged - report.added, 0)
    report.absorb(stored)
    if (just_added or feed.fetched is None) and (left_out := choose_latest(connection, feed)):
        report.notes.append(left_out)
    if just_added and front:
        report.notes += _remarks(front, report)
    queue_chosen(connection, show_id)
    report.failures += _note_older_pages(connection, feed, pages)
    if front:
        mark_read(connection, show_id, front.validators, front.digest)
        problems.clear(connection, feeds.STAGE, str(show_id))
    report.notes, report.failures = (
        [f"{feed.title}: {line}" for line in lines] for lines in (report.notes, report.failures)
    )
    return report


def mark_read(connection: Connection, show_id: int, validators: Validators, digest: str | None) -> None:
    feeds.update(connection, [show_id], **asdict(validators), digest=digest, checked=now(), fetched=now())


def _subscription(connection: Connection, show_id: int) -> StoredFeed:
    feed = feeds.get(connection, show_id)
    assert feed is not None
    return feed


def _store_show(connection: Connection, feed: StoredFeed, front: Front) -> list[str]:
    """Update the show, and return notes. It turns private by itself, but only the owner makes it public again."""
    secrets = secrets_of(feed.typed_url, feed.first_url, front.url)
    closed = feed.closed or feed.private or front.feed.blocked or bool(secrets)
    feeds.update(connection, [feed.show_id], url=front.url, closed=closed)
    shows.update(connection, feed.show_id, **_show_fields(Concealer(secrets, closed).clean(front.feed)))
    if not (secrets or front.feed.blocked):
        return []
    turned_private = shows.update(connection, feed.show_id, private=True)
    if turned_private or (feed.fetched is None and "private" not in feed.edited):
        why = "its address holds credentials or what looks like a token" if secrets else "its feed asks to be blocked"
        return [f"private, because {why}. Only the token shows it; add it with --public to show it to everyone"]
    return []


def _show_fields(feed: Feed) -> dict[str, Any]:
    stated = {"title": feed.title, "language": language_code(feed.language)}
    described = {"description": feed.description or None, "link": feed.link, "artwork_url": feed.artwork_url}
    return described | {name: value for name, value in stated.items() if value}


def _remarks(front: Front, stored: Report) -> Iterator[str]:
    if not (stored.added or stored.updated or stored.unchanged):
        yield "it lists no episodes with audio or a transcript; sync will take any that appear"
    if front.failed_move:
        yield f"it names a new address, which will be taken once it can be read: {front.failed_move}"


def _note_older_pages(connection: Connection, feed: StoredFeed, pages: FeedPages) -> list[str]:
    if error := pages.older.error:
        retry.LINKS.record(connection, OLDER_PAGES, error, feed.title, feed.show_id)
        return [f"its older pages could not all be read: {error}"]
    if pages.walked:
        problems.clear(connection, OLDER_PAGES, str(feed.show_id))
    return []


def known_items(rows: Sequence[StoredItem]) -> list[Sighting]:
    return [Sighting(row.guid, row.title, row.published, row.audio_key, row.estimated_duration) for row in rows]


def speech_among(listed: Sequence[Item]) -> list[Item]:
    """Return the items that are episodes. The oldest is first, as its id should be."""
    return distinct(item for item in listed if item.has_speech)[::-1]


def store_items(
    connection: Connection, feed: StoredFeed, listed: Sequence[Item], words: Mapping[Sighting, Fingerprint]
) -> Report:
    items = speech_among(listed)
    if not items:
        return Report()
    concealer = Concealer(secrets_of(feed.typed_url, feed.first_url, feed.url), feed.closed)
    rows = feed_items.of_show(connection, feed.show_id)
    planned = _plan(connection, items, rows, words)
    matches = planned.matches
    new = [item for at, item in enumerate(items) if at not in matches]
    known = [(rows[found], items[at]) for at, found in matches.items() if not rows[found].removed]
    changed = [(row, item) for row, item in known if row.digest != _digest(concealer, item)]

    ids = feed_items.create_episodes(connection, feed.show_id, [_episode(feed, concealer, item) for item in new])
    updated = sum(_update_episode(connection, row, item, _episode(feed, concealer, item)) for row, item in changed)
    written = [(episode_id, item, _follows_backlog(feed, item)) for episode_id, item in zip(ids, new, strict=True)]
    written += [(row.episode_id, item, row.chosen) for row, item in changed]
    feed_items.save(connection, [_item_row(feed, concealer, *entry) for entry in written])
    relinked = {row.episode_id: item.audio_url for row, item in known if item.audio_url not in (None, row.audio_url)}
    feed_items.set_audio_urls(connection, relinked)
    everything = dict(zip(ids, new, strict=True)) | {row.episode_id: item for row, item in known}
    store_links(connection, feed.show_id, everything, touched={row.episode_id for row, _ in changed})
    unlisted = set(range(len(rows))) - set(matches.values())
    _unlink_superseded(connection, feed.show_id, [rows[at] for at in unlisted], new)
    id_at = dict(zip((at for at in range(len(items)) if at not in matches), ids, strict=True))
    id_at |= {at: rows[found].episode_id for at, found in matches.items()}
    doubts = {
        id_at[at]: [Doubt(Cause.ITEM, rows[old].episode_id) for old in olds] for at, olds in planned.doubts.items()
    }
    held = [episode_id for episode_id in doubts if hold(connection, episode_id, doubts[episode_id])]
    return Report(len(new), updated, len(known) - updated, notes=holds.notes(connection, held))


def _plan(
    connection: Connection, items: Sequence[Item], rows: Sequence[StoredItem], words: Mapping[Sighting, Fingerprint]
) -> ItemPlan:
    listed, known = [sighting(item) for item in items], known_items(rows)
    candidates = {old for olds in unsure(listed, known).values() for old in olds} if words else set()
    stored = words_of(connection, [rows[old].episode_id for old in candidates])
    known_words = {old: stored[rows[old].episode_id] for old in candidates if rows[old].episode_id in stored}
    return plan_items(listed, known, {at: words[one] for at, one in enumerate(listed) if one in words}, known_words)


def _unlink_superseded(
    connection: Connection, show_id: int, unlisted: Sequence[StoredItem], new: Sequence[Item]
) -> None:
    """A link that a new item has taken over no longer leads to the earlier episode's sound, words or chapters."""
    if not (unlisted and new):
        return
    audio = {item.audio_url for item in new} - {None}
    feed_items.set_audio_urls(connection, {row.episode_id: None for row in unlisted if row.audio_url in audio})
    taken = {link_key(link["url"]) for item in new for links in _offered(item).values() for link in links}
    left = {row.episode_id for row in unlisted}
    for (episode_id, kind), file in feed_files.of_show(connection, show_id).items():
        if episode_id in left and any(link_key(link["url"]) in taken for link in file.links):
            feed_files.delete(connection, episode_id, kind)


def _follows_backlog(feed: StoredFeed, item: Item) -> bool:
    """What a feed lists when it is first read is its backlog, from which `--latest` chooses afterwards."""
    if feed.fetched is None:
        return False
    return feed.backlog_until is None or item.published is None or item.published > feed.backlog_until


def _digest(concealer: Concealer, item: Item) -> str:
    """Hash what is stored of an item, leaving out tokens, so that one that rotates changes only the links."""
    lasting = replace(item, audio_url=item.audio_url and link_key(item.audio_url), transcripts=(), chapters_url=None)
    offers = [bool(item.transcripts), bool(item.chapters_url)]
    secrecy = [concealer.closed, sorted(concealer.secrets), concealer.audio_is_secret(item.audio_url)]
    return hashlib.sha256(orjson.dumps([lasting, offers, secrecy])).hexdigest()[:32]


def _episode(feed: StoredFeed, concealer: Concealer, item: Item) -> dict[str, Any]:
    details = Details(
        *(item.title, item.published, item.description, item.persons),
        chapters=item.chapters,
        link=item.link,
        artwork_url=item.artwork_url,
        audio_url=item.audio_url,
        video_url=video_page(concealer.link(item.link) or ""),
    )
    is_blocked = item.blocked and (feed.private or "private" not in feed.edited)  # Unless declared public.
    return columns_of(details, concealer) | {"duration": item.duration, "private": is_blocked}


def _update_episode(connection: Connection, row: StoredItem, item: Item, fields: dict[str, Any]) -> bool:
    """Update an episode from its item, and say whether its title or date changed."""
    # A feed that stops saying one of these does not undo it.
    lasting = {"published", "duration", "private", "publisher_chapters"}
    left_alone = {name for name in lasting if not fields[name]}
    if row.transcript_origin:  # It was measured.
        left_alone.add("duration")
    if item.chapters_url:
        left_alone.add("publisher_chapters")
    if item.audio_url is None:
        left_alone |= {"audio_url", "audio_is_secret"}
    changed = episodes.update(connection, row.episode_id, **{name: fields[name] for name in fields.keys() - left_alone})
    return changed and (row.title, row.published) != (item.title, item.published)


def _item_row(feed: StoredFeed, concealer: Concealer, episode_id: int, item: Item, chosen: bool) -> dict[str, Any]:
    return sighting(item)._asdict() | {
        "episode_id": episode_id,
        "show_id": feed.show_id,
        "digest": _digest(concealer, item),
        "offers_transcript": bool(item.transcripts),
        "chosen": chosen,
    }


def store_links(connection: Connection, show_id: int, items: Mapping[int, Item], touched: Collection[int]) -> None:
    """`items` are by episode id. The publisher has edited the `touched` ones, and so perhaps their files."""
    stored = feed_files.of_show(connection, show_id)
    rows = []
    for episode_id, item in items.items():
        for kind, links in _offered(item).items():
            row = stored.get((episode_id, kind))
            if row and _differ(file_name, row.links, links):
                feed_files.delete(connection, episode_id, kind)
                row = None
            if row is None and links:
                rows.append(FeedFile(episode_id, kind, links, None, None, None, now(), None, None))
            elif row and (row.links != links or episode_id in touched):
                rows.append(_relinked(connection, row, links, episode_id in touched))
    feed_files.save(connection, rows)


def _offered(item: Item) -> dict[str, Links]:
    return {
        TRANSCRIPT: [asdict(link) for link in item.transcripts],
        CHAPTERS: [{"url": item.chapters_url}] if item.chapters_url else [],
    }


def _differ(key: Callable[[str], str], old: Links, new: Links) -> bool:
    return old != new and [key(link["url"]) for link in old] != [key(link["url"]) for link in new]


def _relinked(connection: Connection, row: FeedFile, links: Links, touched: bool) -> FeedFile:
    """Files of the same names are only checked again, a limited number each sync: their links may change every time."""
    new = replace(row, links=links)
    if moved := _differ(link_key, row.links, links):
        new = replace(new, etag=None, last_modified=None)
        if row.in_use is None:
            problems.clear(connection, row.kind, str(row.episode_id))
    if (moved or touched) and row.in_use is not None:
        new = replace(new, recheck_at=min(row.recheck_at or now(), now()))
    return new
