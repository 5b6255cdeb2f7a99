"""Each episode as its feed last described it: what recognises it there, whatever the owner has edited since."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store import archive, episodes, problems
from castsearch.store.records import column, read_all, table_of
from castsearch.store.sources.feed_files import TRANSCRIPT


@dataclass(frozen=True, slots=True)
class _Columns:
    episode_id: Annotated[int, column(references="episodes.id", primary_key=True, autoincrement=False)]
    show_id: Annotated[int, column(references="shows.id", index=True)]
    guid: str | None
    title: str
    published: datetime | None
    audio_key: str
    digest: str  # Of all that was stored from it.
    estimated_duration: int | None
    offers_transcript: bool
    chosen: bool  # The owner's `--latest` covers it: it is transcribed unless the publisher's transcript can be had.


@dataclass(frozen=True, slots=True)
class StoredItem(_Columns):
    removed: bool  # These three are its episode's.
    audio_url: str | None
    transcript_origin: str | None


table = table_of("feed_items", _Columns)

_episode = episodes.table.c


def of_show(connection: sa.Connection, show_id: int) -> list[StoredItem]:
    chosen = sa.select(table, _episode.removed, _episode.audio_url, _episode.transcript_origin).join(episodes.table)
    return read_all(
        StoredItem, connection.execute(chosen.where(table.c.show_id == show_id).order_by(table.c.episode_id))
    )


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


def exchange(connection: sa.Connection, one_id: int, other_id: int) -> bool:
    """Swap two episodes' items, so that both stay known, and say whether each had one. The next change is stored."""
    rows = connection.execute(table.select().where(table.c.episode_id.in_([one_id, other_id]))).mappings().all()
    if len(rows) == 2:
        save(connection, [{**row, "episode_id": one_id + other_id - row["episode_id"], "digest": ""} for row in rows])
    return len(rows) == 2


def set_audio_urls(connection: sa.Connection, urls: Mapping[int, str | None]) -> None:
    """The owner's own links stay."""
    if urls:
        is_the_feeds = ~sa.cast(_episode.edited, sa.Text).contains('"audio_url"')
        relink = episodes.table.update().where(_episode.id == sa.bindparam("episode"), is_the_feeds)
        connection.execute(relink, [{"episode": episode_id, "audio_url": url} for episode_id, url in urls.items()])


def choose(connection: sa.Connection, episode_ids: Collection[int]) -> None:
    if episode_ids:
        choice = table.update().where(table.c.episode_id == sa.bindparam("episode")).values(chosen=True)
        connection.execute(choice, [{"episode": episode_id} for episode_id in episode_ids])


def want_transcription(connection: sa.Connection, show_id: int, attempts: int) -> None:
    """Queue the chosen episodes that have audio, no text, and no transcript link that has `attempts` left."""
    problem = problems.table.c
    hopeless = sa.select(problem.episode_id).where(problem.stage == TRANSCRIPT, problem.attempts >= attempts)
    unserved = ~table.c.offers_transcript | table.c.episode_id.in_(hopeless)
    chosen = sa.select(table.c.episode_id).where(table.c.show_id == show_id, table.c.chosen, unserved)
    waiting = (_episode.audio_url.is_not(None), _episode.transcript_origin.is_(None), ~_episode.removed)
    queued = episodes.table.update().where(_episode.id.in_(chosen), ~_episode.wants_transcription, *waiting)
    connection.execute(queued.values(wants_transcription=True))
