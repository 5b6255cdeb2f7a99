"""The fingerprints of episodes' words and sound. They stay when an episode is removed."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, NamedTuple

import sqlalchemy as sa

from castsearch.store import archive, episodes, listings, shows
from castsearch.store.records import Id, column, insert_plain, read_all, table_of
from castsearch.store.sources import holds

Position = tuple[int, int]  # The last change to the archive, and the last fingerprint.
Selection = sa.ColumnElement[bool]


class State(StrEnum):
    NEW = "new"  # Not yet compared with those of guarded episodes.
    CURRENT = "current"
    EARLIER = "earlier"  # Of content that the episode no longer has.


@dataclass(frozen=True, slots=True)
class Stored:
    id: Id
    episode_id: Annotated[int, column(references="episodes.id", index=True)]
    kind: str  # words or sound
    state: Annotated[str, column(index=True)]
    data: bytes | None  # Null where none could be made, so that it is not tried again.


class Unheard(NamedTuple):
    id: int
    audio_path: str | None
    has_recording: bool
    segment_count: int


table = table_of("fingerprints", Stored, sqlite_autoincrement=True)

_episode, _show = episodes.table.c, shows.table.c
_WITH_EPISODE = table.join(episodes.table).join(shows.table)
_IS_NEW, _IS_CURRENT = table.c.state == State.NEW.value, table.c.state == State.CURRENT.value
_IN_USE = table.c.state != State.EARLIER.value
_POSITION = sa.select(archive.table.c.last_change, sa.select(sa.func.max(table.c.id)).scalar_subquery())
_IDS_AT_ONCE = 10_000

GUARDED: Selection = _episode.private | _episode.removed | _show.removed | holds.corrected | holds.renamed_in_show
IN_PRIVATE_SHOWS: Selection = _show.private.is_(True)
ALL: Selection = sa.true()


def add(connection: sa.Connection, episode_id: int, kind: str, data: bytes | None, state: State) -> None:
    insert_plain(
        connection, table, {"episode_id": [episode_id], "kind": [kind], "state": [state.value], "data": [data]}
    )


def of_episodes(connection: sa.Connection, episode_ids: Collection[int]) -> list[Stored]:
    """Return those of their present content, the newest last."""
    ids, chosen = list(episode_ids), table.select().where(_IN_USE).order_by(table.c.id)
    batches = (table.c.episode_id.in_(ids[at : at + _IDS_AT_ONCE]) for at in range(0, len(ids), _IDS_AT_ONCE))
    return [each for batch in batches for each in read_all(Stored, connection.execute(chosen.where(batch)))]


def position(connection: sa.Connection) -> Position:
    change, last = connection.execute(_POSITION).one()
    return change, last or 0


def since(connection: sa.Connection, which: Selection, after: Position) -> list[Stored]:
    """Return those that are newer than a position, or whose episode has changed since."""
    changed = table.c.episode_id.in_(sa.select(_episode.id).where(_episode.change > after[0]).correlate(None))
    chosen = sa.select(table).select_from(_WITH_EPISODE).where((table.c.id > after[1]) | changed, which)
    return sorted(read_all(Stored, connection.execute(chosen)), key=lambda each: each.id)


def any_guarded_sound(connection: sa.Connection) -> bool:
    chosen = sa.select(table.c.id).select_from(_WITH_EPISODE).where(table.c.kind == "sound", GUARDED | IN_PRIVATE_SHOWS)
    return connection.scalar(chosen.limit(1)) is not None


def shown(connection: sa.Connection, ids: Collection[int]) -> set[int]:
    """Return those of these fingerprints whose content visitors can see."""
    chosen = sa.select(table.c.id).select_from(_WITH_EPISODE)
    return set(connection.scalars(chosen.where(table.c.id.in_(ids), _IN_USE, listings.visible(owner=False))))


def unchecked(connection: sa.Connection) -> list[Stored]:
    return read_all(Stored, connection.execute(table.select().where(_IS_NEW).order_by(table.c.id)))


def current_before(connection: sa.Connection) -> list[Stored]:
    """Return the current ones of the episodes that have a new one."""
    arrived = sa.select(table.c.episode_id).where(_IS_NEW).correlate(None)
    found = read_all(Stored, connection.execute(table.select().where(table.c.episode_id.in_(arrived))))
    return [each for each in found if each.state == State.CURRENT]


def retire(connection: sa.Connection, fingerprint_id: int, *, keep: bool) -> None:
    ending = table.update().values(state=State.EARLIER.value) if keep else table.delete()
    connection.execute(ending.where(table.c.id == fingerprint_id))


def mark_checked(connection: sa.Connection) -> None:
    connection.execute(table.update().where(_IS_NEW).values(state=State.CURRENT.value))


def hand_over(connection: sa.Connection, old_id: int, new_id: int) -> None:
    """Make one episode's fingerprints earlier ones of another."""
    handed = table.update().where(table.c.episode_id == old_id)
    connection.execute(handed.values(episode_id=new_id, state=State.EARLIER.value))


def lacking_words(connection: sa.Connection, episode_ids: Collection[int] | None = None) -> list[int]:
    chosen = sa.select(_episode.id).where(_episode.segment_count > 0, *_lacks("words", episode_ids))
    return list(connection.scalars(chosen.order_by(_episode.id)))


def lacking_sound(
    connection: sa.Connection, *, guarded: bool = False, episode_ids: Collection[int] | None = None
) -> list[Unheard]:
    chosen = sa.select(*_episode[Unheard._fields]).select_from(episodes.table.join(shows.table))
    chosen = chosen.where(_episode.has_recording | _episode.audio_path.is_not(None), *_lacks("sound", episode_ids))
    chosen = chosen.where(GUARDED | IN_PRIVATE_SHOWS if guarded else ALL)
    return read_all(Unheard, connection.execute(chosen.order_by(_episode.id)))


def lacks(kind: str) -> Selection:
    """The query must select from episodes."""
    return ~sa.exists().where(table.c.episode_id == _episode.id, table.c.kind == kind, _IN_USE)


def _lacks(kind: str, episode_ids: Collection[int] | None) -> list[Selection]:
    return [lacks(kind)] if episode_ids is None else [lacks(kind), _episode.id.in_(episode_ids)]
