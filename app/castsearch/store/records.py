"""Typed records: a table is declared by the dataclass of its rows, and queries return dataclasses."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import starmap
from types import UnionType
from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin

import sqlalchemy as sa

from castsearch.store.tables import BigInt, Moment, Text, metadata, storable

Record = TypeVar("Record")

_TYPES = {int: BigInt, float: sa.Float, bool: sa.Boolean, str: Text, bytes: sa.LargeBinary, datetime: Moment}

column = dict  # In `Annotated`: the arguments of `sa.Column`, and `references` for a foreign key.
Id = Annotated[int, column(primary_key=True)]
Flag = Annotated[bool, column(default=False)]
SmallInt = Annotated[int, column(type_=sa.Integer)]


def table_of(name: str, record: type, *constraints: Any, **options: Any) -> sa.Table:
    """Declare a table with a column for each field. `X | None` may be NULL, and a list or dict is stored as JSON."""
    columns = []
    for field, annotation in record.__annotations__.items():
        hint, given = get_args(annotation) if hasattr(annotation, "__metadata__") else (annotation, {})
        kind, nullable = (get_args(hint)[0], True) if isinstance(hint, UnionType) else (hint, False)
        stored = sa.JSON(none_as_null=nullable) if get_origin(kind) in (list, dict) else _TYPES[kind]
        arguments = {"type_": stored, "nullable": nullable, **given}
        keys = [sa.ForeignKey(arguments.pop("references"))] if "references" in given else []
        columns.append(sa.Column(field, *keys, **arguments))
    return sa.Table(name, metadata, *columns, *constraints, **options)


def insert_plain(connection: sa.Connection, table: sa.Table, columns: Mapping[str, Sequence[Any]]) -> None:
    """Insert rows that are given as columns of numbers, bytes and text, several times faster than `table.insert()`."""
    quote, mark = connection.dialect.identifier_preparer.quote, _mark(connection.dialect)
    values = (map(storable, each) if isinstance(table.c[name].type, Text) else each for name, each in columns.items())
    statement = (
        f"INSERT INTO {table.name} ({', '.join(map(quote, columns))}) VALUES ({', '.join([mark] * len(columns))})"
    )
    connection.exec_driver_sql(statement, list(zip(*values, strict=True)))


def read_all(record: type[Record], result: sa.Result) -> list[Record]:
    """Build a dataclass or NamedTuple from each row, matching fields to columns by name."""
    fields = vars(record)["__match_args__"]
    in_order = result if tuple(result.keys()) == fields else result.columns(*fields)  # Which costs as much as a query.
    return list(starmap(record, in_order.all()))


def read_first(record: type[Record], result: sa.Result) -> Record | None:
    return next(iter(read_all(record, result)), None)


class Lookup(Generic[Record]):
    """A query that every search runs. It goes straight to the driver, which takes a third of SQLAlchemy's time."""

    IDS = sa.literal_column("{ids}", BigInt)  # For `in_([Lookup.IDS])`. The query has no other parameter.

    def __init__(self, record: type[Record], chosen: sa.Select) -> None:
        self._record = record
        self._chosen = chosen.with_only_columns(*chosen.selected_columns[vars(record)["__match_args__"]])
        self._compiled = lru_cache(maxsize=4)(self._compile)

    def __call__(self, connection: sa.Connection, ids: Collection[int] = ()) -> list[Record]:
        dialect, driver = connection.dialect, connection.connection.driver_connection
        statement, conversions = self._compiled(dialect)
        statement = statement.format(ids=", ".join([_mark(dialect)] * len(ids)) or "NULL")
        try:
            rows = list(map(list, driver.execute(statement, [*ids]).fetchall()))  # type: ignore[union-attr]
        except dialect.loaded_dbapi.Error as error:
            if dialect.is_disconnect(error, connection.connection, None):
                connection.invalidate(error)
            raise sa.exc.DBAPIError.instance(statement, None, error, dialect.loaded_dbapi.Error) from error
        for row in rows:
            for at, convert in conversions:
                row[at] = convert(row[at])
        return list(starmap(self._record, rows))

    def _compile(self, dialect: sa.Dialect) -> tuple[str, list[tuple[int, Any]]]:
        """Return the SQL, and what converts each column that the driver does not give in its field's type."""
        types = (each.type.dialect_impl(dialect) for each in self._chosen.selected_columns)
        conversions = enumerate(each.result_processor(dialect, None) for each in types)
        return str(self._chosen.compile(dialect=dialect)), [(at, convert) for at, convert in conversions if convert]


def _mark(dialect: sa.Dialect) -> str:
    """Return what stands for a parameter in the driver's own SQL."""
    return "?" if dialect.name == "sqlite" else "%s"
