"""The paths that the owner added, which sync looks at again, and the show that each folder became."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store.records import Flag, column, read_all, table_of
from castsearch.store.sources.files import inside
from castsearch.store.tables import FilePath


@dataclass(frozen=True, slots=True)
class AddedPath:
    path: Annotated[str, column(type_=FilePath, primary_key=True)]
    is_folder: bool
    # The options that it was added with. They hold for what appears in it later.
    show_id: Annotated[int | None, column(references="shows.id")]
    language: str | None
    private: bool | None
    with_documents: Flag  # The first release passed over Word and PDF files, so an upgrade must not publish them.


added_paths = table_of("added_paths", AddedPath)


@dataclass(frozen=True, slots=True)
class Folder:
    path: Annotated[str, column(type_=FilePath, primary_key=True)]
    show_id: Annotated[int, column(references="shows.id")]
    inode: int | None  # A renamed folder keeps it.


table = table_of("folders", Folder)

_OPTIONS = ("show_id", "language", "private")


def remember(connection: sa.Connection, path: Path, is_folder: bool, options: dict[str, Any]) -> None:
    """The options given replace those of this path and of any added below it. Others stay as they were."""
    if not connection.execute(
        added_paths.update().where(added_paths.c.path == path).values(is_folder=is_folder)
    ).rowcount:
        connection.execute(added_paths.insert().values(path=path, is_folder=is_folder))
    if options:
        connection.execute(added_paths.update().where(inside(added_paths.c.path, path)).values(options))


def take_documents(connection: sa.Connection, path: Path) -> None:
    connection.execute(added_paths.update().where(added_paths.c.path == path).values(with_documents=True))


def forget(connection: sa.Connection, path: Path) -> None:
    connection.execute(added_paths.delete().where(added_paths.c.path == path))


def all_added(connection: sa.Connection) -> list[AddedPath]:
    return read_all(AddedPath, connection.execute(added_paths.select().order_by(added_paths.c.path)))


def options_at(connection: sa.Connection, path: Path) -> dict[str, Any]:
    """Each option comes from the nearest added path that has it."""
    around = added_paths.select().where(added_paths.c.path.in_([path, *path.parents])).order_by(added_paths.c.path)
    rows = connection.execute(around).mappings().all()
    return {name: row[name] for row in rows for name in _OPTIONS if row[name] is not None}


def show_of(connection: sa.Connection, folder: Path) -> int | None:
    return connection.scalar(sa.select(table.c.show_id).where(table.c.path == folder))


def shares_show(connection: sa.Connection, folder: Path) -> bool:
    """Whether it is an episode's own folder: its show is that of a folder above it."""
    above = sa.select(table.c.show_id).where(table.c.path.in_(list(folder.parents)))
    return (
        connection.scalar(sa.select(table.c.show_id).where(table.c.path == folder, table.c.show_id.in_(above)))
        is not None
    )


def with_shows(connection: sa.Connection) -> dict[str, Folder]:
    return {folder.path: folder for folder in read_all(Folder, connection.execute(table.select()))}


def set_show(connection: sa.Connection, folder: Path, show_id: int, inode: int | None) -> None:
    connection.execute(table.delete().where(table.c.path == folder))
    connection.execute(table.insert().values(path=folder, show_id=show_id, inode=inode))
