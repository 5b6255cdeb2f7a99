"""The transcripts and chapter files that feeds link to, and when each is next fetched."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store import episodes, problems, shows
from castsearch.store.records import column, read_all, read_first, table_of
from castsearch.store.sources import feeds, fingerprints

TRANSCRIPT, CHAPTERS = "transcript", "chapters"  # The kinds, which are also their stages in `problems`.


@dataclass(frozen=True, slots=True)
class FeedFile:
    episode_id: Annotated[int, column(references="episodes.id", primary_key=True)]
    kind: Annotated[str, column(primary_key=True)]
    links: list[dict[str, Any]]  # [{"url", "type", "language"}], best first.
    in_use: Annotated[int | None, column(type_=sa.Integer)]  # Which link was read; NULL while none of these has been.
    etag: str | None
    last_modified: str | None
    first_seen: Annotated[datetime, column(index=True)]
    checked: datetime | None
    recheck_at: Annotated[datetime | None, column(index=True)]


@dataclass(frozen=True, slots=True)
class LinkedFile(FeedFile):
    show_id: int
    show_title: str
    title: str  # Of its episode.
    published: datetime | None
    typed_url: str  # Of its feed.


table = table_of("feed_files", FeedFile)

_episode, _show, _problem = episodes.table.c, shows.table.c, problems.table.c
_ITS_PROBLEM = (_problem.stage == table.c.kind) & (_problem.episode_id == table.c.episode_id)
_ALL = (
    sa.select(table, _episode.show_id, _episode.title, _episode.published, feeds.table.c.typed_url)
    .add_columns(_show.title.label("show_title"))
    .select_from(table.join(episodes.table).join(shows.table).join(feeds.table, feeds.table.c.show_id == _show.id))
)
_IN_CONTEXT = _ALL.where(~_episode.removed, ~_show.removed)
# A publisher's transcript does not replace one from anywhere else.
_WANTED = _IN_CONTEXT.where(
    feeds.table.c.followed,
    (table.c.kind != TRANSCRIPT) | _episode.transcript_origin.is_(None) | (_episode.transcript_origin == "publisher"),
)
_ONE = (table.c.episode_id == sa.bindparam("episode"), table.c.kind == sa.bindparam("of_kind"))


def of_show(connection: sa.Connection, show_id: int) -> dict[tuple[int, str], FeedFile]:
    rows = connection.execute(sa.select(table).join(episodes.table).where(_episode.show_id == show_id))
    return {(file.episode_id, file.kind): file for file in read_all(FeedFile, rows)}


def transcript_of(connection: sa.Connection, episode_id: int) -> LinkedFile | None:
    chosen = _IN_CONTEXT.where(table.c.episode_id == episode_id, table.c.kind == TRANSCRIPT)
    return read_first(LinkedFile, connection.execute(chosen))


def save(connection: sa.Connection, files: Sequence[FeedFile]) -> None:
    """Store the files in place of any that are there."""
    if rows := [asdict(file) | {"episode": file.episode_id, "of_kind": file.kind} for file in files]:
        connection.execute(table.delete().where(*_ONE), rows)
        connection.execute(table.insert(), rows)


def update(connection: sa.Connection, episode_id: int, kind: str, **fields: Any) -> None:
    connection.execute(table.update().where(*_ONE), {"episode": episode_id, "of_kind": kind, **fields})


def delete(connection: sa.Connection, episode_id: int, kind: str) -> None:
    connection.execute(table.delete().where(*_ONE), {"episode": episode_id, "of_kind": kind})
    problems.clear(connection, kind, str(episode_id))


def forget_what_was_read(connection: sa.Connection, show_id: int, episode_id: int | None = None) -> None:
    which = sa.select(_episode.id).where(_episode.id == episode_id if episode_id else _episode.show_id == show_id)
    connection.execute(table.update().where(table.c.episode_id.in_(which)).values(in_use=None, recheck_at=None))


def hand_over(connection: sa.Connection, old_id: int, new_id: int) -> None:
    """Give one episode the links of another, in place of its own."""
    connection.execute(table.delete().where(table.c.episode_id == new_id))
    connection.execute(table.update().where(table.c.episode_id == old_id).values(episode_id=new_id))


def of_removed_unknown(connection: sa.Connection) -> list[LinkedFile]:
    """Return the transcripts of removed episodes that have no fingerprint of their words."""
    chosen = _ALL.where(_episode.removed, ~_show.removed, feeds.table.c.followed, table.c.kind == TRANSCRIPT)
    return read_all(LinkedFile, connection.execute(chosen.where(fingerprints.lacks("words"))))


def unread(connection: sa.Connection, now: datetime, show_ids: Collection[int] | None = None) -> list[LinkedFile]:
    """Newest first. Without `show_ids`: those of every show, except any that are waiting out a failure."""
    chosen = _WANTED.where(table.c.in_use.is_(None)).order_by(table.c.episode_id.desc())
    not_waiting = ~sa.exists().where(_ITS_PROBLEM, _problem.retry_at > now)
    chosen = chosen.where(not_waiting if show_ids is None else _episode.show_id.in_(show_ids))
    return read_all(LinkedFile, connection.execute(chosen))


def due_again(connection: sa.Connection, now: datetime, limit: int) -> list[LinkedFile]:
    chosen = _WANTED.where(table.c.recheck_at <= now).order_by(table.c.recheck_at, table.c.episode_id.desc())
    return read_all(LinkedFile, connection.execute(chosen.limit(limit)))


def newest_read(connection: sa.Connection, show_ids: Collection[int], limit: int) -> list[LinkedFile]:
    chosen = _WANTED.where(table.c.in_use.is_not(None), _episode.show_id.in_(show_ids))
    return read_all(LinkedFile, connection.execute(chosen.order_by(table.c.episode_id.desc()).limit(limit)))


def read_but_new(connection: sa.Connection, since: datetime, limit: int) -> list[LinkedFile]:
    """Those first seen since then, the longest unchecked first."""
    chosen = _WANTED.where(table.c.first_seen > since, table.c.in_use.is_not(None))
    return read_all(LinkedFile, connection.execute(chosen.order_by(table.c.checked).limit(limit)))
