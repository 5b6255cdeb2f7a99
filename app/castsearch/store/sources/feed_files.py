"""The transcripts and chapter files that feeds link to, and when each is next fetched."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from castsearch.store import episodes, problems, shows
from castsearch.store.sources import feeds
from castsearch.store.tables import Moment, Text, metadata

TRANSCRIPT, CHAPTERS = "transcript", "chapters"  # The kinds, which are also their stages in `problems`.

table = sa.Table(
    "feed_files",
    metadata,
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), primary_key=True),
    sa.Column("kind", Text, primary_key=True),
    sa.Column("links", sa.JSON, nullable=False),  # [{"url", "type", "language"}], best first.
    sa.Column("in_use", sa.Integer),  # Which link was read; NULL while none of these has been.
    sa.Column("etag", Text),
    sa.Column("last_modified", Text),
    sa.Column("first_seen", Moment, nullable=False, index=True),
    sa.Column("checked", Moment),
    sa.Column("recheck_at", Moment, index=True),
)

_episode, _show, _problem = episodes.table.c, shows.table.c, problems.table.c
_ITS_PROBLEM = (_problem.stage == table.c.kind) & (_problem.episode_id == table.c.episode_id)
_IN_CONTEXT = (
    sa.select(table, _episode.show_id, _episode.title, _episode.published, feeds.table.c.typed_url)
    .add_columns(_show.title.label("show_title"))
    .select_from(table.join(episodes.table).join(shows.table).join(feeds.table, feeds.table.c.show_id == _show.id))
    .where(~_episode.removed, ~_show.removed)
)
# A publisher's transcript does not replace one from anywhere else.
_WANTED = _IN_CONTEXT.where(
    feeds.table.c.followed,
    (table.c.kind != TRANSCRIPT) | _episode.transcript_origin.is_(None) | (_episode.transcript_origin == "publisher"),
)
_ONE = (table.c.episode_id == sa.bindparam("episode"), table.c.kind == sa.bindparam("of_kind"))


def of_show(connection: sa.Connection, show_id: int) -> dict[tuple[int, str], sa.Row]:
    rows = connection.execute(sa.select(table).join(episodes.table).where(_episode.show_id == show_id))
    return {(row.episode_id, row.kind): row for row in rows}


def transcript_of(connection: sa.Connection, episode_id: int) -> sa.Row | None:
    return connection.execute(_IN_CONTEXT.where(table.c.episode_id == episode_id, table.c.kind == TRANSCRIPT)).first()


def save(connection: sa.Connection, rows: Sequence[dict[str, Any]]) -> None:
    """Whole rows, in place of any that are there."""
    if rows:
        connection.execute(
            table.delete().where(*_ONE), [{"episode": row["episode_id"], "of_kind": row["kind"]} for row in rows]
        )
        connection.execute(table.insert(), rows)


def update(connection: sa.Connection, episode_id: int, kind: str, **fields: Any) -> None:
    connection.execute(table.update().where(*_ONE), {"episode": episode_id, "of_kind": kind, **fields})


def delete(connection: sa.Connection, episode_id: int, kind: str) -> None:
    connection.execute(table.delete().where(*_ONE), {"episode": episode_id, "of_kind": kind})
    problems.clear(connection, kind, str(episode_id))


def forget_what_was_read(connection: sa.Connection, show_id: int) -> None:
    of_the_show = table.c.episode_id.in_(sa.select(_episode.id).where(_episode.show_id == show_id))
    connection.execute(table.update().where(of_the_show).values(in_use=None, recheck_at=None))


def unread(connection: sa.Connection, now: datetime, show_ids: Collection[int] | None = None) -> list[sa.Row]:
    """Newest first. Without `show_ids`: those of every show, except any that are waiting out a failure."""
    chosen = _WANTED.where(table.c.in_use.is_(None)).order_by(table.c.episode_id.desc())
    if show_ids is None:
        return list(connection.execute(chosen.where(~sa.exists().where(_ITS_PROBLEM, _problem.retry_at > now))))
    return list(connection.execute(chosen.where(_episode.show_id.in_(show_ids))))


def due_again(connection: sa.Connection, now: datetime, limit: int) -> list[sa.Row]:
    return list(
        connection.execute(
            _WANTED.where(table.c.recheck_at <= now)
            .order_by(table.c.recheck_at, table.c.episode_id.desc())
            .limit(limit)
        )
    )


def newest_read(connection: sa.Connection, show_ids: Collection[int], limit: int) -> list[sa.Row]:
    chosen = _WANTED.where(table.c.in_use.is_not(None), _episode.show_id.in_(show_ids))
    return list(connection.execute(chosen.order_by(table.c.episode_id.desc()).limit(limit)))


def read_but_new(connection: sa.Connection, since: datetime, limit: int) -> list[sa.Row]:
    """Those first seen since then, the longest unchecked first."""
    chosen = _WANTED.where(table.c.first_seen > since, table.c.in_use.is_not(None))
    return list(connection.execute(chosen.order_by(table.c.checked).limit(limit)))


def failing_transcripts(attempts: int) -> sa.Select:
    """A query for the episodes whose transcript links have failed at least this often."""
    return sa.select(_problem.episode_id).where(_problem.stage == TRANSCRIPT, _problem.attempts >= attempts)
