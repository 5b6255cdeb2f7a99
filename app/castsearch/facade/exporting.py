"""Give all segments, and the topic factors, as records and files for a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from operator import attrgetter
from typing import Literal, get_args

from castsearch.facade.base import check_choice
from castsearch.facade.browsing import Browsing
from castsearch.facade.exploring import Exploring
from castsearch.search.answer import seconds
from castsearch.search.links import moment_url
from castsearch.store import listings, segments
from castsearch.store.derived import ads

TableFormat = Literal["jsonl", "csv"]

_WORDS_AT_ONCE, _EPISODES_AT_ONCE = 100_000, 500


@dataclass(frozen=True)
class SegmentRow:
    """A segment as one row of a table. Times are in seconds."""

    segment_id: int
    show_id: int
    show: str
    episode_id: int
    episode: str
    published: datetime | None
    language: str | None
    private: bool
    position: int  # In its episode, from 0.
    speaker: str | None
    start: float | None
    end: float | None
    margin: float  # How far `start` and `end` may be off. It is 0 unless they are estimates.
    word_offset: int  # The episode's words before it.
    words: int
    ad: ads.Kind | None
    ad_words: int  # How many of its words lie in an ad.
    text: str
    url: str


class Exporting(Browsing, Exploring):
    def every_segment(
        self, show: int | str | None = None, *, episode: int | None = None, origin: str = ""
    ) -> Iterator[SegmentRow]:
        """Yield every segment as a flat record with its episode and show, in order of episode id and position.

        Only a few episodes are in memory at a time, and each is whole and of one version. `origin`, such as
        "https://example.org", is put before each `url`.
        """
        show_id = None if show is None else self.show(show).id
        with self._connect() as connection:
            found: Sequence[listings.ListedEpisode | listings.ChangedEpisode] = (
                [each for each in listings.changed_episodes(connection, -1, self.is_owner) if each.searchable]
                if episode is None
                else [listings.existing_episode(connection, episode, self.is_owner)]
            )
        lengths = sorted((each.id, each.word_count) for each in found if show_id in (None, each.show_id))
        return (row for batch in _batches(lengths) for row in self._rows(batch, origin + self.settings.base_path))

    def export_segments(
        self, format: TableFormat = "jsonl", show: int | str | None = None, *, origin: str = ""
    ) -> Iterator[bytes]:
        """Yield the pieces of a file of `every_segment`: JSON Lines, or CSV that is safe in a spreadsheet."""
        from castsearch.manage.tables import csv_pieces, json_lines

        check_choice("format", format, get_args(TableFormat))
        rows, columns = self.every_segment(show, origin=origin), [each.name for each in fields(SegmentRow)]
        return json_lines(rows) if format == "jsonl" else csv_pieces(columns, map(attrgetter(*columns), rows))

    def export_factors(self) -> Iterator[bytes]:
        """Yield the pieces of an .npz file of `topic_factors`. `scipy.sparse.load_npz` reads p(d|k) from it."""
        from castsearch.manage.tables import npz_pieces

        return npz_pieces(self.topic_factors().to_arrays())

    def _rows(self, episode_ids: list[int], base_url: str) -> Iterator[SegmentRow]:
        with self._read() as connection:  # Visibility is checked again, since an export may take a while.
            episodes = listings.newest_episodes(connection, self.is_owner, None, among=episode_ids)
            parts, stretches = segments.of_episodes(connection, episode_ids), ads.of_episodes(connection, episode_ids)
        for episode in sorted(episodes, key=lambda each: each.id):
            own = parts[episode.id]
            ends = [*(part.word_offset for part in own), episode.word_count][1:]
            for part, end_word in zip(own, ends, strict=True):
                ad, ad_words = _ad_in(stretches.get(episode.id, ()), part.word_offset, end_word)
                yield SegmentRow(
                    segment_id=part.id,
                    show_id=episode.show_id,
                    show=episode.show_title,
                    episode_id=episode.id,
                    episode=episode.title,
                    published=episode.published,
                    language=episode.spoken_language,
                    private=bool(episode.is_private),
                    position=part.position,
                    speaker=part.speaker,
                    start=seconds(part.start),
                    end=seconds(part.end),
                    margin=part.margin / 1000,
                    word_offset=part.word_offset,
                    words=end_word - part.word_offset,
                    ad=ad,
                    ad_words=ad_words,
                    text=part.text,
                    url=moment_url(base_url, episode.id, part.start, part.word_offset),
                )


def _batches(lengths: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    """Gather the ids of episodes, given with their word counts, into lists that are quick to read."""
    batch, words = list[int](), 0
    for episode_id, length in lengths:
        batch.append(episode_id)
        if (words := words + length) >= _WORDS_AT_ONCE or len(batch) == _EPISODES_AT_ONCE:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


def _ad_in(stretches: Iterable[ads.Stretch], start_word: int, end_word: int) -> tuple[ads.Kind | None, int]:
    """Return the kind of ad that has most of these words, and how many of them lie in any."""
    overlaps = [(min(each.end_word, end_word) - max(each.start_word, start_word), each.kind) for each in stretches]
    overlaps = [each for each in overlaps if each[0] > 0]
    return (max(overlaps)[1], sum(words for words, _ in overlaps)) if overlaps else (None, 0)
