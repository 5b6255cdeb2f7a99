"""List and read shows, episodes and segments, and their audio."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from castsearch.facade.base import Base, cached_per_snapshot, check_choice
from castsearch.facade.records import Ad, Episode, EpisodeInFull, Overview, Page, Person, Segment, Show
from castsearch.search import links
from castsearch.search.answer import Hit, ShowRef, seconds
from castsearch.search.request import read_cursor
from castsearch.store import listings, segments
from castsearch.store.derived import ads, alignments
from castsearch.store.sources import feed_files
from castsearch_ingest.details.videos import watch_url
from castsearch_ingest.errors import BadInput, NotFound
from castsearch_ingest.time_map import time_at, widest_margin

if TYPE_CHECKING:
    from castsearch.explore.episode import ColouredWord, Finds, Timeline
    from castsearch.manage.exports import ExportedFile

_MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class Transcript:
    """An episode as its page shows it. `finds` and `colours` name a segment by its position."""

    episode: EpisodeInFull
    segments: list[segments.StoredSegment]
    ads: list[ads.Stretch]
    timeline: Timeline | None
    finds: Finds
    colours: dict[int, list[ColouredWord]]
    video_shifts: dict[int, float]  # How much later than in our audio a segment starts in the video, in seconds.
    can_clip: bool
    can_transcribe: bool
    is_waiting: bool  # To be transcribed.
    publisher_offers: bool  # A transcript that the owner could take in place of this one.


class Browsing(Base):
    def shows(self) -> list[Show]:
        """List the shows by title, with their counts."""
        return self._shows(None)

    def show(self, show: int | str) -> Show:
        """Return one show, by id or title."""
        if not (found := self._shows(self._show_id(show))):
            raise NotFound(f"There is no show {show}")
        return found[0]

    @cached_per_snapshot
    def overview(self) -> Overview:
        """Return the shows and their totals."""
        shows = self.shows()
        return Overview(
            shows=shows,
            episodes=sum(show.episodes for show in shows),
            searchable_episodes=sum(show.searchable_episodes for show in shows),
            words=sum(show.words for show in shows),
            duration=sum(show.duration for show in shows),
            earliest=min((show.earliest for show in shows if show.earliest), default=None),
            latest=max((show.latest for show in shows if show.latest), default=None),
        )

    def episodes(self, show: int | str | None = None) -> list[Episode]:
        """List every episode, or those of one show, newest first and with the undated ones last."""
        show_id = None if show is None else self.show(show).id
        with self._connect() as connection:
            return list(map(self._episode, listings.newest_episodes(connection, self.is_owner, None, show_id=show_id)))

    def episode_page(
        self, limit: int, cursor: str | None = None, show_id: int | None = None, *, searchable_only: bool = False
    ) -> Page[Episode]:
        """Return a page of `episodes`. The cursor names the last one shown, so a new episode shifts no page."""
        last = read_cursor(cursor, 2)
        try:
            before = (listings.UNDATED + last[0] * _MICROSECOND, last[1]) if last else None
        except OverflowError as error:
            raise BadInput("The cursor is not one that this list gave") from error
        with self._connect() as connection:
            rows = listings.newest_episodes(
                connection, self.is_owner, limit + 1, show_id=show_id, before=before, searchable_only=searchable_only
            )
        items = list(map(self._episode, rows[:limit]))
        if len(rows) <= limit:
            return Page(items, None)
        age = (items[-1].published or listings.UNDATED) - listings.UNDATED
        return Page(items, f"{age // _MICROSECOND}.{items[-1].id}")

    def episode(self, episode_id: int) -> EpisodeInFull:
        """Return one episode, with its description, summary, people, chapters and ads."""
        from castsearch.facade.outlines import list_chapters, list_summary
        from castsearch.transcripts.chapters import EpisodeOutline

        snapshot = self._snapshot
        with self._read() as connection:
            row = listings.existing_episode(connection, episode_id, self.is_owner)
            outline, alignment = EpisodeOutline(connection, row), alignments.outcome(connection, episode_id)
        found = list(map(_ad, outline.ads))
        people = [Person(each["name"], each.get("role")) for each in row.people or []]
        return EpisodeInFull(
            **vars(self._episode(row)),
            description=row.description,
            people=people,
            summary=list_summary(outline),
            chapters=list_chapters(outline, row, snapshot),
            ads=[each for each in found if each.kind == "sponsor"],
            intro_and_outro=[each for each in found if each.kind != "sponsor"],
            alignment=alignment,
        )

    def segments(self, episode_id: int, first: int = 0, limit: int | None = None) -> list[Segment]:
        """List an episode's segments in order, from the position `first`."""
        with self._read() as connection:
            episode = listings.existing_episode(connection, episode_id, self.is_owner)
            rows = segments.of_episode(connection, episode_id, min(first, episode.segment_count), limit)
        return [_segment(row, episode) for row in rows]

    def segment(self, segment_id: int) -> Segment:
        """Return one segment."""
        row = self.segment_in_context(segment_id)
        return _segment(row, row)

    def segment_in_context(self, segment_id: int) -> listings.SegmentInContext:
        """Return one segment as it is stored, with its episode and show."""
        with self._connect() as connection:
            found = listings.segments_in_context(connection, [segment_id], self.is_owner)
        if not found:
            raise NotFound(f"There is no segment {segment_id}")
        return found[segment_id]

    def transcript(self, episode_id: int, find: str = "", *, colour: bool = False) -> Transcript:
        """Return an episode's text with the matches of `find`, its topics over time, and each word's if `colour`."""
        from castsearch.explore.episode import colour_words, find_in_episode, timeline_of

        snapshot, episode = self._snapshot, self.episode(episode_id)
        with self._read() as connection:
            stored = listings.existing_episode(connection, episode_id, self.is_owner)
            parts, stretches = segments.of_episode(connection, episode_id), ads.of_episode(connection, episode_id)
            offered = self.is_owner and feed_files.transcript_of(connection, episode_id) is not None
        texts, timeline = [part.text for part in parts], timeline_of(snapshot, stored, parts)
        return Transcript(
            episode=episode,
            segments=parts,
            ads=stretches,
            timeline=timeline,
            finds=find_in_episode(snapshot, stored, texts, find),
            colours=colour_words(snapshot, stored, texts, timeline) if colour and timeline else {},
            video_shifts={
                part.position: ((_video_start(part, stored) or 0) - (part.start or 0)) / 1000
                for part in parts
                if stored.video_url and part.source_time_map
            },
            can_clip=bool(stored.has_recording or stored.audio_path),
            can_transcribe=self.settings.speech_model is not None and bool(episode.audio_url or stored.audio_url),
            is_waiting=stored.wants_transcription or stored.transcribe_again,
            publisher_offers=offered and episode.transcript_origin != "publisher",
        )

    def transcripts_added(self, episode_ids: Collection[int]) -> dict[int, datetime]:
        """Return when each of these episodes first became searchable."""
        with self._connect() as connection:
            return listings.transcripts_added(connection, episode_ids, self.is_owner)

    def feed_ids(self, hits: Sequence[Hit]) -> list[str]:
        """Return a link for each hit that alignment does not change, so that a feed's reader sees the hit once."""
        with self._connect() as connection:
            stored = listings.segments_in_context(connection, [hit.segment_id for hit in hits], self.is_owner)
        base = self.settings.base_path
        return [
            links.url_before_alignment(base, hit, stored[hit.segment_id]) if hit.segment_id in stored else hit.url
            for hit in hits
        ]

    def export(self, episode_id: int, format: str = "text") -> ExportedFile:
        """Return an episode's transcript as a file: `text`, `json`, or if it is timed `vtt` or `srt`."""
        from castsearch.manage.exports import export_episode
        from castsearch_ingest.transcripts.export import FORMATS

        check_choice("format", format, tuple(FORMATS))
        with self._read() as connection:
            return export_episode(connection, episode_id, format, self.is_owner)

    def audio(self, episode_id: int) -> Path | str:
        """Return the file that an episode's times fit, or else its publisher's address."""
        from castsearch.manage.playback import episode_audio

        return episode_audio(self.runtime.archive, episode_id, self.is_owner)

    def clip(self, episode_id: int, start: float, end: float) -> bytes:
        """Cut up to ten minutes from an episode, as MP3. Times are in seconds."""
        from castsearch.manage.playback import episode_clip

        return episode_clip(self.runtime.archive, episode_id, round(start * 1000), round(end * 1000), self.is_owner)

    def segment_clip(self, segment_id: int) -> bytes:
        """Cut one segment from its episode, as MP3."""
        from castsearch.manage.playback import segment_clip

        return segment_clip(self.runtime.archive, segment_id, self.is_owner)

    def _shows(self, show_id: int | None) -> list[Show]:
        with self._connect() as connection:
            rows = listings.shows_with_counts(connection, self.is_owner, show_id)
        return [
            Show(
                *(row.id, row.title, row.description, row.link, row.artwork_url, row.language, row.private),
                *(row.keep_audio, row.episode_count, row.searchable_count, row.word_count, row.duration / 1000),
                *(row.earliest, row.latest),
            )
            for row in rows
        ]

    def _episode(self, row: listings.ListedEpisode) -> Episode:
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
            audio_url=links.audio_url(self.settings.base_path, row.id, row),
            video_url=row.video_url,
        )


def _ad(stretch: ads.Stretch) -> Ad:
    return Ad(stretch.kind, seconds(stretch.start), seconds(stretch.end), stretch.start_word, stretch.end_word)


def _segment(row: segments.StoredSegment, episode: listings.ListedEpisode | listings.SegmentInContext) -> Segment:
    start, end, margin = seconds(row.start), seconds(row.end), widest_margin(row) / 1000
    watch = episode.video_url and watch_url(episode.video_url, seconds(_video_start(row, episode)))
    return Segment(row.id, row.episode_id, row.speaker, start, end, margin > 0, margin, row.text, watch)


def _video_start(
    row: segments.StoredSegment, episode: listings.ListedEpisode | listings.SegmentInContext
) -> int | None:
    return time_at(row.text, links.video_time_map(row, episode), 0)
