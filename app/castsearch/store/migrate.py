"""Bring a database to the schema that this program knows."""

import sqlalchemy as sa

from castsearch.resources import resource_dir
from castsearch.store import archive
from castsearch.store.database import Database
from castsearch_ingest.errors import CastsearchError


def migrate(database: Database) -> None:
    # Importing Alembic would double the time of a short command, so first see whether it is needed.
    known = sorted(path.name.partition("_")[0] for path in (resource_dir("migrations") / "versions").glob("[0-9]*.py"))
    if _is_current(database, known):
        return
    with database.lock("migrate", wait=True):
        if not _is_current(database, known):  # Else a process that started with this one has done it.
            kept_deleted_text = database.is_sqlite and _stored_revision(database) == "0001"
            _bring_up_to_date(database)
            if kept_deleted_text:  # In free pages, which are now overwritten as they are freed.
                with database.connect() as connection:
                    connection.exec_driver_sql("VACUUM")


def _is_current(database: Database, known: list[str]) -> bool:
    stored = _stored_revision(database)
    if stored is not None and stored not in known:
        raise CastsearchError(
            f"The database is at schema {stored}, newer than this program's {known[-1]}. Upgrade Castsearch to open it."
        )
    return stored == known[-1]


def _stored_revision(database: Database) -> str | None:
    with database.read() as connection:
        if not sa.inspect(connection).has_table("alembic_version"):
            return None
        return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))


def upgrade(connection: sa.Connection, revision: str) -> None:
    from alembic import command, config

    options = config.Config()
    options.set_main_option("script_location", str(resource_dir("migrations")).replace("%", "%%"))
    options.attributes["connection"] = connection
    command.upgrade(options, revision)


def _bring_up_to_date(database: Database) -> None:
    """In one transaction, so that a migration that is cut short changes nothing."""
    with database.engine.begin() as connection:
        if database.is_sqlite:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        upgrade(connection, "head")
        archive.create_if_missing(connection)
