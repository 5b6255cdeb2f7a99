"""The spans of a recording that is being transcribed. Each is saved when it is done, so a killed run resumes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store.records import Id, column, read_all, table_of


@dataclass(frozen=True, slots=True)
class Span:
    id: Id  # Never reused, so a late result cannot land in a newer plan.
    episode_id: Annotated[int, column(references="episodes.id", index=True)]
    start: int
    end: int
    recipe: str | None  # The model and language that gave the words. NULL until then.
    words: list[list[Any]] | None  # [[text, start, end, probability]]
    language: str | None


table = table_of("spans", Span, sqlite_autoincrement=True)


def plan(connection: sa.Connection, episode_id: int, bounds: Sequence[tuple[int, int]]) -> None:
    forget(connection, episode_id)
    connection.execute(
        table.insert(), [{"episode_id": episode_id, "start": start, "end": end} for start, end in bounds]
    )


def of_episode(connection: sa.Connection, episode_id: int) -> list[Span]:
    chosen = table.select().where(table.c.episode_id == episode_id)
    return read_all(Span, connection.execute(chosen.order_by(table.c.start)))


def finished_ms(connection: sa.Connection) -> dict[int, int]:
    chosen = sa.select(table.c.episode_id, sa.func.sum(table.c.end - table.c.start)).where(table.c.recipe.is_not(None))
    return {row[0]: int(row[1]) for row in connection.execute(chosen.group_by(table.c.episode_id))}


def finish(connection: sa.Connection, span_id: int, recipe: str, words: list[tuple], language: str | None) -> None:
    connection.execute(
        table.update().where(table.c.id == span_id).values(recipe=recipe, words=words, language=language)
    )


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))
