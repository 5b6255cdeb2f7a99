"""Shows, episodes and segments as one audience may see them: visitors, or the owner."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

import sqlalchemy as sa

from castsearch.store import episodes, segments, shows
from castsearch.store.records import Lookup, read_all, read_first
from castsearch.store.tables import Moment
from castsearch_ingest.errors import NotFound

_episode, _show, _segment = episodes.table.c, shows.table.c, segments.table.c
_WITH_SHOW = episodes.table.join(shows.table)
UNDATED = datetime(1, 1, 2, tzinfo=UTC)  # Where an episode with no date sorts.

is_private = _episode.private | _show.private
language = sa.func.coalesce(_episode.language, _show.language)
_PLAYBACK = (
    _episode.audio_url,
    _episode.audio_is_secret,
    _episode.audio_path,
    _episode.has_recording,
    _episode.video_url,
)
_EPISODE = sa.select(
    episodes.table,
    _show.title.label("show_title"),
    _show.artwork_url.label("show_artwork_url"),
    is_private.label("is_private"),
    language.label("spoken_language"),
).select_from(_WITH_SHOW)


@dataclass(frozen=True, slots=True)
class ListedEpisode(episodes.Episode):
    show_title: str
    show_artwork_url: str | None
    is_private: bool  # By itself or through its show.
    spoken_language: str | None  # Its own or its show's.


@dataclass(frozen=True, slots=True)
class ShowWithCounts(shows.Show):
    episode_count: int
    searchable_count: int
    segment_count: int
    word_count: int
    duration: int
    earliest: datetime | None
    latest: datetime | None


@dataclass(frozen=True, slots=True)
class SegmentInContext(segments.StoredSegment):
    title: str  # Of its episode.
    published: datetime | None
    show_id: int
    show_title: str
    audio_url: str | None
    audio_is_secret: bool
    audio_path: str | None
    has_recording: bool
    video_url: str | None


class ChangedEpisode(NamedTuple):
    """What the indexes and stages need to know of an episode's text."""

    id: int
    show_id: int
    published: datetime | None
    revision: int
    word_count: int
    change: int
    transcript_added: datetime | None
    language: str | None
    private: bool
    searchable: bool


def visible(owner: bool) -> sa.ColumnElement[bool]:
    """The one rule for who sees an episode. The query must join shows."""
    present = ~_episode.removed & ~_show.removed
    return present if owner else present & ~is_private


def many(ids: Collection[int]) -> sa.BindParameter:
    """Ids for `in_`, written into the statement, since there may be more than a database takes as parameters."""
    return sa.bindparam("ids", list(ids), expanding=True, literal_execute=True, unique=True)


def episode(connection: sa.Connection, episode_id: int, owner: bool) -> ListedEpisode | None:
    return read_first(ListedEpisode, connection.execute(_EPISODE.where(_episode.id == episode_id, visible(owner))))


def newest_episodes(
    connection: sa.Connection,
    owner: bool,
    limit: int | None,
    *,
    show_id: int | None = None,
    before: tuple[datetime, int] | None = None,
    searchable_only: bool = False,
    among: Collection[int] | None = None,
) -> list[ListedEpisode]:
    """By date and then id, newest first; `before` is the last such pair of the previous page."""
    date = sa.func.coalesce(_episode.published, sa.literal(UNDATED, Moment))
    chosen = sa.select(_episode.id).select_from(_WITH_SHOW).where(visible(owner))
    if show_id is not None:
        chosen = chosen.where(_episode.show_id == show_id)
    if before is not None:
        chosen = chosen.where((date < before[0]) | ((date == before[0]) & (_episode.id < before[1])))
    if among is not None:
        chosen = chosen.where(_episode.id.in_(many(among)))
    if searchable_only:
        chosen = chosen.where(_episode.segment_count > 0)
    order = (date.desc(), _episode.id.desc())
    page = chosen.order_by(*order).limit(limit).correlate(None)  # Only ids are sorted: whole rows are wide.
    return read_all(ListedEpisode, connection.execute(_EPISODE.where(_episode.id.in_(page)).order_by(*order)))


def shows_with_counts(connection: sa.Connection, owner: bool, show_id: int | None = None) -> list[ShowWithCounts]:
    """List the shows by title."""
    chosen = sa.select(
        shows.table,
        sa.func.count(_episode.id).label("episode_count"),
        sa.func.count(_episode.id).filter(_episode.segment_count > 0).label("searchable_count"),
        *(
            sa.cast(sa.func.coalesce(sa.func.sum(column), 0), sa.BigInteger).label(column.name)
            for column in (_episode.segment_count, _episode.word_count, _episode.duration)
        ),
        sa.func.min(_episode.published).label("earliest"),
        sa.func.max(_episode.published).label("latest"),
    ).select_from(shows.table.outerjoin(episodes.table, (_episode.show_id == _show.id) & visible(owner)))
    chosen = chosen.where(~_show.removed, sa.true() if owner else ~_show.private)
    if show_id is not None:
        chosen = chosen.where(_show.id == show_id)
    chosen = chosen.group_by(_show.id).order_by(sa.func.lower(_show.title), _show.id)
    return read_all(ShowWithCounts, connection.execute(chosen))


