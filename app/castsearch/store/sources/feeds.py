"""Subscriptions. A feed has a show of its own, and is known by that show's id. Its URLs are for the owner alone."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from castsearch.store import problems, shows
from castsearch.store.tables import Moment, Text, metadata
from castsearch_ingest.http.addresses import Access

STAGE = "feed"

table = sa.Table(
    "feeds",
    metadata,
    sa.Column("show_id", sa.ForeignKey("shows.id"), primary_key=True, autoincrement=False),
    sa.Column("url", Text, nullable=False),  # Where it is now.
    sa.Column("first_url", Text, nullable=False),  # Where it was when it was added.
    sa.Column("typed_url", Text, nullable=False),  # What the owner typed: the feed, its web page, or a list of feeds.
    sa.Column("followed", sa.Boolean, nullable=False, default=True),  # The row stays, in case it is added again.
    sa.Column("closed", sa.Boolean, nullable=False, default=False),  # It is, or once was, not meant for everyone.
    sa.Column("latest", sa.Integer),  # How many episodes of its backlog to transcribe; NULL is all.
    sa.Column("backlog_until", Moment),  # An episode found later, but no newer than this, is backlog too.
    sa.Column("unread_pages", sa.JSON, nullable=False, default=list),
    sa.Column("etag", Text),
    sa.Column("last_modified", Text),
    sa.Column("digest", Text),
    sa.Column("checked", Moment),
    sa.Column("fetched", Moment),  # When its whole body last came; NULL until it has been read once.
)

_show = shows.table.c
_WITH_SHOW = sa.select(table, _show.title, _show.private, _show.removed, _show.edited).join_from(table, shows.table)


def create(connection: sa.Connection, show_id: int, **fields: Any) -> None:
    connection.execute(table.insert(), {"show_id": show_id, **fields})


def get(connection: sa.Connection, show_id: int) -> sa.Row | None:
    """With its show's `title`, `private`, `removed` and `edited`, as every row from this file is."""
    return connection.execute(_WITH_SHOW.where(table.c.show_id == show_id)).first()


def at(connection: sa.Connection, urls: Collection[str]) -> sa.Row | None:
    """The feed that is, or first was, at one of these addresses."""
    chosen = _WITH_SHOW.where(table.c.url.in_(urls) | table.c.first_url.in_(urls))
    return connection.execute(chosen.order_by(_show.removed, ~table.c.followed, table.c.show_id)).first()


def titled(connection: sa.Connection, title: str) -> list[sa.Row]:
    return list(connection.execute(_WITH_SHOW.where(_show.title == title).order_by(table.c.show_id)))


def subscribed(connection: sa.Connection) -> list[sa.Row]:
    """In order of id, each with the `problem` and `retry_at` of its last fetch, if that failed."""
    problem = problems.table.c
    chosen = _WITH_SHOW.add_columns(problem.reason.label("problem"), problem.retry_at).outerjoin_from(
        table, problems.table, (problem.stage == STAGE) & (problem.show_id == table.c.show_id)
    )
    chosen = chosen.where(table.c.followed, ~_show.removed)
    return list(connection.execute(chosen.order_by(table.c.show_id)))


def update(connection: sa.Connection, show_ids: Collection[int], **fields: Any) -> None:
    if show_ids:
        connection.execute(table.update().where(table.c.show_id.in_(show_ids)).values(fields))


def access_for_show(connection: sa.Connection, show_id: int) -> Access:
    """The origin that is trusted, and the credentials to send, when fetching this show's links."""
    return Access(connection.scalar(sa.select(table.c.typed_url).where(table.c.show_id == show_id)))
