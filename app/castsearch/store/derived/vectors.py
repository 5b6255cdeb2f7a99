"""Sentence embeddings: for each episode, one int8 vector a passage."""

from collections.abc import Iterator
from typing import NamedTuple

import sqlalchemy as sa

from castsearch.store import archive, episodes, listings
from castsearch.store.tables import BigInt, Text, metadata

table = sa.Table(
    "vectors",
    metadata,
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), primary_key=True),
    sa.Column("model", Text, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("change", BigInt, nullable=False, index=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)


class StoredVectors(NamedTuple):
    episode_id: int
    revision: int
    data: bytes


def save(connection: sa.Connection, episode_id: int, revision: int, model: str, data: bytes) -> None:
    forget(connection, episode_id)
    values = {"episode_id": episode_id, "revision": revision, "model": model, "data": data}
    connection.execute(table.insert(), values | {"change": archive.next_change(connection)})


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))


def since(connection: sa.Connection, model: str, change: int, episode_change: int) -> Iterator[StoredVectors]:
    """The vectors saved after one change, and those of episodes that have changed after another."""
    moved = sa.select(episodes.table.c.id).where(episodes.table.c.change > episode_change)
    chosen = sa.select(table.c.episode_id, table.c.revision, table.c.data).where(table.c.model == model)
    chosen = chosen.where((table.c.change > change) | table.c.episode_id.in_(moved))
    yield from map(StoredVectors._make, connection.execute(chosen.execution_options(yield_per=200)))


def missing(connection: sa.Connection, model: str) -> list[listings.ChangedEpisode]:
    """List the episodes whose present text has no vectors from this model."""
    return listings.with_text(connection, listings.lacks_row(table, table.c.model == model))
