"""Copy every table from one database to another, of either kind."""

from collections.abc import Callable
from pathlib import Path

import sqlalchemy as sa

from castsearch.store import archive, episodes, problems, sessions, shows
from castsearch.store.derived import recordings
from castsearch.store.sources import feed_items, files, folders
from castsearch.store.tables import whole_schema

_ROWS_AT_ONCE = 500
_SQLITE_COUNTERS = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))


def count_rows(connection: sa.Connection) -> int:
    return sum(connection.scalar(sa.select(sa.func.count()).select_from(table)) or 0 for table in _tables())


def holds_anything(connection: sa.Connection) -> bool:
    return connection.scalar(sa.select(shows.table.c.id).limit(1)) is not None


def replace_contents(source: sa.Connection, target: sa.Connection, advance: Callable[[float], None]) -> None:
    """Both are at this program's schema. No id that either has ever given out will be given again."""
    last_ids = {table: max(_last_id(source, table), _last_id(target, table)) for table in _numbered_tables()}
    copied = [table for table in _tables() if table is not archive.table]
    sessions.delete_all(target)  # They are never copied, or a restore would reopen those that have ended.
    for table in reversed(copied):
        target.execute(table.delete())
    for table in copied:
        for rows in source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
            advance(len(rows))
    for table, last in last_ids.items():
        _set_last_id(target, table, last)
    archive.succeed(target, archive.get(source))
    advance(1)


def recording_marks(connection: sa.Connection) -> dict[int, tuple[object, ...]]:
    """Return what tells each episode's recording from one that another archive keeps under the same id."""
    copy, episode = recordings.table.c, episodes.table.c
    source = sa.func.coalesce(copy.source_stamp, feed_items.table.c.audio_key, episode.audio_url)
    chosen = sa.select(copy.episode_id, copy.duration, source)
    chosen = chosen.select_from(recordings.table.join(episodes.table).outerjoin(feed_items.table))
    return {row[0]: tuple(row[1:]) for row in connection.execute(chosen)}


def file_digests(connection: sa.Connection, folder: Path) -> dict[Path, str]:
    """Return the digest of each known file in or below a folder."""
    file = files.table.c
    chosen = sa.select(file.folder, file.name, file.digest).where(files.inside(file.folder, folder))
    return {Path(row.folder, row.name): row.digest for row in connection.execute(chosen)}


def move_paths(connection: sa.Connection, old: Path, new: Path) -> None:
    """Point whatever names a file below one folder at the same file below another."""
    paths = (files.table.c.folder, folders.table.c.path, folders.added_paths.c.path, episodes.table.c.audio_path)
    for column in (*paths, problems.table.c.subject):
        for path in connection.scalars(sa.select(column).distinct()).all():
            if path and Path(path).is_relative_to(old):
                moved = str(new / Path(path).relative_to(old))
                connection.execute(column.table.update().where(column == path).values({column: moved}))


def _tables() -> list[sa.Table]:
    """List the tables to copy, each after those that it refers to."""
    return [table for table in whole_schema().sorted_tables if table is not sessions.table]


def _numbered_tables() -> list[sa.Table]:
    return [table for table in _tables() if table.autoincrement_column is not None]


def _last_id(connection: sa.Connection, table: sa.Table) -> int:
    """The counter, which is past the highest id when the newest rows have been deleted."""
    if connection.dialect.name == "sqlite":
        counter = sa.select(_SQLITE_COUNTERS.c.seq).where(_SQLITE_COUNTERS.c.name == table.name)
    else:
        counter = sa.select(sa.func.pg_sequence_last_value(_sequence(table)))
    highest = sa.select(sa.func.max(table.primary_key.columns[0]))
    return max(connection.scalar(counter) or 0, connection.scalar(highest) or 0)


def _set_last_id(connection: sa.Connection, table: sa.Table, last: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(_SQLITE_COUNTERS.delete().where(_SQLITE_COUNTERS.c.name == table.name))
        connection.execute(_SQLITE_COUNTERS.insert().values(name=table.name, seq=last))
    elif last:
        connection.execute(sa.select(sa.func.setval(_sequence(table), last)))


def _sequence(table: sa.Table) -> sa.Function:
    return sa.func.pg_get_serial_sequence(table.name, table.primary_key.columns[0].name)
