"""Search, complete a query, and suggest what to search for."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import get_args

from castsearch.facade.base import cached_per_snapshot, check_choice, check_range
from castsearch.facade.browsing import Browsing
from castsearch.facade.records import Sample, Segment
from castsearch.search.answer import Hit, SearchAnswer
from castsearch.search.request import MOST_HITS, Filters, Grouping, Mode, SearchRequest, Sort
from castsearch.store import listings

Names = int | str | Iterable[int | str]  # One id, title or name, or several.

_SAMPLES, _OPENING_SEGMENTS = 3, 6
_CONTEXT_SEGMENTS, _CONTEXT_CHARACTERS = 4, 440


class Searching(Browsing):
    def search(
        self,
        query: str,
        *,
        mode: Mode = "best",
        show: Names = (),
        speaker: Names = (),
        date_from: str | None = None,
        date_to: str | None = None,
        episode: int | None = None,
        sort: Sort = "relevance",
        limit: int = 10,
        cursor: str | None = None,
        counts: bool = False,
        related: bool | None = None,
        group: Grouping | None = None,
        infer_speaker: bool = True,
        ads: bool | None = None,
        topics: bool = True,
        text: bool = True,
    ) -> SearchAnswer:
        """Return one page of hits, and the query's top topics. docs/reference/searching.md has the syntax.

        Dates are a year, month or day, such as "2024-06", and both ends are included. `cursor` is the previous
        answer's `next_cursor`. With `counts`, the hits are also counted by show and by speaker. `related` says
        whether to list hits that do not say the whole query; by default, a list by date has none.
        `group` gives `groups`, which `limit` counts. Without `infer_speaker`, a name in a question is only words.
        Hits in ads are listed last and not counted; `ads=True` treats them as speech, and False leaves them out.
        For a shorter answer, `topics=False` leaves out the topics, and `text=False` leaves a hit only its snippet.
        """
        filters = Filters(as_names(show), as_names(speaker), date_from, date_to, episode)
        asked = (query, mode, filters, sort, limit, cursor, counts, related, group, infer_speaker, ads)
        return self.answer(SearchRequest(*asked, topics=topics, text=text))

    def answer(self, request: SearchRequest) -> SearchAnswer:
        """Run a search that is already put together."""
        from castsearch.search import engine

        return engine.search(self._snapshot, _checked(request))

    def every_hit(self, request: SearchRequest) -> Iterator[Hit]:
        """Yield every segment that says the query, however many there are. `related` adds the related hits."""
        from castsearch.search import engine

        return engine.every_hit(self._snapshot, _checked(request))

    def saying(self, query: str, segment_ids: Collection[int]) -> set[int]:
        """Return those of some segments that say the whole query, as `counts.total` counts them."""
        import numpy as np

        from castsearch.search.matching import rows_matching
        from castsearch.search.mentions import mentions_of
        from castsearch.search.query import parse_query

        snapshot = self._snapshot
        ids, says = snapshot.catalog.rows["segment_id"], mentions_of(snapshot, parse_query(query)).query
        rows = np.flatnonzero(np.isin(ids, list(segment_ids), kind="sort") & snapshot.catalog.live_rows)
        return set(ids[rows_matching(snapshot, says, rows)].tolist())

    def context(self, segment_id: int) -> list[Segment]:
        """Return a segment among its neighbours: about 80 words to each side, in whole segments."""
        own = self.segment_in_context(segment_id)
        first = max(own.position - _CONTEXT_SEGMENTS, 0)
        near, at = (
            self.segments(own.episode_id, first, own.position - first + 1 + _CONTEXT_SEGMENTS),
            own.position - first,
        )
        return [*_nearest(near[:at][::-1])[::-1], *near[at : at + 1], *_nearest(near[at + 1 :])]

    def suggest(self, typed: str, limit: int = 8) -> list[str]:
        """Complete the last word, show or speaker of a query."""
        from castsearch.search.assist.suggestions import suggest

        return suggest(self._snapshot, typed, limit)

    def show_titles(self) -> Mapping[int, str]:
        """Return the titles of the shows that a search can be narrowed to, by id."""
        return self._snapshot.show_titles

    def searches_by_meaning(self) -> bool:
        """Say whether any passage has an embedding."""
        return self._snapshot.vectors is not None

    @cached_per_snapshot
    def example_queries(self) -> list[str]:
        """Return a few searches that are sure to find something."""
        from castsearch.explore.examples import example_queries

        return example_queries(self._snapshot)

    @cached_per_snapshot
    def samples(self) -> list[Sample]:
        """Return the newest episodes that can be heard, each with the fullest of the segments after its greeting."""
        with self._connect() as connection:
            episode_ids = listings.newest_with_audio(connection, self.is_owner, _SAMPLES)
        samples = []
        for episode_id in episode_ids:
            hits = self.search("", episode=episode_id, sort="oldest", limit=_OPENING_SEGMENTS).hits
            fullest = max(hits[1:] or hits, key=lambda hit: len(hit.text), default=None)
            samples.append(Sample(self.episode(episode_id), fullest))
        return samples


def _nearest(segments: list[Segment]) -> list[Segment]:
    before = accumulate((len(each.text) for each in segments), initial=0)
    return [each for each, length in zip(segments, before, strict=False) if length < _CONTEXT_CHARACTERS]


def _checked(request: SearchRequest) -> SearchRequest:
    check_choice("mode", request.mode, get_args(Mode))
    check_choice("sort", request.sort, get_args(Sort))
    if request.group is not None:
        check_choice("group", request.group, get_args(Grouping))
    check_range("limit", request.limit, 1, MOST_HITS)
    return request


def as_names(given: Names) -> tuple[str, ...]:
    return (str(given),) if isinstance(given, int | str) else tuple(map(str, given))
