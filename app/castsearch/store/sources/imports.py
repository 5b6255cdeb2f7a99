"""The reports of the latest OPML imports."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from castsearch.store.records import Id, SmallInt, read_all, table_of
from castsearch.store.tables import now

_KEPT = 10


@dataclass(frozen=True, slots=True)
class Import:
    id: Id
    name: str  # Of the file, or its address with no secrets.
    imported: datetime
    feeds: SmallInt  # That are subscribed.
    episodes: SmallInt  # That were added.
    notes: list[str]
    failures: list[str]


table = table_of("imports", Import)


def record(
    connection: sa.Connection, name: str, feeds: int, episodes: int, notes: list[str], failures: list[str]
) -> None:
    outcome = {"feeds": feeds, "episodes": episodes, "notes": notes, "failures": failures}
    connection.execute(table.insert().values(name=name, imported=now(), **outcome))
    newest = sa.select(table.c.id).order_by(table.c.id.desc()).limit(_KEPT).correlate(None)
    connection.execute(table.delete().where(table.c.id.not_in(newest)))


def newest(connection: sa.Connection) -> list[Import]:
    return read_all(Import, connection.execute(table.select().order_by(table.c.id.desc())))
