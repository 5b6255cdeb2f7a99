"""The chapters that were found in each episode. A publisher's own are in `episodes`."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import sqlalchemy as sa

from castsearch.store import episodes, listings, segments
from castsearch.store.records import read_all
from castsearch.store.tables import Text, metadata

METHOD = 2  # Raise it when chapters are found or titled differently: the next sync then does them all again.

table = sa.Table(
    "chapters",
    metadata,
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("language", Text, nullable=False),  # Empty where the episode names none.
    sa.Column("method", sa.Integer, nullable=False),
    sa.Column("items", sa.JSON, nullable=False),
)

_episode = episodes.table.c
_language = sa.func.coalesce(listings.language, "")


class Item(TypedDict):
    start: int | None  # Milliseconds.
    word_offset: int
    title: str


class Found(NamedTuple):
    episode_id: int
    revision: int
    language: str
    items: list[Item]


class SegmentPlace(NamedTuple):
    id: int
    start: int | None
    word_offset: int


def save(connection: sa.Connection, found: Sequence[Found]) -> None:
    """Store each episode's chapters, unless its text has changed or gone meanwhile."""
    ids = [each.episode_id for each in found]
    with_text = sa.select(_episode.id, _episode.revision).where(_episode.id.in_(ids), _episode.segment_count > 0)
    revisions = {row.id: row.revision for row in connection.execute(with_text)}
    rows = [each._asdict() | {"method": METHOD} for each in found if revisions.get(each.episode_id) == each.revision]
    if rows:
        connection.execute(table.delete().where(table.c.episode_id.in_([row["episode_id"] for row in rows])))
        connection.execute(table.insert(), rows)


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))


def of_episode(connection: sa.Connection, episode_id: int) -> list[Item]:
    """Those of an earlier revision serve until the next sync, since a correction hardly moves them."""
    return connection.scalar(sa.select(table.c["items"]).where(table.c.episode_id == episode_id)) or []


def missing(connection: sa.Connection) -> list[listings.ChangedEpisode]:
    """List the episodes whose present text has no chapters from us or from their publisher."""
    none_published = sa.func.coalesce(sa.cast(_episode.publisher_chapters, sa.Text), "[]") == "[]"
    none_found = listings.lacks_row(table, table.c.language == _language, table.c.method == METHOD)
    return listings.with_text(connection, none_published, none_found)


def segment_places(connection: sa.Connection, episode_id: int) -> list[SegmentPlace]:
    segment = segments.table.c
    chosen = sa.select(segment.id, segment.start, segment.word_offset).where(segment.episode_id == episode_id)
    return read_all(SegmentPlace, connection.execute(chosen.order_by(segment.position)))
