"""The sponsor reads, intros and outros of each episode, and the stretches that the owner marked or unmarked."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Annotated, Any, Literal, NamedTuple

import sqlalchemy as sa

from castsearch.store import archive, episodes, listings, shows
from castsearch.store.records import Id, SmallInt, column, read_all, table_of

Kind = Literal["sponsor", "intro", "outro"]


@dataclass(frozen=True, slots=True)
class Stretch:
    """Whole sentences, from a place in one segment to a place in the same or a later one. Ends are exclusive."""

    kind: Kind
    first_position: int
    first_offset: int  # In characters of that segment's text.
    last_position: int
    last_offset: int
    first_token: int  # The same two places, in the segments' words as the index counts them.
    last_token: int
    start: int | None  # Milliseconds.
    end: int | None
    start_word: int  # From the episode's start, as links count words where there are no times.
    end_word: int


@dataclass(frozen=True, slots=True)
class StoredAds:
    episode_id: Annotated[int, column(references="episodes.id", primary_key=True)]
    revision: SmallInt
    private: bool  # They were found among private episodes.
    basis: str  # Names the texts that were compared, and the method.
    change: int  # When the stretches last changed.
    stretches: list[list[Any]] | None


@dataclass(frozen=True, slots=True)
class Mark:
    """The owner's word on a stretch. Its times place it in a new transcript, and its words in the same one."""

    is_ad: bool
    transcript_digest: str | None
    start: int | None
    end: int | None
    start_word: int
    end_word: int


@dataclass(frozen=True, slots=True)
class _StoredMark:
    id: Id
    episode_id: Annotated[int, column(references="episodes.id", index=True)]
    mark: dict[str, Any]


class Found(NamedTuple):
    revision: int
    stretches: list[Stretch]


table = table_of("ads", StoredAds)
marks_table = table_of("ad_marks", _StoredMark, sqlite_autoincrement=True)

_episode = episodes.table.c
# What was found with the help of private episodes is not shown once its own episode is public.
_USABLE = (
    sa.select(table.c.episode_id, table.c.revision, table.c.stretches)
    .select_from(table.join(episodes.table).join(shows.table))
    .where(table.c.revision == _episode.revision, ~table.c.private | listings.is_private)
    .where(table.c.stretches.is_not(None))
)


def of_episode(connection: sa.Connection, episode_id: int) -> list[Stretch]:
    """List the stretches in an episode's present text, in order."""
    return of_episodes(connection, [episode_id]).get(episode_id, [])


def of_episodes(connection: sa.Connection, episode_ids: Sequence[int]) -> dict[int, list[Stretch]]:
    """Return the stretches of those of these episodes that have any."""
    rows = connection.execute(_USABLE.where(table.c.episode_id.in_(episode_ids)))
    return {row.episode_id: [Stretch(*each) for each in row.stretches] for row in rows}


def of_all(connection: sa.Connection) -> dict[int, Found]:
    """Return the stretches of every episode that has any, private ones too."""
    rows = connection.execute(_USABLE)
    return {row.episode_id: Found(row.revision, [Stretch(*each) for each in row.stretches]) for row in rows}


def bases(connection: sa.Connection) -> dict[int, str]:
    return {row.episode_id: row.basis for row in connection.execute(sa.select(table.c.episode_id, table.c.basis))}


def changes(connection: sa.Connection) -> dict[int, int]:
    """Return when each episode's stretches last changed, for those that ever had any."""
    chosen = sa.select(table.c.episode_id, table.c.change).where(table.c.change > 0)
    return {row.episode_id: row.change for row in connection.execute(chosen)}


def save(
    connection: sa.Connection, episode_id: int, revision: int, private: bool, basis: str, stretches: Sequence[Stretch]
) -> None:
    own, items = table.c.episode_id == episode_id, [list(astuple(each)) for each in stretches] or None
    old = next(iter(read_all(StoredAds, connection.execute(table.select().where(own)))), None)
    differ = (old.stretches if old else None) != items
    unusable = old is not None and items is not None and (old.revision, old.private) != (revision, private)
    change = archive.next_change(connection) if differ or unusable else old.change if old else 0
    values = asdict(StoredAds(episode_id, revision, private, basis, change, items))
    connection.execute(table.update().where(own) if old else table.insert(), values)


def add_mark(connection: sa.Connection, episode_id: int, mark: Mark) -> None:
    connection.execute(marks_table.insert().values(episode_id=episode_id, mark=asdict(mark)))


def marks(connection: sa.Connection, episode_ids: Sequence[int]) -> dict[int, list[Mark]]:
    """Return each episode's marks, oldest first."""
    found: dict[int, list[Mark]] = {episode_id: [] for episode_id in episode_ids}
    chosen = marks_table.select().where(marks_table.c.episode_id.in_(episode_ids)).order_by(marks_table.c.id)
    for row in connection.execute(chosen):
        found[row.episode_id].append(Mark(**row.mark))
    return found


def forget(connection: sa.Connection, episode_id: int) -> None:
    for each in (table, marks_table):
        connection.execute(each.delete().where(each.c.episode_id == episode_id))
