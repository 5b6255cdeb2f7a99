"""The schema's registry, and column types that behave alike on SQLite and PostgreSQL."""

import importlib
import os
import pkgutil
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(column_0_N_label)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# SQLite numbers rows only through a column declared exactly INTEGER, which is 64 bits wide there.
BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
LARGEST_ID = 2**63 - 1


class Text(sa.TypeDecorator[str]):
    """Text without what a database refuses: NUL and lone surrogates. Each is replaced, so offsets hold."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return storable(value)


def storable(text: str | None) -> str | None:
    return None if text is None else text.replace("\0", " ").encode(errors="replace").decode()


class FilePath(sa.TypeDecorator[str]):
    """Stored as the system's bytes, since a file's name need not be valid Unicode."""

    impl = sa.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | Path | None, dialect: sa.Dialect) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else os.fsdecode(value)


class Moment(sa.TypeDecorator[datetime]):
    """An aware datetime, stored in UTC."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def whole_schema() -> sa.MetaData:
    """Every table. Each is declared beside its queries, so all of those files must have been imported."""
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], "castsearch.store."):
        importlib.import_module(module.name)
    return metadata
