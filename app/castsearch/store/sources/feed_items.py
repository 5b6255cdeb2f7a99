"""Each episode as its feed last described it: what recognises it there, whatever the owner has edited since."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from castsearch.store import archive, episodes
from castsearch.store.tables import BigInt, Moment, Text, metadata

table = sa.Table(
    "feed_items",
    metadata,
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), primary_key=True, autoincrement=False),
    sa.Column("show_id", sa.ForeignKey("shows.id"), nullable=False, index=True),
    sa.Column("guid", Text),
    sa.Column("title", Text, nullable=False),
    sa.Column("published", Moment),
    sa.Column("audio_key", Text, nullable=False),
    sa.Column("digest", Text, nullable=False),  # Of all that was stored from it.
    sa.Column("estimated_duration", BigInt),
    sa.Column("offers_transcript", sa.Boolean, nullable=False),
    # The owner's `--latest` covers it: it is transcribed unless the publisher's transcript can be had.
    sa.Column("chosen", sa.Boolean, nullable=False),
)

_episode = episodes.table.c


def of_show(connection: sa.Connection, show_id: int) -> list[sa.Row]:
    """With the episode's `removed`, `audio_url` and `transcript_origin`."""
    chosen = sa.select(table, _episode.removed, _episode.audio_url, _episode.transcript_origin).join(episodes.table)
    return list(connection.execute(chosen.where(table.c.show_id == show_id).order_by(table.c.episode_id)))


def last_episode_id(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(table.c.episode_id))) or 0


def create_episodes(connection: sa.Connection, show_id: int, rows: Sequence[dict[str, Any]]) -> list[int]:
    """Many at once, under one change number. Every row must have the same keys."""
    if not rows:
        return []
    shared = {"show_id": show_id, "change": archive.next_change(connection)}
    insert = episodes.table.insert().returning(_episode.id, sort_by_parameter_order=True)
    return list(connection.scalars(insert, [shared | row for row in rows]))


def save(connection: sa.Connection, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(table.delete().where(table.c.episode_id == sa.bindparam("episode_id")), rows)
        connection.execute(table.insert(), rows)


def set_audio_urls(connection: sa.Connection, urls: Mapping[int, str | None]) -> None:
    if urls:
        relink = episodes.table.update().where(_episode.id == sa.bindparam("episode"))
        connection.execute(relink, [{"episode": episode_id, "audio_url": url} for episode_id, url in urls.items()])


def choose(connection: sa.Connection, episode_ids: Collection[int]) -> None:
    if episode_ids:
        choice = table.update().where(table.c.episode_id == sa.bindparam("episode")).values(chosen=True)
        connection.execute(choice, [{"episode": episode_id} for episode_id in episode_ids])


def want_transcription(connection: sa.Connection, show_id: int, hopeless: sa.Select) -> None:
    """Queue the chosen episodes that have audio, no text, and either no transcript link or a `hopeless` one."""
    unserved = ~table.c.offers_transcript | table.c.episode_id.in_(hopeless)
    chosen = sa.select(table.c.episode_id).where(table.c.show_id == show_id, table.c.chosen, unserved)
    waiting = (_episode.audio_url.is_not(None), _episode.transcript_origin.is_(None), ~_episode.removed)
    queued = episodes.table.update().where(_episode.id.in_(chosen), ~_episode.wants_transcription, *waiting)
    connection.execute(queued.values(wants_transcription=True))
