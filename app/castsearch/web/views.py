"""Shows, episodes and segments as the API and the pages present them."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from castsearch.search import links
from castsearch.search.answer import ShowRef, seconds
from castsearch.search.request import read_cursor
from castsearch.store import listings
from castsearch.store.listings import existing_episode
from castsearch.web.access import Visit
from castsearch.web.answers import Page
from castsearch.web.chapter_views import Chapter, list_chapters
from castsearch_ingest.errors import BadInput, NotFound

_MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class Show:
    id: int
    title: str
    description: str | None
    link: str | None
    artwork_url: str | None
    language: str | None
    private: bool
    keep_audio: bool
    episodes: int
    searchable_episodes: int
    words: int
    duration: float
    earliest: datetime | None
    latest: datetime | None


@dataclass(frozen=True)
class Episode:
    id: int
    title: str
    published: datetime | None
    show: ShowRef
    duration: float | None
    language: str | None
    private: bool
    segments: int
    words: int
    transcript_origin: str | None  # publisher, file or speech
    link: str | None
    artwork_url: str | None
    audio_url: str | None


@dataclass(frozen=True)
class Person:
    name: str
    role: str | None


@dataclass(frozen=True)
class EpisodeInFull(Episode):
    description: str | None
    people: list[Person]
    chapters: list[Chapter]


@dataclass(frozen=True)
class Segment:
    segment_id: int
    episode_id: int
    speaker: str | None
    start: float | None
    end: float | None
    text: str


def list_shows(visit: Visit, show_id: int | None = None) -> list[Show]:
    with visit.archive.database.glance() as connection:
        rows = listings.shows_with_counts(connection, visit.owner, show_id)
    return [
        Show(
            *(row.id, row.title, row.description, row.link, row.artwork_url, row.language, row.private, row.keep_audio),
            *(row.episode_count, row.searchable_count, row.word_count, row.duration / 1000, row.earliest, row.latest),
        )
        for row in rows
    ]


def one_show(visit: Visit, show_id: int) -> Show:
    if not (found := list_shows(visit, show_id)):
        raise NotFound(f"There is no show {show_id}")
    return found[0]


def list_episodes(
    visit: Visit, limit: int, cursor: str | None = None, show_id: int | None = None, searchable_only: bool = False
) -> Page[Episode]:
    """Newest first. The cursor names the last episode shown, so a new one shifts no page."""
    last = read_cursor(cursor, 2)
    try:
        before = (listings.UNDATED + last[0] * _MICROSECOND, last[1]) if last else None
    except OverflowError as error:
        raise BadInput("The cursor is not one that this list gave") from error
    with visit.archive.database.glance() as connection:
        rows = listings.newest_episodes(
            connection, visit.owner, limit + 1, show_id=show_id, before=before, searchable_only=searchable_only
        )
    items, next_cursor = [_episode(visit, row) for row in rows[:limit]], None
    if len(rows) > limit:
        next_cursor = f"{((items[-1].published or listings.UNDATED) - listings.UNDATED) // _MICROSECOND}.{items[-1].id}"
    return Page(items, next_cursor)


def one_episode(visit: Visit, episode_id: int) -> EpisodeInFull:
    with visit.archive.database.read() as connection:
        row = existing_episode(connection, episode_id, visit.owner)
        chapters = list_chapters(connection, visit.snapshot, row)
    people = [Person(each["name"], each.get("role")) for each in row.people or []]
    return EpisodeInFull(**vars(_episode(visit, row)), description=row.description, people=people, chapters=chapters)


def segment_view(row: sa.Row) -> Segment:
    return Segment(row.id, row.episode_id, row.speaker, seconds(row.start), seconds(row.end), row.text)


def _episode(visit: Visit, row: sa.Row) -> Episode:
    return Episode(
        id=row.id,
        title=row.title,
        published=row.published,
        show=ShowRef(row.show_id, row.show_title),
        duration=seconds(row.duration),
        language=row.spoken_language,
        private=row.is_private,
        segments=row.segment_count,
        words=row.word_count,
        transcript_origin=row.transcript_origin,
        link=row.link,
        artwork_url=row.artwork_url or row.show_artwork_url,
        audio_url=links.audio_url(visit.archive.settings.base_path, row.id, row),
    )
