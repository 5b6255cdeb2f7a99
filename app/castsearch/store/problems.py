"""What is waiting or has failed, and why. `status` and the library page list these."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Annotated

import sqlalchemy as sa

from castsearch.store import archive
from castsearch.store.records import SmallInt, column, read_all, read_first, table_of
from castsearch.store.tables import now


@dataclass(frozen=True, slots=True)
class Problem:
    stage: Annotated[str, column(primary_key=True)]  # file, feed, transcript, audio, transcribe, embed, ...
    subject: Annotated[str, column(primary_key=True)]  # The stage's own key: a path, an id, or "" for the whole stage.
    name: str  # What the owner calls the subject. No secrets.
    state: str  # waiting or failed
    reason: str
    attempts: SmallInt  # Failures since the last success or retry by the owner.
    retry_at: datetime | None
    updated: datetime
    show_id: Annotated[int | None, column(references="shows.id")]
    episode_id: Annotated[int | None, column(references="episodes.id", index=True)]


table = table_of("problems", Problem)


def record(
    connection: sa.Connection,
    stage: str,
    subject: str,
    name: str,
    reason: str,
    retry_at: datetime | None = None,
    show_id: int | None = None,
    episode_id: int | None = None,
    waiting: bool = False,
) -> None:
    """Record a problem in place of the subject's last one. Waiting does not count as a failed attempt."""
    earlier = get(connection, stage, subject)
    attempts = (earlier.attempts if earlier else 0) + (not waiting)
    clear(connection, stage, subject)
    state = "waiting" if waiting else "failed"
    problem = Problem(stage, subject, name, state, reason, attempts, retry_at, now(), show_id, episode_id)
    connection.execute(table.insert(), asdict(problem))


def get(connection: sa.Connection, stage: str, subject: str) -> Problem | None:
    chosen = table.select().where(table.c.stage == stage, table.c.subject == subject)
    return read_first(Problem, connection.execute(chosen))


def of_stage(connection: sa.Connection, stage: str) -> dict[str, Problem]:
    found = read_all(Problem, connection.execute(table.select().where(table.c.stage == stage)))
    return {problem.subject: problem for problem in found}


def newest(connection: sa.Connection, limit: int) -> list[Problem]:
    chosen = table.select().order_by(table.c.state, table.c.updated.desc())
    return read_all(Problem, connection.execute(chosen.limit(limit)))


def count_by_state(connection: sa.Connection) -> dict[str, int]:
    rows = connection.execute(sa.select(table.c.state, sa.func.count()).group_by(table.c.state))
    return {"failed": 0, "waiting": 0} | {row[0]: row[1] for row in rows}


def clear(connection: sa.Connection, stage: str, subject: str) -> None:
    connection.execute(table.delete().where(table.c.stage == stage, table.c.subject == subject))


def clear_stage(connection: sa.Connection, stage: str, but: str | None = None) -> None:
    connection.execute(table.delete().where(table.c.stage == stage, table.c.subject.is_distinct_from(but)))


def clear_episode(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))


def clear_show(connection: sa.Connection, show_id: int) -> None:
    connection.execute(table.delete().where(table.c.show_id == show_id))


def retry(connection: sa.Connection, stage: str | None = None, subject: str | None = None) -> int:
    """Lift the back-off and the cap on attempts, so that the next sync tries again."""
    archive.next_change(connection)  # Idle work gives way.
    chosen = [column == value for column, value in ((table.c.stage, stage), (table.c.subject, subject)) if value]
    return connection.execute(table.update().where(*chosen).values(attempts=0, retry_at=None)).rowcount
