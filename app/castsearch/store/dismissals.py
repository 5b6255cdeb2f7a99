"""The suggested names for speakers that the owner has turned down."""

from dataclasses import dataclass
from typing import Annotated

import sqlalchemy as sa

from castsearch.store import episodes
from castsearch.store.records import Id, column, read_all, table_of


@dataclass(frozen=True, slots=True)
class Dismissal:
    id: Id
    episode_id: Annotated[int, column(references="episodes.id", index=True)]
    old: str
    new: str
    whole_show: bool


table = table_of("dismissed_names", Dismissal)


def add(connection: sa.Connection, episode_id: int, old: str, new: str, whole_show: bool) -> None:
    connection.execute(table.insert().values(episode_id=episode_id, old=old, new=new, whole_show=whole_show))


def of_show(connection: sa.Connection, show_id: int) -> list[Dismissal]:
    chosen = table.select().select_from(table.join(episodes.table)).where(episodes.table.c.show_id == show_id)
    return read_all(Dismissal, connection.execute(chosen))


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))
