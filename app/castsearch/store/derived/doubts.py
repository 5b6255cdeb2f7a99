"""The words of each episode that our recogniser was unsure of."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated

import sqlalchemy as sa

from castsearch.store.records import column, table_of


@dataclass(frozen=True, slots=True)
class Doubts:
    episode_id: Annotated[int, column(primary_key=True, autoincrement=False, references="episodes.id")]
    keys: list[int]  # See `text.marks.doubt_key`.


table = table_of("doubts", Doubts)


def save(connection: sa.Connection, episode_id: int, keys: Collection[int]) -> None:
    forget(connection, episode_id)
    connection.execute(table.insert().values(episode_id=episode_id, keys=sorted(keys)))


def of_episode(connection: sa.Connection, episode_id: int) -> frozenset[int]:
    return frozenset(connection.scalar(sa.select(table.c["keys"]).where(table.c.episode_id == episode_id)) or ())


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))
