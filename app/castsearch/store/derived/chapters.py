"""The chapters that were found in each episode. A publisher's own are in `episodes`."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import sqlalchemy as sa

from castsearch.store import episodes, listings, segments, shows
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


def missing(connection: sa.Connection) -> list[sa.Row]:
    """Episodes, newest first, whose present text has no chapters from us or from their publisher."""
    current = (table.c.episode_id == _episode.id) & (table.c.revision == _episode.revision)
    current &= (table.c.language == _language) & (table.c.method == METHOD)
    chosen = sa.select(_episode.id, _episode.revision, _episode.word_count, _language.label("language"))
    chosen = chosen.select_from(episodes.table.join(shows.table).outerjoin(table, current))
    chosen = chosen.where(listings.visible(owner=True), _episode.segment_count > 0, table.c.episode_id.is_(None))
    # An empty list is as good as none.
    chosen = chosen.where(sa.func.coalesce(sa.cast(_episode.publisher_chapters, sa.Text), "[]") == "[]")
    return list(connection.execute(chosen.order_by(_episode.published.desc().nulls_last(), _episode.id.desc())))


def segment_places(connection: sa.Connection, episode_id: int) -> list[sa.Row]:
    """(id, start, word_offset) of an episode's segments, in order."""
    segment = segments.table.c
    chosen = sa.select(segment.id, segment.start, segment.word_offset).where(segment.episode_id == episode_id)
    return list(connection.execute(chosen.order_by(segment.position)).all())
