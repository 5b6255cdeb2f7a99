"""Subscriptions. A feed has a show of its own, and is known by that show's id. Its URLs are for the owner alone."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store import problems, shows
from castsearch.store.records import Flag, column, read_all, read_first, table_of

STAGE = "feed"


@dataclass(frozen=True, slots=True)
class _Columns:
    show_id: Annotated[int, column(references="shows.id", primary_key=True, autoincrement=False)]
    url: str  # Where it is now.
    first_url: str  # Where it was when it was added.
    typed_url: str  # What the owner typed: the feed, its web page, or a list of feeds.
    followed: Annotated[bool, column(default=True)]  # The row stays, in case it is added again.
    closed: Flag  # It is, or once was, not meant for everyone.
    latest: Annotated[int | None, column(type_=sa.Integer)]  # How much of its backlog to transcribe; NULL is all.
    backlog_until: datetime | None  # An episode found later, but no newer than this, is backlog too.
    unread_pages: Annotated[list[str], column(default=list)]
    etag: str | None
    last_modified: str | None
    digest: str | None
    checked: datetime | None
    fetched: datetime | None  # When its whole body last came; NULL until it has been read once.


@dataclass(frozen=True, slots=True)
class StoredFeed(_Columns):
    title: str  # These four are its show's.
    private: bool
    removed: bool
    edited: list[str]
    problem: str | None  # Why its last fetch failed.
    retry_at: datetime | None


table = table_of("feeds", _Columns)

_show, _problem = shows.table.c, problems.table.c
_WITH_SHOW = (
    sa.select(
        table, *_show["title", "private", "removed", "edited"], _problem.reason.label("problem"), _problem.retry_at
    )
    .join_from(table, shows.table)
    .outerjoin(problems.table, (_problem.stage == STAGE) & (_problem.show_id == table.c.show_id))
)


def create(connection: sa.Connection, show_id: int, **fields: Any) -> None:
    connection.execute(table.insert(), {"show_id": show_id, **fields})


def get(connection: sa.Connection, show_id: int) -> StoredFeed | None:
    return read_first(StoredFeed, connection.execute(_WITH_SHOW.where(table.c.show_id == show_id)))


def at(connection: sa.Connection, urls: Collection[str]) -> StoredFeed | None:
    """The feed that is, or first was, at one of these addresses."""
    chosen = _WITH_SHOW.where(table.c.url.in_(urls) | table.c.first_url.in_(urls))
    return read_first(
        StoredFeed, connection.execute(chosen.order_by(_show.removed, ~table.c.followed, table.c.show_id))
    )


def titled(connection: sa.Connection, title: str) -> list[StoredFeed]:
    """Return those with this title, and the private ones whose own title the owner has replaced."""
    chosen = _WITH_SHOW.where((_show.title == title) | _show.private).order_by(table.c.show_id)
    return [
        feed
        for feed in read_all(StoredFeed, connection.execute(chosen))
        if feed.title == title or "title" in feed.edited
    ]


def subscribed(connection: sa.Connection) -> list[StoredFeed]:
    chosen = _WITH_SHOW.where(table.c.followed, ~_show.removed)
    return read_all(StoredFeed, connection.execute(chosen.order_by(table.c.show_id)))


def unfollowed_ids(connection: sa.Connection) -> set[int]:
    return set(connection.scalars(sa.select(table.c.show_id).where(~table.c.followed)))


def update(connection: sa.Connection, show_ids: Collection[int], **fields: Any) -> None:
    if show_ids:
        connection.execute(table.update().where(table.c.show_id.in_(show_ids)).values(fields))


def typed_url(connection: sa.Connection, show_id: int) -> str | None:
    """Return the address that the owner typed, whose origin is trusted when this show's links are fetched."""
    return connection.scalar(sa.select(table.c.typed_url).where(table.c.show_id == show_id))
