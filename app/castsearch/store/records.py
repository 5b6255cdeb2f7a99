"""Typed records: a table is declared by the dataclass of its rows, and queries return dataclasses."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import starmap
from types import UnionType
from typing import Annotated, Any, TypeVar, get_args, get_origin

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
    quote, mark = connection.dialect.identifier_preparer.quote, "?" if connection.dialect.name == "sqlite" else "%s"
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
