from dataclasses import dataclass
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from castsearch.store.database import DatabaseError
from castsearch.store.records import Lookup
from castsearch.store.tables import FilePath, Moment


@dataclass
class Thing:
    id: int
    made: datetime | None
    path: str | None
    is_old: bool


def test_a_lookup_gives_the_values_and_the_errors_that_sqlalchemy_would(archive):
    types = {"path": FilePath, "is_old": sa.Boolean, "id": sa.Integer, "made": Moment}
    table = sa.Table("things", sa.MetaData(), *map(sa.Column, types, types.values()))
    things = [Thing(1, datetime(2024, 6, 1, tzinfo=UTC), "a.mp3", True), Thing(2, None, None, False)]
    look_up = Lookup(Thing, table.select().where(table.c.id.in_([Lookup.IDS])).order_by(table.c.id))

    with pytest.raises(DatabaseError, match="things"), archive.database.connect() as connection:
        look_up(connection, [1])
    with archive.database.write() as connection:
        table.create(connection)
        connection.execute(table.insert(), list(map(vars, things)))

        assert look_up(connection, {1, 2, 3}) == things
        assert look_up(connection, []) == []
