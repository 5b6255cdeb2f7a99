"""How far each transcript that we did not make has been fitted to our copy of its audio."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal, cast, get_args

import sqlalchemy as sa

from castsearch.store import episodes, problems, segments
from castsearch.store.records import column, read_first, table_of

STAGE = "align"

Outcome = Literal["fits", "aligned", "mismatch"]


@dataclass(frozen=True, slots=True)
class Alignment:
    episode_id: Annotated[int, column(primary_key=True, autoincrement=False, references="episodes.id")]
    segment_id: int  # The first. It names the transcript: a new one has new ids, and a correction keeps them.
    duration: int  # Of the recording.
    state: str  # stale, to check, to align, or an outcome


table = table_of("alignments", Alignment)

_episode, _segment, _problem = episodes.table.c, segments.table.c, problems.table.c
_is_current = sa.exists().where(_segment.id == table.c.segment_id)


def _has_row(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    return sa.exists().where(table.c.episode_id == _episode.id, _is_current, *conditions)


_is_given = (_episode.transcript_origin != "speech") & (_episode.segment_count > 0)
_is_given_up = sa.exists().where(
    _problem.episode_id == table.c.episode_id, _problem.stage == STAGE, _problem.attempts > 0
)
_is_settled = table.c.state.in_(["fits", "aligned"]) | ((table.c.state == "mismatch") & _is_given_up)

# Conditions on episodes. `castsearch retry` unsettles a mismatch.
UNOPENED = _is_given & ~_has_row(table.c.state != "stale")
UNSETTLED = _is_given & ~_has_row(_is_settled)
TO_ALIGN = _has_row(table.c.state == "to align")


def get(connection: sa.Connection, episode_id: int) -> Alignment | None:
    """Return the row if it is about the episode's present transcript."""
    return read_first(
        Alignment, connection.execute(table.select().where(table.c.episode_id == episode_id, _is_current))
    )


def outcome(connection: sa.Connection, episode_id: int) -> Outcome | None:
    found = get(connection, episode_id)
    return cast(Outcome, found.state) if found and found.state in get_args(Outcome) else None


def save(connection: sa.Connection, alignment: Alignment) -> None:
    forget(connection, alignment.episode_id)
    connection.execute(table.insert(), asdict(alignment))


def mark_stale(connection: sa.Connection, episode_id: int) -> None:
    """The recording has been replaced or deleted."""
    connection.execute(table.update().where(table.c.episode_id == episode_id).values(state="stale"))


def obsolete(connection: sa.Connection) -> list[int]:
    """List the episodes that have a row, but now have another transcript or are played from their publisher."""
    is_streamed = ~_episode.has_recording & _episode.audio_path.is_(None) & _episode.audio_url.is_not(None)
    chosen = sa.select(table.c.episode_id).join(episodes.table).where(is_streamed | ~_is_current)
    return list(connection.scalars(chosen))


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))
