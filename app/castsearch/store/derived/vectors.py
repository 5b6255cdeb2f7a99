"""Sentence embeddings: for each episode, one int8 vector a passage."""

from collections.abc import Iterator

import sqlalchemy as sa

from castsearch.store import archive, episodes, listings, shows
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


def save(connection: sa.Connection, episode_id: int, revision: int, model: str, data: bytes) -> None:
    forget(connection, episode_id)
    values = {"episode_id": episode_id, "revision": revision, "model": model, "data": data}
    connection.execute(table.insert(), values | {"change": archive.next_change(connection)})


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))


def since(connection: sa.Connection, model: str, change: int, episode_change: int) -> Iterator[sa.Row]:
    """The vectors saved after one change, and those of episodes that have changed after another."""
    moved = sa.select(episodes.table.c.id).where(episodes.table.c.change > episode_change)
    chosen = sa.select(table.c.episode_id, table.c.revision, table.c.data).where(table.c.model == model)
    chosen = chosen.where((table.c.change > change) | table.c.episode_id.in_(moved))
    yield from connection.execute(chosen.execution_options(yield_per=200))


def lacking(model: str) -> sa.Select:
    """Episodes whose present text has no vectors from this model."""
    episode = episodes.table.c
    current = (table.c.episode_id == episode.id) & (table.c.revision == episode.revision) & (table.c.model == model)
    chosen = sa.select(episode.id, episode.revision, episode.word_count, listings.language.label("language"))
    chosen = chosen.select_from(episodes.table.join(shows.table).outerjoin(table, current))
    return chosen.where(listings.visible(owner=True), episode.segment_count > 0, table.c.episode_id.is_(None))


def missing(connection: sa.Connection, model: str) -> list[sa.Row]:
    newest_first = (episodes.table.c.published.desc().nulls_last(), episodes.table.c.id.desc())
    return list(connection.execute(lacking(model).order_by(*newest_first)))
