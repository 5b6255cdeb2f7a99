"""The owner's sessions and unused sign-in links. Only a digest of each secret is stored."""

from datetime import datetime

import sqlalchemy as sa

from castsearch.store.tables import Moment, Text, metadata, now

table = sa.Table(
    "sessions",
    metadata,
    sa.Column("digest", Text, primary_key=True),
    sa.Column("expires", Moment, nullable=False),
)


def create(connection: sa.Connection, digest: str, expires: datetime) -> None:
    connection.execute(table.delete().where(table.c.expires <= now()))
    connection.execute(table.insert().values(digest=digest, expires=expires))


def exists(connection: sa.Connection, digest: str) -> bool:
    return (
        connection.execute(table.select().where(table.c.digest == digest, table.c.expires > now())).first() is not None
    )


def delete(connection: sa.Connection, digest: str) -> bool:
    """End a session, and say whether it was still open."""
    return connection.execute(table.delete().where(table.c.digest == digest, table.c.expires > now())).rowcount > 0


def delete_all(connection: sa.Connection) -> None:
    connection.execute(table.delete())
