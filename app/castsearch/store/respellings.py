"""The owner's corrections of a spelling throughout the archive, and where each has changed the text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store import corrections, episodes, listings, segments, shows
from castsearch.store.records import Id, column, read_all, table_of

_MOST_EDITS = 500  # Of each kind.


@dataclass(frozen=True, slots=True)
class Respelling:
    id: Id
    old: str
    new: str


table = table_of("respellings", Respelling, sqlite_autoincrement=True)


@dataclass(frozen=True, slots=True)
class Respelled:
    """What undoing needs to know of one segment. A new version of the transcript has new segments."""

    id: Id
    respelling_id: Annotated[int, column(references="respellings.id", index=True)]
    episode_id: Annotated[int, column(references="episodes.id", index=True)]
    segment_id: int
    replaced: list[str | None]  # For each time that the text has the new spelling: what stood there, if anything else.


places = table_of("respelled_segments", Respelled)


def add(connection: sa.Connection, old: str, new: str) -> Respelling:
    return Respelling(
        connection.execute(table.insert().returning(table.c.id), {"old": old, "new": new}).scalar_one(), old, new
    )


def every(connection: sa.Connection) -> list[Respelling]:
    """List them oldest first, since a later one may build on an earlier."""
    return read_all(Respelling, connection.execute(table.select().order_by(table.c.id)))


def delete(connection: sa.Connection, respelling_id: int) -> None:
    connection.execute(places.delete().where(places.c.respelling_id == respelling_id))
    connection.execute(table.delete().where(table.c.id == respelling_id))


def note_places(connection: sa.Connection, rows: Sequence[dict[str, Any]]) -> None:
    connection.execute(places.insert(), rows)


def places_of(connection: sa.Connection, respelling_id: int) -> list[Respelled]:
    chosen = places.select().where(places.c.respelling_id == respelling_id)
    return read_all(Respelled, connection.execute(chosen.order_by(places.c.episode_id, places.c.id)))


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(places.delete().where(places.c.episode_id == episode_id))


def texts_with(connection: sa.Connection, letters: str) -> Iterator[tuple[int, int, str]]:
    """Yield the id, episode and text of each segment that has these ASCII letters, in either case."""
    segment = segments.table.c
    chosen = sa.select(segment.id, segment.episode_id, segment.text).where(
        segment.text.icontains(letters, autoescape=True)
    )
    for row in connection.execute(chosen.order_by(segment.id).execution_options(yield_per=1_000)):
        yield row.id, row.episode_id, row.text


def owners_spellings(connection: sa.Connection, show_id: int, episode_id: int) -> list[tuple[str, str]]:
    """List what stood there and what the owner wrote in a show: spellings, speakers and corrections, newest first.

    They come from this episode and from public ones alone. That holds for a private one too, which may be made public.
    """
    episode, segment, place = episodes.table.c, segments.table.c, places.c
    allowed = (
        sa.select(episode.id)
        .join(shows.table)
        .where(episode.show_id == show_id, (episode.id == episode_id) | listings.visible(owner=False))
    )
    rename = corrections.speaker_names.c
    speaks = sa.exists().where(segment.episode_id.in_(allowed), segment.speaker == rename.new)
    sources = {
        table: table.c.id.in_(sa.select(place.respelling_id).where(place.episode_id.in_(allowed))),
        corrections.speaker_names: (rename.show_id == show_id) & speaks,
        corrections.table: corrections.table.c.episode_id.in_(allowed),
    }
    return [
        (row.old, row.new)
        for edits, condition in sources.items()
        for row in connection.execute(
            sa.select(edits.c.old, edits.c.new).where(condition).order_by(edits.c.id.desc()).limit(_MOST_EDITS)
        )
    ]
