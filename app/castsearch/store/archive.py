"""The one row that describes the archive as a whole, and its counters."""

import secrets
import uuid
from dataclasses import asdict, dataclass
from typing import Annotated

import sqlalchemy as sa

from castsearch.store.records import Lookup, column, table_of


@dataclass(frozen=True, slots=True)
class ArchiveState:
    id: Annotated[int, column(type_=sa.Integer, primary_key=True, autoincrement=False)]
    uid: str  # Tells a local cache that it was built from another database.
    token: str
    last_change: Annotated[int, column(default=0)]
    last_segment_id: Annotated[int, column(default=0)]


table = table_of("archive", ArchiveState)
_STATE = Lookup(ArchiveState, table.select())
_ADVANCE = {
    name: table.update().values({name: table.c[name] + sa.bindparam("step")}).returning(table.c[name])
    for name in ("last_change", "last_segment_id")
}


def create_if_missing(connection: sa.Connection) -> None:
    if connection.scalar(sa.select(table.c.id)) is None:
        connection.execute(table.insert().values(id=1, uid=uuid.uuid4().hex, token=secrets.token_urlsafe(32)))


def get(connection: sa.Connection) -> ArchiveState:
    return _STATE(connection)[0]


def succeed(connection: sa.Connection, other: ArchiveState) -> None:
    """Go on from another archive's row. The new uid has every local cache rebuilt."""
    own = get(connection)
    counters = {name: max(getattr(own, name), getattr(other, name)) for name in _ADVANCE}
    connection.execute(table.update().values({**asdict(other), **counters, "uid": uuid.uuid4().hex}))


def change_token(connection: sa.Connection) -> str:
    token = secrets.token_urlsafe(32)
    connection.execute(table.update().values(token=token))
    return token


def hold(connection: sa.Connection) -> None:
    """Keep other writers waiting until this transaction ends, so that changes commit in the order of their numbers."""
    connection.execute(sa.select(table.c.id).with_for_update())


def next_change(connection: sa.Connection) -> int:
    """Number a change. Running servers notice the new number, and look for the rows that carry it."""
    return connection.execute(_ADVANCE["last_change"], {"step": 1}).scalar_one()


def reserve_segment_ids(connection: sa.Connection, count: int) -> range:
    last = connection.execute(_ADVANCE["last_segment_id"], {"step": count}).scalar_one()
    return range(last - count + 1, last + 1)
