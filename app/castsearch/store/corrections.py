"""The owner's edits to transcripts, kept apart so that they can be applied to a new version."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store.records import Id, SmallInt, column, read_all, table_of
from castsearch.store.tables import BigInt, Text, metadata


@dataclass(frozen=True, slots=True)
class Correction:
    id: Id
    episode_id: Annotated[int, column(references="episodes.id", index=True)]
    word_offset: SmallInt
    before: str
    old: str
    new: str
    after: str


table = table_of("corrections", Correction)

speaker_names = sa.Table(
    "speaker_names",
    metadata,
    sa.Column("id", BigInt, primary_key=True),
    sa.Column("show_id", sa.ForeignKey("shows.id"), nullable=False, index=True),
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), index=True),  # Null renames throughout the show.
    sa.Column("old", Text, nullable=False),
    sa.Column("new", Text, nullable=False),
)

_OF_EPISODE = table.select().where(table.c.episode_id == sa.bindparam("episode")).order_by(table.c.id)
_name = speaker_names.c
_RENAMES = (
    sa.select(_name.old, _name.new)
    .where(_name.show_id == sa.bindparam("show"))
    .where(_name.episode_id.is_(None) | (_name.episode_id == sa.bindparam("episode")))
    .order_by(_name.id)
)


def add(connection: sa.Connection, episode_id: int, corrections: Sequence[dict[str, Any]]) -> None:
    connection.execute(table.insert(), [{"episode_id": episode_id, **correction} for correction in corrections])


def of_episode(connection: sa.Connection, episode_id: int) -> list[Correction]:
    """Oldest first, since a later one may build on an earlier."""
    return read_all(Correction, connection.execute(_OF_EPISODE, {"episode": episode_id}))


def add_rename(connection: sa.Connection, show_id: int, episode_id: int | None, old: str, new: str) -> None:
    connection.execute(speaker_names.insert().values(show_id=show_id, episode_id=episode_id, old=old, new=new))


def renames(connection: sa.Connection, show_id: int, episode_id: int) -> list[tuple[str, str]]:
    return [(old, new) for old, new in connection.execute(_RENAMES, {"show": show_id, "episode": episode_id})]


def forget(connection: sa.Connection, episode_id: int) -> None:
    for kept in (table, speaker_names):
        connection.execute(kept.delete().where(kept.c.episode_id == episode_id))
