"""The last speech model to have heard each episode, which tells whether a second pass is due."""

from dataclasses import dataclass
from typing import Annotated

import sqlalchemy as sa

from castsearch.store import episodes
from castsearch.store.derived import recordings
from castsearch.store.derived.recordings import Recording
from castsearch.store.records import column, table_of


@dataclass(frozen=True, slots=True)
class Pass:
    episode_id: Annotated[int, column(primary_key=True, autoincrement=False, references="episodes.id")]
    model: str  # Its text may have been turned down as poorer.


table = table_of("passes", Pass)

_episode = episodes.table.c


def save(connection: sa.Connection, episode_id: int, model: str) -> None:
    forget(connection, episode_id)
    connection.execute(table.insert().values(episode_id=episode_id, model=model))


def heard_only_by(connection: sa.Connection, model: str, episode_id: int | None = None) -> list[Recording]:
    """List the episodes whose text is by this model, newest first. Version 0.1.0 named none, so its text counts too.

    An episode whose model the owner chose is left out.
    """
    by_another = sa.exists().where(table.c.episode_id == _episode.id, table.c.model != model)
    chosen = sa.true() if episode_id is None else _episode.id == episode_id
    return recordings.transcribed_here(connection, chosen, ~by_another, _episode.speech_model.is_(None))


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))
