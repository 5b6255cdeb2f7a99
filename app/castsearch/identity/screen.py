"""Hold back new content that repeats a private, removed or corrected episode, whichever source it came from."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from castsearch.identity.fingerprints import Fingerprint, Kind
from castsearch.identity.likeness import NEIGHBOURS, Neighbour, are_alike, covers, gives_away
from castsearch.identity.lookup import Lookup
from castsearch.identity.plan import Doubt
from castsearch.store.database import Connection
from castsearch.store.sources import fingerprints, holds
from castsearch.store.sources.fingerprints import Position, State, Stored
from castsearch.store.sources.holds import Cause, Standing

_SECRETS_COMPARED = 8


def keep(connection: Connection, episode_id: int, kind: Kind, content: Fingerprint | None, *, is_new: bool) -> None:
    """Store a fingerprint, or that none can be had. A new one waits for `Screen.check`."""
    data = content.pack() if content and content.length else None
    fingerprints.add(connection, episode_id, kind, data, State.NEW if is_new else State.CURRENT)


def unpacked(stored: Stored) -> Fingerprint | None:
    return (
        None if stored.data is None else Fingerprint.unpack("words" if stored.kind == "words" else "sound", stored.data)
    )


def words_of(connection: Connection, episode_ids: Collection[int]) -> dict[int, Fingerprint]:
    found = ((each.episode_id, unpacked(each)) for each in fingerprints.of_episodes(connection, episode_ids))
    return {episode_id: each for episode_id, each in found if each and each.kind == "words"}


def hold(connection: Connection, episode_id: int, doubts: Iterable[Doubt]) -> bool:
    """Hold an episode for the first doubt that matters where it is, and say whether one did."""
    for doubt in doubts:
        found = holds.standings(connection, [episode_id, doubt.like_id or episode_id])
        if _would_expose(found[episode_id], found[doubt.like_id] if doubt.like_id else None):
            holds.place(connection, episode_id, doubt.cause, doubt.like_id)
            return True
    return False


def _would_expose(episode: Standing, like: Standing | None) -> bool:
    if episode.is_out or episode.private:
        return False
    if like is None:
        return not episode.show_private
    if like.id in (episode.id, episode.published_despite):
        return False
    is_elsewhere = like.show_id != episode.show_id
    if like.private or like.removed or like.corrected or (like.renamed_in_show and is_elsewhere):
        return True
    if like.is_from_a_feed and episode.is_from_a_feed:  # What an open edition lists, its publisher has made public.
        return False
    return like.show_removed or (like.show_private and not episode.show_private)


@dataclass
class _Following:
    """A lookup over some of the stored fingerprints, which takes in only what has changed since it last looked."""

    which: fingerprints.Selection
    lookup: Lookup[Stored] = field(default_factory=Lookup)
    _position: Position = (0, 0)
    _taken: set[int] = field(default_factory=set)

    def catch_up(self, connection: Connection) -> Lookup[Stored]:
        if (position := fingerprints.position(connection)) != self._position:
            for stored in fingerprints.since(connection, self.which, self._position):
                if stored.id not in self._taken and (fingerprint := unpacked(stored)):
                    self.lookup.add(stored, fingerprint)
                    self._taken.add(stored.id)
            self._position = position
        return self.lookup


class Screen:
    """Lasts for one job. Call `check` at the end of each transaction that stores a transcript or a recording."""

    def __init__(self) -> None:
        self._guarded = _Following(fingerprints.GUARDED)
        self._in_private_shows = _Following(fingerprints.IN_PRIVATE_SHOWS)
        self._all = _Following(fingerprints.ALL)

    def check(self, connection: Connection) -> list[int]:
        """Compare each new fingerprint with those of guarded episodes, and return the episodes that are now held."""
        arrived = fingerprints.unchecked(connection)
        if not arrived:
            return []
        for episode_id in holds.ids(connection).intersection(each.episode_id for each in arrived):
            holds.make_private(connection, episode_id)  # It was to be held on its return.
        earlier = {(each.episode_id, each.kind): each for each in fingerprints.current_before(connection)}
        lookups = [self._guarded.catch_up(connection), self._in_private_shows.catch_up(connection)]
        standings = holds.standings(connection, [each.episode_id for each in arrived]) if any(lookups) else {}
        waiting, held = {each.id for each in arrived}, []
        for stored in arrived:
            before, standing = earlier.get((stored.episode_id, stored.kind)), standings.get(stored.episode_id)
            new, old = unpacked(stored), unpacked(before) if before else None
            if new and standing and not standing.private and not (old and old.digest == new.digest):
                among = lookups[:1] if standing.show_private else lookups
                like_ids = self._given_away(connection, stored, new, old, among, waiting)
                if hold(connection, stored.episode_id, (Doubt(Cause(new.kind), each) for each in like_ids)):
                    held.append(stored.episode_id)
            if before:  # What an episode no longer says must still be recognised.
                fingerprints.retire(connection, before.id, keep=bool(old) and not (new and old and covers(new, old)))
            earlier[stored.episode_id, stored.kind] = stored
            waiting.discard(stored.id)
        fingerprints.mark_checked(connection)
        return held

    def nearest(self, connection: Connection, wanted: Fingerprint) -> list[tuple[int, Fingerprint]]:
        """Return the episodes that are most like it, of the whole archive."""
        found = self._all.catch_up(connection).nearest(wanted, NEIGHBOURS)
        return [(stored.episode_id, fingerprint) for stored, fingerprint in found]

    def _given_away(
        self,
        connection: Connection,
        stored: Stored,
        new: Fingerprint,
        earlier: Fingerprint | None,
        lookups: Sequence[Lookup[Stored]],
        waiting: set[int],
    ) -> list[int]:
        secrets = [
            (other.episode_id, secret)
            for lookup in lookups
            for other, secret in lookup.nearest(new, _SECRETS_COMPARED)
            if other.episode_id != stored.episode_id and are_alike(new, secret)
        ]
        if not secrets:
            return []
        around = self._all.catch_up(connection).nearest(new, NEIGHBOURS)
        public = fingerprints.shown(connection, [other.id for other, _ in around]) - waiting
        given_away = []
        for like_id, secret in secrets:
            others = {other.episode_id: (other, each) for other, each in sorted(around, key=lambda pair: pair[0].id)}
            neighbours = [
                Neighbour(each, other.id in public)
                for episode_id, (other, each) in others.items()
                if episode_id not in (like_id, stored.episode_id)
            ]
            if gives_away(new, secret, neighbours, earlier):
                given_away.append(like_id)
        return given_away