def show_titles(connection: sa.Connection, owner: bool) -> dict[int, str]:
    chosen = sa.select(_show.id, _show.title).where(~_show.removed, sa.true() if owner else ~_show.private)
    return {row.id: row.title for row in connection.execute(chosen)}


@cache
def _segments_in_context(owner: bool) -> Lookup[SegmentInContext]:
    about = (_episode.title, _episode.published, _episode.show_id, _show.title.label("show_title"), *_PLAYBACK)
    chosen = segments.STORED.add_columns(*about).select_from(segments.table.join(_WITH_SHOW))
    return Lookup(SegmentInContext, chosen.where(_segment.id.in_([Lookup.IDS]), visible(owner)))


def segments_in_context(
    connection: sa.Connection, segment_ids: Collection[int], owner: bool
) -> dict[int, SegmentInContext]:
    """Segments with their episode and show. An index may lag a moment behind, so visibility is checked again here."""
    return {segment.id: segment for segment in _segments_in_context(owner)(connection, segment_ids)}


def changed_episodes(connection: sa.Connection, after: int, owner: bool) -> list[ChangedEpisode]:
    """List the episodes that have changed since an index's position, oldest change first."""
    chosen = _texts(owner).where(_episode.change > after).order_by(_episode.change, _episode.id)
    return read_all(ChangedEpisode, connection.execute(chosen))


def with_text(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[ChangedEpisode]:
    """List the episodes that have text, private ones too, newest first. A stage's table adds its own conditions."""
    chosen = _texts(owner=True).where(visible(owner=True), _episode.segment_count > 0, *conditions)
    order = (_episode.published.desc().nulls_last(), _episode.id.desc())
    return read_all(ChangedEpisode, connection.execute(chosen.order_by(*order)))


def lacks_row(derived: sa.Table, *conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    """A condition for `with_text`: the table has no such row for the episode's present revision."""
    return ~sa.exists().where(derived.c.episode_id == _episode.id, derived.c.revision == _episode.revision, *conditions)


def _texts(owner: bool) -> sa.Select:
    own = _episode["id", "show_id", "published", "revision", "word_count", "change", "transcript_added"]
    searchable = (visible(owner) & (_episode.segment_count > 0)).label("searchable")
    return sa.select(*own, language.label("language"), is_private.label("private"), searchable).select_from(_WITH_SHOW)


def has_private_text(connection: sa.Connection) -> bool:
    chosen = sa.select(_episode.id).select_from(_WITH_SHOW).where(visible(True), is_private, _episode.segment_count > 0)
    return connection.scalar(chosen.limit(1)) is not None


def existing_episode(connection: sa.Connection, episode_id: int, owner: bool = True) -> ListedEpisode:
    if (found := episode(connection, episode_id, owner)) is None:
        raise NotFound(f"There is no episode {episode_id}")
    return found


def existing_segment(connection: sa.Connection, segment_id: int) -> SegmentInContext:
    if (segment := segments_in_context(connection, [segment_id], owner=True).get(segment_id)) is None:
        raise NotFound(f"There is no segment {segment_id}. Its transcript may have changed since.")
    return segment


def existing_show(connection: sa.Connection, show_id: int) -> shows.Show:
    if (show := shows.get(connection, show_id)) is None or show.removed:
        raise NotFound(f"There is no show {show_id}")
    return show


def newest_with_audio(connection: sa.Connection, owner: bool, limit: int) -> list[int]:
    """Episodes that can be played: first those with a transcript, then those that wait for one."""
    published_openly = _episode.audio_url.is_not(None) & ~_episode.audio_is_secret
    playable = _episode.has_recording | _episode.audio_path.is_not(None) | published_openly
    has_text = _episode.segment_count > 0
    chosen = sa.select(_episode.id).select_from(episodes.table.join(shows.table))
    chosen = chosen.where(visible(owner), playable, has_text | _episode.wants_transcription)
    order = (has_text.desc(), _episode.published.desc().nulls_last(), _episode.id.desc())
    return list(connection.scalars(chosen.order_by(*order).limit(limit)))


def transcripts_added(connection: sa.Connection, episode_ids: Collection[int], owner: bool) -> dict[int, datetime]:
    """When each episode first became searchable."""
    chosen = sa.select(_episode.id, _episode.transcript_added).select_from(_WITH_SHOW)
    chosen = chosen.where(_episode.id.in_(episode_ids), visible(owner))
    return {row.id: row.transcript_added for row in connection.execute(chosen) if row.transcript_added}
