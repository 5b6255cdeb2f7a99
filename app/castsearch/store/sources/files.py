"""The owner's files as they were when last read, and the episode that each belongs to."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any
from uuid import uuid4

import sqlalchemy as sa

from castsearch.store import episodes, listings, shows
from castsearch.store.records import column, read_all, table_of
from castsearch.store.tables import FilePath


@dataclass(frozen=True, slots=True)
class _Columns:
    folder: Annotated[str, column(type_=FilePath, primary_key=True)]
    name: Annotated[str, column(type_=FilePath, primary_key=True)]
    stem: Annotated[str, column(type_=FilePath)]  # What the files of one episode share.
    size: int
    modified: int  # Nanoseconds.
    digest: str
    episode_id: Annotated[int | None, column(references="episodes.id")]  # Null while none of them has made an episode.


@dataclass(frozen=True, slots=True)
class KnownFile(_Columns):
    episode_id: int  # 0 while it has no episode.
    show_id: int
    removed: bool | None
    show_removed: bool | None


table = table_of(
    "files", _Columns, sa.Index("ix_files_stem", "folder", "stem"), sa.Index("ix_files_digest", "digest", "name")
)

STALE = -1  # As a size, it has the next scan read the file again.
_MOST_TWINS = 20

_WITH_STATE = sa.select(
    *(each for each in table.c if each.name != "episode_id"),
    *(sa.func.coalesce(each, 0).label(each.name) for each in (table.c.episode_id, episodes.table.c.show_id)),
    episodes.table.c.removed,
    shows.table.c.removed.label("show_removed"),
).select_from(table.outerjoin(episodes.table).outerjoin(shows.table))
_IN_FOLDER = table.c.folder == sa.bindparam("in_folder")
_OF_STEMS = _WITH_STATE.where(_IN_FOLDER, table.c.stem.in_(sa.bindparam("stems", expanding=True)))
_STEMS_OF = sa.select(table.c.stem).where(_IN_FOLDER, table.c.name.in_(sa.bindparam("names", expanding=True)))
_TWINS = _WITH_STATE.where(table.c.digest == sa.bindparam("digest"), table.c.episode_id.is_not(None))
_NAMESAKES = _TWINS.where(table.c.name == sa.bindparam("name")).limit(_MOST_TWINS)
_ANY_TWINS = _TWINS.limit(_MOST_TWINS)
_DELETE = table.delete().where(_IN_FOLDER, table.c.name == sa.bindparam("file_name"))
_INSERT = table.insert()


def inside(column: sa.Column, folder: Path) -> sa.ColumnElement[bool]:
    """The folder and all below it, as a range that an index can serve."""
    prefix = os.path.join(folder, "")  # noqa: PTH118
    return (column == folder) | ((column >= prefix) & (column < prefix[:-1] + chr(ord(os.sep) + 1)))


def of_folder(connection: sa.Connection, folder: Path) -> list[KnownFile]:
    return read_all(KnownFile, connection.execute(_WITH_STATE.where(_IN_FOLDER), {"in_folder": folder}))


def private(connection: sa.Connection) -> list[KnownFile]:
    return read_all(KnownFile, connection.execute(_WITH_STATE.where(listings.is_private)))


def of_stems(connection: sa.Connection, folder: Path, stems: Collection[str]) -> list[KnownFile]:
    return read_all(KnownFile, connection.execute(_OF_STEMS, {"in_folder": folder, "stems": list(stems)}))


def stems_of(connection: sa.Connection, folder: Path, names: Collection[str]) -> set[str]:
    return set(connection.scalars(_STEMS_OF, {"in_folder": folder, "names": list(names)}))


def twins(connection: sa.Connection, digest: str, name: str) -> Sequence[KnownFile]:
    """Some of the known files with this content, those of the same name first."""
    found = read_all(KnownFile, connection.execute(_ANY_TWINS, {"digest": digest}))
    return (
        read_all(KnownFile, connection.execute(_NAMESAKES, {"digest": digest, "name": name})) + found if found else []
    )


def knows_folder(connection: sa.Connection, folder: Path) -> bool:
    return connection.execute(table.select().where(table.c.folder == folder).limit(1)).first() is not None


def any_kept_in(connection: sa.Connection, folder: Path) -> bool:
    """Whether any file in or below this folder belongs to an episode that is still in the archive."""
    kept = _WITH_STATE.where(inside(table.c.folder, folder), ~episodes.table.c.removed, ~shows.table.c.removed)
    return connection.execute(kept.limit(1)).first() is not None


def replace(connection: sa.Connection, old: Sequence[KnownFile], new: Sequence[dict[str, Any]]) -> None:
    if old:
        connection.execute(_DELETE, [{"in_folder": row.folder, "file_name": row.name} for row in old])
    if new:
        connection.execute(_INSERT, new)


def set_aside(connection: sa.Connection, rows: Sequence[KnownFile]) -> None:
    """Free an episode's file names for another. Its files then count as gone, and are known by content alone."""
    mark = f"/{uuid4().hex}"
    for row in rows:
        connection.execute(_update(row).values(name=row.name + mark, stem=row.stem + mark))


def is_set_aside(row: KnownFile) -> bool:
    return "/" in row.name


def move_folder(connection: sa.Connection, old: Path, new: Path) -> None:
    connection.execute(table.update().where(table.c.folder == old).values(folder=new, size=STALE))


def mark_stale(connection: sa.Connection, rows: Sequence[KnownFile]) -> None:
    for row in rows:
        connection.execute(_update(row).values(size=STALE))


def _update(row: KnownFile) -> sa.Update:
    return table.update().where(table.c.folder == row.folder, table.c.name == row.name)
