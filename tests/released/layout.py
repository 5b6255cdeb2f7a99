"""Lay out a copy of the released archive and its sources, and read databases without the product."""

import contextlib
import json
import os
import shutil
import sqlite3
import tarfile
import zipfile
from datetime import datetime
from pathlib import Path

RELEASED = Path(__file__).parent / "0001"
DATABASE = "castsearch.db"
DATA_DIR, PODCASTS, FEED_HOST = "/srv/castsearch", "/srv/podcasts", "127.0.0.1:48631"


class Layout:
    """The fixture under `root`, with its feed on `server`. Stored paths and addresses are re-pointed to match."""

    def __init__(self, root, server):
        self.root, self.server = root, server
        self.podcasts = shutil.copytree(RELEASED / "sources/podcasts", root / "podcasts")
        self.original = unpack_data(root / "original")
        self.rows = stored_rows(self.original / DATABASE)
        self._set_times(PODCASTS, self.podcasts)
        self.feed = {path.name: path.read_text("utf-8") for path in (RELEASED / "sources/feed").iterdir()}
        self.serve_feed()

    def serve_feed(self):
        for name, text in self.feed.items():
            self.server.serve(f"/{name}", text.replace(FEED_HOST, self.server.host))

    def places(self, data_dir):
        return {DATA_DIR: str(data_dir), PODCASTS: str(self.podcasts), FEED_HOST: self.server.host}

    def data_folder(self, data_dir):
        unpack_data(data_dir)
        self._set_times(DATA_DIR, data_dir)
        _repoint(data_dir / DATABASE, self.places(data_dir))

    def postgresql(self, url, data_dir):
        import psycopg

        self.data_folder(data_dir)
        (data_dir / DATABASE).unlink()
        dump = (RELEASED / "postgresql.sql").read_text("utf-8")
        for old, new in self.places(data_dir).items():
            dump = dump.replace(old, new).replace(old.encode().hex(), os.fsencode(new).hex())
        with psycopg.connect(url) as connection:
            connection.execute(dump)

    def backup(self):
        """Its uploads keep their stored paths, since moving those is the restore's job."""
        target = self.root / "backup.zip"
        with zipfile.ZipFile(RELEASED / "backup.zip") as old, zipfile.ZipFile(target, "w") as new:
            database = Path(old.extract(DATABASE, self.root / "backup"))
            _repoint(database, self.places(DATA_DIR))
            for name in old.namelist():
                new.writestr(name, database.read_bytes() if name == DATABASE else old.read(name))
        return target

    def _set_times(self, old, new):
        """Give files the times that the archive knows, which Git does not keep."""
        for file in self.rows["files"]:
            path = Path(os.fsdecode(file["folder"]), os.fsdecode(file["name"]))
            if path.is_relative_to(old):
                os.utime(new / path.relative_to(old), ns=(file["modified"], file["modified"]))


def unpack_data(folder):
    with tarfile.open(RELEASED / "data.tar.gz") as bundle:
        bundle.extractall(folder, filter="data")
    return folder


def repointed(value, places):
    """A stored value, with each old path or address in it replaced."""
    if isinstance(value, list | dict):
        return json.loads(repointed(json.dumps(value), places))
    for old, new in places.items():
        if isinstance(value, str):
            value = value.replace(old, new)
        elif isinstance(value, bytes) and value.startswith(old.encode()):
            value = os.fsencode(new) + value.removeprefix(old.encode())
    return value


def stored_rows(database):
    """Every table's rows as dicts, alike from an SQLite file's path and a PostgreSQL address."""
    if isinstance(database, Path):
        with contextlib.closing(sqlite3.connect(database)) as connection:
            return {table: _sqlite_rows(connection, table, types) for table, types in _schema(connection).items()}
    import psycopg

    with psycopg.connect(database, row_factory=psycopg.rows.dict_row) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        names = [table["tablename"] for table in tables]
        return {name: connection.execute(f'SELECT * FROM "{name}"').fetchall() for name in names}


def _schema(connection):
    """Each table's columns, with their declared types."""
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
    return {
        table: dict(connection.execute("SELECT name, type FROM pragma_table_info(?)", (table,)))
        for (table,) in tables.fetchall()
    }


def _sqlite_rows(connection, table, types):
    readers = {"JSON": json.loads, "DATETIME": datetime.fromisoformat}
    return [
        {
            column: readers[kind](value) if kind in readers and isinstance(value, str) else value
            for (column, kind), value in zip(types.items(), row, strict=True)
        }
        for row in connection.execute(f'SELECT * FROM "{table}"')
    ]


def _repoint(database, places):
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        connection.create_function("repointed", 1, lambda value: repointed(value, places))
        for table, columns in _schema(connection).items():
            changes = ", ".join(f'"{column}" = repointed("{column}")' for column in columns)
            connection.execute(f'UPDATE "{table}" SET {changes}')
