"""Connections, transactions and named locks, alike on SQLite and PostgreSQL."""

import contextlib
import sqlite3
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from castsearch.store import archive
from castsearch_ingest.errors import BadInput, CastsearchError

WRITER_PATIENCE_SECONDS = 120

Connection = sa.Connection
DatabaseError = sa.exc.DatabaseError

# Both ends notice within a minute or so that the other's machine has gone, which frees its locks.
_LIBPQ_OPTIONS = {
    "connect_timeout": "10",
    "client_encoding": "utf8",
    "keepalives_idle": "30",
    "keepalives_interval": "5",
}
_SESSION_OPTIONS = "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 5"
# Indexing and backups work for minutes inside one read, and a job's lock is a session that waits and then idles.
_LIMITS_ON_TRANSACTIONS = ["idle_in_transaction_session_timeout", "transaction_timeout"]
_LIMITS_ON_LOCKS = ["idle_session_timeout", "lock_timeout", "statement_timeout"]
_LIFT = "SELECT set_config(name, '0', false) FROM pg_settings WHERE name = ANY(%s)"  # Older servers lack some.
_KEPT_CONNECTIONS, _MOST_CONNECTIONS = 4, 12  # For each process. PostgreSQL allows 100 in all by default.
_CALM_SECONDS = 5
_SERVER_IS_FULL = ("too many clients", "too many connections", "connection slots")  # libpq gives no code for it.
_FULL_PATIENCE_SECONDS = 20
_LOCK_HOLDERS = sa.text("SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted")


class Database:
    def __init__(self, url: str) -> None:
        self.engine = _create_engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._lock_holders: set[int] = set()  # The PostgreSQL processes that hold locks for us.

    @contextlib.contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """Every query inside sees the database as it was at the first."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    def connect(self) -> sa.Connection:
        """For a single query, which needs no transaction to be consistent."""
        return self.engine.connect()

    @contextlib.contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One writer at a time, so do slow work outside. Commits unless the block raises. Do not nest."""
        with self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                archive.hold(connection)
                self._check_locks(connection)
            yield connection

    @contextlib.contextmanager
    def lock(self, name: str, *, wait: bool = False) -> Iterator[bool]:
        """Yield whether this process got the lock. It holds across machines, and ends when its holder dies."""
        with (self._file_lock if self.is_sqlite else self._advisory_lock)(name, wait) as held:
            yield held

    def empty_log(self) -> None:
        """Empty SQLite's write-ahead log, which holds pages as they were before a deletion, unless it is being read."""
        if self.is_sqlite:
            with contextlib.closing(sqlite3.connect(self.engine.url.database or "", timeout=1)) as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def _check_locks(self, connection: sa.Connection) -> None:
        """A restart of the server frees our locks without a word, and another machine may have taken up the job."""
        ours = self._lock_holders.copy()
        if ours and ours.difference(connection.scalars(_LOCK_HOLDERS)) & self._lock_holders:
            raise CastsearchError("The database connection was lost during this job. Run it again to go on from here.")

    @contextlib.contextmanager
    def _file_lock(self, name: str, wait: bool) -> Iterator[bool]:
        import filelock  # Slow to import, and reading needs none.

        folder = Path(f"{self.engine.url.database}-locks")
        lock = filelock.FileLock(folder / name, timeout=-1 if wait else 0)
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(filelock.Timeout):
                stack.enter_context(lock)
            yield lock.is_locked

    @contextlib.contextmanager
    def _advisory_lock(self, name: str, wait: bool) -> Iterator[bool]:
        take = sa.func.pg_advisory_lock if wait else sa.func.pg_try_advisory_lock
        key = sa.cast(zlib.crc32(f"castsearch {name}".encode()), sa.BigInteger)
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.detach()  # It is held for a whole job, so it takes no place in the pool and never returns to it.
            connection.exec_driver_sql(_LIFT, (_LIMITS_ON_LOCKS,))
            taken, pid = connection.execute(sa.select(take(key), sa.func.pg_backend_pid())).one()
            if taken is False:  # Waiting returns nothing.
                yield False
                return
            self._lock_holders.add(pid)
            try:
                yield True
            finally:
                self._lock_holders.discard(pid)
                with contextlib.suppress(sa.exc.OperationalError):  # A lost connection took the lock with it.
                    connection.execute(sa.select(sa.func.pg_advisory_unlock(key)))


