"""The owner's files as they were when last read, and the episode that each belongs to."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from uuid import uuid4

import sqlalchemy as sa

from castsearch.store import episodes, shows
from castsearch.store.records import Flag, column, read_all, table_of
from castsearch.store.tables import FilePath


@dataclass(frozen=True, slots=True)
class _Columns:
    folder: Annotated[str, column(type_=FilePath, primary_key=True)]
    name: Annotated[str, column(type_=FilePath, primary_key=True)]
    stem: Annotated[str, column(type_=FilePath)]  # What the files of one episode share.
    size: int
    modified: int  # Nanoseconds.
    digest: str
    episode_id: Annotated[int | None, column(references="episodes.id", index=True)]  # Null until they make one.
    inode: int | None
    gone: Flag  # A scan has found it missing. The row stays, since the file may turn up elsewhere.
    stamp: int | None  # Of how it was read, and with which side files. Null if by the first release.


class KnownFile(NamedTuple):
    folder: str
    name: str
    stem: str
    size: int
    modified: int
    inode: int | None
    digest: str
    gone: bool
    stamp: int | None
    episode_id: int  # 0 while it has no episode.
    show_id: int
    removed: bool | None
    show_removed: bool | None


table = table_of("files", _Columns)

STALE = -1  # As a size, it has the next scan read the file again.

_WITH_STATE = sa.select(
    *(each for each in table.c if each.name != "episode_id"),
    *(sa.func.coalesce(each, 0).label(each.name) for each in (table.c.episode_id, episodes.table.c.show_id)),
    episodes.table.c.removed,
    shows.table.c.removed.label("show_removed"),
).select_from(table.outerjoin(episodes.table).outerjoin(shows.table))
_ONE = (table.c.folder == sa.bindparam("in_folder"), table.c.name == sa.bindparam("file_name"))
_DELETE, _UPDATE, _INSERT = table.delete().where(*_ONE), table.update().where(*_ONE), table.insert()
_DIGEST = sa.select(table.c.digest).where(*_ONE, table.c.episode_id == sa.bindparam("episode"))


def inside(column: sa.Column, folder: Path) -> sa.ColumnElement[bool]:
    """The folder and all below it, as a range that an index can serve."""
    prefix = os.path.join(folder, "")  # noqa: PTH118
    return (column == folder) | ((column >= prefix) & (column < prefix[:-1] + chr(ord(os.sep) + 1)))


def below(connection: sa.Connection, folder: Path, *, negated: bool = False) -> list[KnownFile]:
    """Return the files in or below a folder, or all the others."""
    within = inside(table.c.folder, folder)
    return read_all(KnownFile, connection.execute(_WITH_STATE.where(~within if negated else within)))


def removed_below(connection: sa.Connection, folder: Path) -> list[KnownFile]:
    """Return the files of removed episodes that are still there."""
    is_out = episodes.table.c.removed | shows.table.c.removed
    return read_all(
        KnownFile, connection.execute(_WITH_STATE.where(inside(table.c.folder, folder), is_out, ~table.c.gone))
    )


def of_folder(connection: sa.Connection, folder: Path) -> list[KnownFile]:
    return read_all(KnownFile, connection.execute(_WITH_STATE.where(table.c.folder == folder)))


def of_episode(connection: sa.Connection, episode_id: int) -> list[KnownFile]:
    return read_all(KnownFile, connection.execute(_WITH_STATE.where(table.c.episode_id == episode_id)))


def digest_at(connection: sa.Connection, episode_id: int, path: Path) -> str | None:
    return connection.scalar(_DIGEST, {"in_folder": path.parent, "file_name": path.name, "episode": episode_id})


def any_kept_in(connection: sa.Connection, folder: Path) -> bool:
    """Whether any file in or below this folder belongs to an episode that is still in the archive."""
    kept = _WITH_STATE.where(inside(table.c.folder, folder), ~episodes.table.c.removed, ~shows.table.c.removed)
    return connection.execute(kept.limit(1)).first() is not None


def exchange(connection: sa.Connection, old: Sequence[KnownFile], new: Sequence[dict[str, Any]]) -> None:
    if old:
        connection.execute(_DELETE, [_key(row) for row in old])
    if new:
        connection.execute(_INSERT, new)


def update(connection: sa.Connection, rows: Sequence[KnownFile], **fields: Any) -> None:
    if rows:
        connection.execute(_UPDATE, [_key(row) | fields for row in rows])


def set_marks(connection: sa.Connection, rows: Sequence[KnownFile]) -> None:
    """Store these rows' times and inodes, and that their files are there."""
    if rows:
        marks = [_key(row) | {"modified": row.modified, "inode": row.inode, "gone": False} for row in rows]
        connection.execute(_UPDATE, marks)


def mark_gone(connection: sa.Connection, rows: Sequence[KnownFile]) -> None:
    exchange(connection, [row for row in rows if not row.episode_id], [])
    update(connection, rows, gone=True)


def set_aside(connection: sa.Connection, rows: Sequence[KnownFile]) -> list[KnownFile]:
    """Free files' names for another episode's, and return their rows as they are now. No real name has a slash."""
    mark, episode = f"/{uuid4().hex}", episodes.get(connection, rows[0].episode_id)
    for row in rows:
        update(connection, [row], name=row.name + mark, stem=row.stem + mark)
        if episode and episode.audio_path == str(Path(row.folder, row.name)):
            episodes.update(connection, episode.id, audio_path=None)
    return [row._replace(name=row.name + mark, stem=row.stem + mark) for row in rows]


def _key(row: KnownFile) -> dict[str, Any]:
    return {"in_folder": row.folder, "file_name": row.name}
