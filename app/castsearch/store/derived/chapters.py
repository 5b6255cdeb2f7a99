"""The chapters, gists and summary found in each episode, and the owner's chapters. A publisher's are in `episodes`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal, NamedTuple

import sqlalchemy as sa

from castsearch.store import archive, episodes, listings, shows
from castsearch.store.derived import ads, vectors
from castsearch.store.records import SmallInt, column, table_of

METHOD = 3  # Raise it when any of these are found differently: the next sync then does every episode again.

Origin = Literal["publisher", "automatic", "owner"]


@dataclass(frozen=True, slots=True)
class StoredChapter:
    title: str
    start: int | None  # Milliseconds.
    word_offset: int | None = None  # A publisher gives only a time.
    opening: str = ""  # Its first words, by which it is placed in a corrected or new transcript.
    origin: Origin = "automatic"


class StoredSentence(NamedTuple):
    word_offset: int
    text: str


@dataclass(frozen=True)
class Outline:
    chapters: Sequence[StoredChapter] = ()  # Ours, also where the publisher or the owner gives others.
    gists: Sequence[StoredSentence] = ()
    summary: Sequence[StoredSentence] = ()


class Source(NamedTuple):
    """What an outline is made from. When any of it changes, the outline is made again."""

    episode_id: int
    revision: int
    language: str
    basis: str


@dataclass(frozen=True, slots=True)
class _Found:
    episode_id: Annotated[int, column(references="episodes.id", primary_key=True)]
    revision: SmallInt
    language: str  # Empty where the episode names none.
    method: SmallInt
    basis: str | None
    items: list[dict[str, Any]]
    gists: list[list[Any]] | None
    summary: list[list[Any]] | None


@dataclass(frozen=True, slots=True)
class _Edited:
    episode_id: Annotated[int, column(references="episodes.id", primary_key=True)]
    change: int
    items: list[dict[str, Any]]


table = table_of("chapters", _Found)
edited_table = table_of("edited_chapters", _Edited)

_episode = episodes.table.c
_language = sa.func.coalesce(listings.language, "")


def _basis() -> sa.ColumnElement[str]:
    """What bears on an outline besides its text and language: privacy, ads, embeddings, and any given chapters."""
    changes = (
        sa.select(each.c.change).where(each.c.episode_id == _episode.id).correlate(episodes.table).scalar_subquery()
        for each in (ads.table, vectors.table, edited_table)
    )
    basis: sa.ColumnElement[str] = sa.literal("", sa.Text)
    for part in (listings.is_private, *changes, _episode.publisher_chapters):
        basis = basis + sa.func.coalesce(sa.cast(part, sa.Text), "") + ";"
    return basis


def missing(connection: sa.Connection) -> list[listings.ChangedEpisode]:
    """List the episodes whose outline is absent or out of date."""
    same = (table.c.language == _language, table.c.method == METHOD, table.c.basis == _basis())
    return listings.with_text(connection, listings.lacks_row(table, *same))


def source(connection: sa.Connection, episode_id: int) -> Source:
    chosen = sa.select(_episode.id, _episode.revision, _language, _basis()).select_from(
        episodes.table.join(shows.table)
    )
    return Source(*connection.execute(chosen.where(_episode.id == episode_id)).one())


def save(connection: sa.Connection, found: Sequence[tuple[Source, Outline]]) -> None:
    """Store each episode's outline, unless its text has changed or gone meanwhile."""
    ids = [made_from.episode_id for made_from, _ in found]
    with_text = sa.select(_episode.id, _episode.revision).where(_episode.id.in_(ids), _episode.segment_count > 0)
    revisions = {row.id: row.revision for row in connection.execute(with_text)}
    rows = [
        made_from._asdict()
        | {"method": METHOD, "items": list(map(asdict, outline.chapters))}
        | {"gists": list(map(list, outline.gists)), "summary": list(map(list, outline.summary))}
        for made_from, outline in found
        if revisions.get(made_from.episode_id) == made_from.revision
    ]
    if rows:
        connection.execute(table.delete().where(table.c.episode_id.in_([row["episode_id"] for row in rows])))
        connection.execute(table.insert(), rows)


def of_episode(connection: sa.Connection, episode_id: int) -> Outline:
    """That of an earlier revision serves until the next sync."""
    if (row := connection.execute(table.select().where(table.c.episode_id == episode_id)).mappings().first()) is None:
        return Outline()
    gists, summary = ([StoredSentence(*each) for each in row[name] or []] for name in ("gists", "summary"))
    return Outline([StoredChapter(**each) for each in row["items"]], gists, summary)


def edited(connection: sa.Connection, episode_id: int) -> list[StoredChapter] | None:
    """The owner's whole list, or None if they have not changed it."""
    items = connection.scalar(sa.select(edited_table.c["items"]).where(edited_table.c.episode_id == episode_id))
    return None if items is None else [StoredChapter(**each) for each in items]


def set_edited(connection: sa.Connection, episode_id: int, chapters: Sequence[StoredChapter] | None) -> None:
    connection.execute(edited_table.delete().where(edited_table.c.episode_id == episode_id))
    if chapters is not None:
        row = _Edited(episode_id, archive.next_change(connection), list(map(asdict, chapters)))
        connection.execute(edited_table.insert(), asdict(row))


def forget(connection: sa.Connection, episode_id: int) -> None:
    for each in (table, edited_table):
        connection.execute(each.delete().where(each.c.episode_id == episode_id))
