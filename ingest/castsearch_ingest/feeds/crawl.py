"""Reading a feed over the network: finding it from a web page, following its moves, and walking its older pages."""

import hashlib
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from castsearch_ingest.errors import BadInput, CastsearchError
from castsearch_ingest.feeds.discovery import feed_links, is_web_page
from castsearch_ingest.feeds.identity import Sighting, sighting
from castsearch_ingest.feeds.opml import is_opml
from castsearch_ingest.feeds.reader import read_feed
from castsearch_ingest.feeds.values import Feed, Item
from castsearch_ingest.http.addresses import Access
from castsearch_ingest.http.fetcher import Fetcher
from castsearch_ingest.http.responses import Fetched, Validators

MAX_PAGES = 500
MAX_ITEMS = 100_000
MAX_MOVES = 5
MAX_ADVERTISED_FEEDS = 5
PAGING_SECONDS = 300  # The pages left after this wait for the next sync.

_NO_FEED_ON_PAGE = (
    "it is a web page that links to no feed. Give the address of the show's RSS or Atom feed, "
    'which its site or your podcast app usually lists as "RSS"'
)


@dataclass(frozen=True, slots=True)
class Front:
    """A feed's first page."""

    url: str  # Where to fetch it from now on.
    feed: Feed
    validators: Validators
    digest: str | None
    left_behind: tuple[Item, ...] = ()  # What it listed at the address it moved from.
    failed_move: str | None = None  # Why the new address that it names was not taken.


@dataclass(frozen=True, slots=True)
class BackCatalogue:
    items: tuple[Item, ...] = ()
    unread_pages: tuple[str, ...] = ()
    error: CastsearchError | None = None


@dataclass(frozen=True, slots=True)
class Crawler:
    fetcher: Fetcher
    access: Access

    def find(self, url: str, fetched: Fetched) -> Front:
        """The feed that came from `url`, or else the one that this web page advertises."""
        try:
            return self._follow_moves(_front(url, fetched))
        except BadInput:
            if not is_web_page(fetched.body):
                raise
        return self._follow_moves(self._advertised(feed_links(fetched.body, fetched.url)[:MAX_ADVERTISED_FEEDS]))

    def read_if_changed(self, url: str, validators: Validators, digest: str | None) -> Front | Fetched:
        """The bare answer when the feed is as it was, whether the server said so or sent the same bytes."""
        fetched = self.fetcher.get(url, self.access, validators)
        if fetched.moved_to and fetched.unchanged:  # A new address is taken only once it has parsed.
            fetched = self.fetcher.get(url, self.access)
        if not fetched.moved_to and (fetched.unchanged or _digest(fetched) == digest):
            return fetched
        return self._follow_moves(_front(url, fetched))

    def read_older(self, starts: Iterable[str], known: Iterable[Sighting]) -> BackCatalogue:
        """RFC 5005 pages, for as long as each brings something new. That also ends a cycle, whatever its URLs."""
        queue, seen, give_up = deque(dict.fromkeys(starts)), set(known), time.monotonic() + PAGING_SECONDS
        visited, items, unread, error = set(queue), list[Item](), list[str](), None
        while queue and time.monotonic() < give_up:
            if len(visited) - len(queue) >= MAX_PAGES or len(items) >= MAX_ITEMS:
                limits = BadInput(f"they go past the limit of {MAX_PAGES} pages or {MAX_ITEMS:,} episodes")
                return BackCatalogue(tuple(items), error=limits)
            url = queue.popleft()
            try:
                page = self._read(url).feed
            except CastsearchError as failure:
                unread, error = [*unread, url], failure
                continue
            items += page.items
            if fresh := set(map(sighting, page.items)) - seen:
                seen |= fresh
                queue += [older for older in page.older_pages if older not in visited]
                visited.update(page.older_pages)
        return BackCatalogue(tuple(items), (*unread, *queue), error)

    def _read(self, url: str) -> Front:
        return _front(url, self.fetcher.get(url, self.access))

    def _advertised(self, links: list[str]) -> Front:
        """The first feed with episodes, since a site may list its blog's feed before its podcast's."""
        without_episodes, errors = [], []
        for link in links:
            try:
                front = self._read(link)
            except CastsearchError as error:
                errors.append(BadInput(f"the feed that this page links to could not be read: {error}"))
                continue
            if any(item.has_speech for item in front.feed.items):
                return front
            without_episodes.append(front)
        if errors or not without_episodes:
            raise errors[0] if errors else BadInput(_NO_FEED_ON_PAGE)
        return without_episodes[0]

    def _follow_moves(self, start: Front) -> Front:
        front, visited = start, {start.url}
        while (new_url := front.feed.new_url) and new_url != front.url:
            try:
                moved = self._read(new_url)
                if len(visited) > MAX_MOVES or (front.feed.items and not moved.feed.items):
                    raise BadInput("it lists no episodes there, or moves on and on")
            except CastsearchError as error:
                if not front.feed.title and not front.feed.items:
                    raise BadInput(f"the feed has moved, but its new address could not be read: {error}") from None
                # With no validators it is read again at the next sync, and so the move is tried again.
                return replace(front, validators=Validators(), digest=None, failed_move=str(error))
            if moved.url in visited:  # Two addresses that point at each other.
                return front if moved.url == front.url else start
            visited.add(moved.url)
            front = replace(moved, left_behind=front.left_behind + front.feed.items)
        return front


def _front(url: str, fetched: Fetched) -> Front:
    if fetched.content_type.startswith(("audio/", "video/")):
        raise BadInput("it is a recording, not a feed: download it and add the file")
    try:
        feed = read_feed(fetched.body, fetched.url, fetched.charset)
    except BadInput as error:
        if is_web_page(fetched.body):
            raise BadInput("it is a web page, not a feed") from None
        if is_opml(fetched.body):
            raise BadInput("it is another list of feeds: add its address to follow them") from None
        raise BadInput(f"it is not an RSS or Atom feed: {error}") from None
    return Front(fetched.moved_to or url, feed, fetched.validators, _digest(fetched))


def _digest(fetched: Fetched) -> str:
    return hashlib.sha256(fetched.body).hexdigest()
