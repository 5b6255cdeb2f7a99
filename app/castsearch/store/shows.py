"""Shows: a feed, a folder, or a name that the owner gave."""

from dataclasses import dataclass
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store import archive, episodes
from castsearch.store.records import Flag, Id, column, read_all, read_first, table_of


@dataclass(frozen=True, slots=True)
class Show:
    id: Id
    title: str
    description: str | None
    link: str | None
    artwork_url: str | None
    language: str | None
    private: Flag
    keep_audio: Flag
    removed: Flag  # The row stays so that sync leaves it out.
    edited: Annotated[list[str], column(default=list)]  # Columns that the owner set; no source overrides them.


table = table_of("shows", Show, sqlite_autoincrement=True)
_episode = episodes.table.c


def create(connection: sa.Connection, **fields: Any) -> int:
    archive.next_change(connection)
    return connection.execute(table.insert().values(fields).returning(table.c.id)).scalar_one()


def get(connection: sa.Connection, show_id: int) -> Show | None:
    return read_first(Show, connection.execute(table.select().where(table.c.id == show_id)))


def delete_if_unused(connection: sa.Connection, show_id: int) -> None:
    """Delete a show that no row refers to. Unlike a removal, it leaves nothing behind."""
    keys = (key for each in table.metadata.tables.values() for key in each.foreign_keys if key.references(table))
    unused = (~sa.exists().where(key.parent == show_id) for key in keys)
    connection.execute(table.delete().where(table.c.id == show_id, *unused))


def present(connection: sa.Connection) -> list[Show]:
    return read_all(Show, connection.execute(table.select().where(~table.c.removed).order_by(table.c.id)))


def update(connection: sa.Connection, show_id: int, *, by_owner: bool = False, **fields: Any) -> bool:
    """Write the fields that differ, and say whether any did."""
    stored = connection.execute(table.select().where(table.c.id == show_id)).one()
    changed = episodes.fields_to_write(stored, fields, by_owner)
    if changed:
        connection.execute(table.update().where(table.c.id == show_id).values(changed))
        change = archive.next_change(connection)
        if changed.get("language"):
            guessed = episodes.table.update().where(_episode.show_id == show_id, _episode.language_is_guess)
            connection.execute(guessed.values(language=None, language_is_guess=False))
        if changed.keys() & {"language", "private", "removed"}:
            connection.execute(episodes.table.update().where(_episode.show_id == show_id).values(change=change))
    return bool(changed)
