"""Sentence embeddings: for each episode, one int8 vector a passage."""

from collections.abc import Iterator
from typing import NamedTuple

import sqlalchemy as sa

from castsearch.store import archive, episodes, listings, shows
from castsearch.store.tables import BigInt, Text, metadata

table = sa.Table(
    "vectors",
    metadata,
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), primary_key=True),
    sa.Column("model", Text, nullable=False),  # Its name, then @ and the fingerprint of its files.
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("change", BigInt, nullable=False, index=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)


class StoredVectors(NamedTuple):
    episode_id: int
    revision: int
    data: bytes


def save(connection: sa.Connection, episode_id: int, revision: int, name: str, fingerprint: str, data: bytes) -> None:
    forget(connection, episode_id)
    values = {"episode_id": episode_id, "revision": revision, "model": f"{name}@{fingerprint}", "data": data}
    connection.execute(table.insert(), values | {"change": archive.next_change(connection)})


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))


def since(connection: sa.Connection, fingerprint: str, change: int, episode_change: int) -> Iterator[StoredVectors]:
    """Yield one model's vectors: those saved after one change, and those of episodes changed after another."""
    moved = sa.select(episodes.table.c.id).where(episodes.table.c.change > episode_change)
    chosen = sa.select(table.c.episode_id, table.c.revision, table.c.data).where(_made_by(fingerprint))
    chosen = chosen.where((table.c.change > change) | table.c.episode_id.in_(moved))
    yield from map(StoredVectors._make, connection.execute(chosen.execution_options(yield_per=200)))


def of_episode(connection: sa.Connection, episode_id: int, revision: int, fingerprint: str) -> bytes | None:
    own = (table.c.episode_id == episode_id, table.c.revision == revision, _made_by(fingerprint))
    return connection.scalar(sa.select(table.c.data).where(*own))


def missing(connection: sa.Connection, fingerprint: str) -> list[listings.ChangedEpisode]:
    """List the episodes whose present text has no vectors from this model."""
    return listings.with_text(connection, listings.lacks_row(table, _made_by(fingerprint)))


def missing_by_name(connection: sa.Connection, name: str) -> list[listings.ChangedEpisode]:
    """List those with no vectors from a model of this name, which needs none of the model's files."""
    return listings.with_text(connection, listings.lacks_row(table, _is_named(name)))


def rename_model(connection: sa.Connection, name: str, fingerprint: str) -> None:
    """Record the name that a model now goes by, as when its folder has moved."""
    renamed = table.update().where(_made_by(fingerprint), ~_is_named(name))
    connection.execute(renamed.values(model=f"{name}@{fingerprint}"))


def latest_model(connection: sa.Connection) -> str | None:
    """Name the model that made the latest vectors."""
    model = connection.scalar(sa.select(table.c.model).order_by(table.c.change.desc()).limit(1))
    return None if model is None else model.rpartition("@")[0]


def english_share(connection: sa.Connection) -> float:
    """Return the share of the archive's words that are in English, as those of no stated language are taken to be."""
    words, is_english = sa.func.sum(episodes.table.c.word_count), sa.func.coalesce(listings.language, "en") == "en"
    chosen = sa.select(words.filter(is_english), words).select_from(episodes.table.join(shows.table))
    english, total = connection.execute(chosen.where(listings.visible(owner=True))).one()
    return float(english or 0) / float(total) if total else 1.0


def _made_by(fingerprint: str) -> sa.ColumnElement[bool]:
    return table.c.model.endswith(f"@{fingerprint}")


def _is_named(name: str) -> sa.ColumnElement[bool]:
    return table.c.model.startswith(f"{name}@", autoescape=True)