def _create_engine(address: str) -> sa.Engine:
    if address.startswith("sqlite:///"):
        # Not parsed as a URL, since a folder's name may hold ? or %.
        url = sa.URL.create("sqlite", database=address.removeprefix("sqlite:///"))
        options = {"timeout": WRITER_PATIENCE_SECONDS, "isolation_level": None}
        engine = sa.create_engine(url, connect_args=options, pool_size=0, pool_use_lifo=True, hide_parameters=True)
        sa.event.listen(engine, "connect", _prepare_sqlite)
        return engine
    if not address.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
        raise BadInput("CASTSEARCH_DATABASE_URL must start with sqlite:/// or postgresql://")
    try:
        url = sa.make_url(address).set(drivername="postgresql+psycopg")
        url = url.set(query={**_LIBPQ_OPTIONS, **url.query})
        sizes = {"pool_size": _MOST_CONNECTIONS, "max_overflow": 0}
        engine = sa.create_engine(url, pool_pre_ping=True, hide_parameters=True, **sizes)
    except ModuleNotFoundError as error:
        raise BadInput("PostgreSQL needs the `postgres` extra: pip install '.[postgres]'") from error
    except (ValueError, sa.exc.ArgumentError) as error:
        raise BadInput("CASTSEARCH_DATABASE_URL is not a valid address") from error
    sa.event.listen(engine, "do_connect", _connect_patiently)
    sa.event.listen(engine, "connect", _prepare_postgresql)
    _shrink_when_calm(engine)
    return engine


def _shrink_when_calm(engine: sa.Engine) -> None:
    """Close a rush's connections once it is over. The pool's own overflow would reopen them all through it."""
    last_busy = 0.0

    @sa.event.listens_for(engine, "checkin")
    def returned(connection: object, record: Any) -> None:
        nonlocal last_busy
        pool: Any = engine.pool
        in_use = pool.checkedout()  # This one too.
        if in_use > _KEPT_CONNECTIONS:
            last_busy = time.monotonic()
        elif in_use == 1 and pool.checkedin() >= _KEPT_CONNECTIONS and time.monotonic() - last_busy > _CALM_SECONDS:
            engine.dispose()
            if connection:  # It would go back to the pool that has just been dropped.
                record.close()


def _connect_patiently(dialect: Any, _record: object, arguments: list[Any], options: dict[str, Any]) -> Any:
    """Wait for a server that has no connection free. Other processes give theirs back when a rush is over."""
    deadline = time.monotonic() + _FULL_PATIENCE_SECONDS
    while True:
        try:
            return dialect.connect(*arguments, **options)
        except dialect.loaded_dbapi.OperationalError as error:
            if time.monotonic() > deadline or not any(words in str(error) for words in _SERVER_IS_FULL):
                raise
        time.sleep(0.2)


def _prepare_postgresql(connection: Any, _: object) -> None:
    connection.execute(_SESSION_OPTIONS)
    connection.execute(_LIFT, (_LIMITS_ON_TRANSACTIONS,))
    connection.commit()


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript(
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 67108864"
    )


def describe_failure(error: BaseException) -> str | None:
    """One line for a database that is out of reach, full or damaged; None for any other error."""
    if isinstance(error, sa.exc.TimeoutError):
        return "The database cannot be used just now: every connection to it is busy"
    if isinstance(error, sa.exc.OperationalError) or type(error) is sa.exc.DatabaseError:
        reason = str(error.orig).strip() or type(error.orig).__name__
        return f"The database cannot be used just now: {reason.splitlines()[0]}"
    return None
