"""The share of speech that queries and topics take, period by period."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import pairwise

import numpy as np
import tantivy

from castsearch.explore.periods import Calendar, Unit, calendar_for
from castsearch.explore.shares import dated_entries, topic_words, with_gaps
from castsearch.index.schema import POSITION_BITS, SCHEMA
from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.answer import ShowRef
from castsearch.search.filters import scope_of
from castsearch.search.modes.keyword import keyword_query
from castsearch.search.query import Query, parse_query
from castsearch.search.request import Filters
from castsearch.store.derived.topics import StoredTopic
from castsearch.text.dates import read_period
from castsearch_ingest.errors import BadInput, NotFound

MOST_SUBJECTS = 20  # Queries and topics together.
MOST_POINTS = 60_000  # Series times periods. Tantivy counts into 65,000 buckets at most.


@dataclass(frozen=True)
class TrendRequest:
    queries: tuple[str, ...] = ()
    topic_ids: tuple[int, ...] = ()
    by: Unit | None = None  # None lets the dates decide.
    shows: tuple[str, ...] = ()  # Ids or titles.
    split: bool = False  # A series for each show.
    date_from: str | None = None
    date_to: str | None = None
    speakers: tuple[str, ...] = ()  # As `speaker:` in each query.

    @property
    def filters(self) -> Filters:
        return Filters(shows=self.shows, speakers=self.speakers, date_from=self.date_from, date_to=self.date_to)


@dataclass(frozen=True)
class Period:
    label: str
    start: str  # The first day and the last, as a search's `from` and `to` take them.
    end: str
    episodes: int
    words: int


@dataclass(frozen=True)
class Series:
    """One value a period, null where there was no episode."""

    label: str
    query: str | None
    topic_id: int | None
    show: ShowRef | None
    shares: list[float | None]
    hits: list[int | None] | None  # Matching segments. A topic has none.


@dataclass(frozen=True)
class Trends:
    by: Unit
    periods: list[Period]
    series: list[Series]
    note: str | None  # Why there are no periods.


@dataclass(frozen=True)
class _Grid:
    """Sums a value of each episode into one cell for each show and period."""

    calendar: Calendar
    shows: list[ShowRef] | list[None]
    cells: np.ndarray  # Each entry's cell. Those left out share one after the last.

    def sums(self, values: np.ndarray) -> np.ndarray:
        size = len(self.shows) * self.calendar.length
        return np.bincount(self.cells, values, size + 1)[:size].reshape(len(self.shows), -1)


def trends(snapshot: Snapshot, request: TrendRequest) -> Trends:
    queries, topic_ids = list(dict.fromkeys(request.queries)), list(dict.fromkeys(request.topic_ids))
    if (subjects := len(queries) + len(topic_ids)) > MOST_SUBJECTS:
        raise BadInput(f"A trend may compare {MOST_SUBJECTS} queries and topics, and this one has {subjects}")
    topics = [_topic(snapshot, topic_id) for topic_id in topic_ids]
    asked = scope_of(snapshot, Query(), request.filters).entries
    chosen = asked & dated_entries(snapshot.catalog)
    if not chosen.any():
        note = "None of these episodes has a date." if asked.any() else "There are no episodes here."
        return Trends(request.by or "month", [], [], note)
    grid, words = _grid(snapshot, chosen, request), np.diff(snapshot.catalog.entry_token_bounds)
    if (points := subjects * len(grid.shows) * grid.calendar.length) > MOST_POINTS:
        raise BadInput(
            f"A trend may have {MOST_POINTS:,} points, and this one has {points:,}. "
            "Choose a longer period, or fewer shows."
        )
    series = [each for text in queries for each in _query_series(snapshot, grid, text, request.filters)]
    series += [each for topic in topics for each in _topic_series(snapshot, grid, topic)]
    totals = (grid.sums(values).sum(axis=0).astype(int).tolist() for values in (chosen, words))
    periods = list(map(Period, *grid.calendar.describe(), *totals))
    return Trends(grid.calendar.unit, _within_dates(periods, request), series, None)


def _within_dates(periods: list[Period], request: TrendRequest) -> list[Period]:
    """The dates asked for may cut into the first period and the last, whose hits must be only those counted."""
    if request.date_from:
        first_day = read_period(request.date_from)[0].date().isoformat()
        periods[0] = replace(periods[0], start=max(periods[0].start, first_day))
    if request.date_to:
        last_day = (read_period(request.date_to)[1] - timedelta(seconds=1)).date().isoformat()
        periods[-1] = replace(periods[-1], end=min(periods[-1].end, last_day))
    return periods


def _topic(snapshot: Snapshot, topic_id: int) -> StoredTopic:
    for topic in snapshot.topics:
        if topic.id == topic_id and (snapshot.owner or not topic.hidden):
            return topic
    raise NotFound(f"There is no topic {topic_id} in use")


def _grid(snapshot: Snapshot, chosen: np.ndarray, request: TrendRequest) -> _Grid:
    published, show_ids = (snapshot.catalog.entries[column][chosen] for column in ("published", "show_id"))
    calendar = calendar_for(published, request.by)
    shows: list[ShowRef] | list[None] = [None]
    places = calendar.places(published)
    if request.split:
        ids, lines = np.unique(show_ids, return_inverse=True)
        shows = [ShowRef(show_id, snapshot.show_titles.get(show_id, "")) for show_id in ids.tolist()]
        places += lines * calendar.length
    cells = np.full(len(chosen), len(shows) * calendar.length)
    cells[chosen] = places
    return _Grid(calendar, shows, cells)


def _query_series(snapshot: Snapshot, grid: _Grid, text: str, filters: Filters) -> Iterator[Series]:
    """The words of the segments that a keyword search finds, over all the words of the episodes that it searches."""
    catalog, query = snapshot.catalog, parse_query(text)
    scope = scope_of(snapshot, query, filters)
    matches = keyword_query(scope, query) if query.groups or query.filters else tantivy.Query.empty_query()
    hits, matched = _tally(snapshot.searcher, matches, grid)
    spoken = grid.sums(np.diff(catalog.entry_token_bounds) * scope.entries)
    text = text.encode(errors="replace").decode()
    for line, show in enumerate(grid.shows):
        shares = with_gaps(matched[line], spoken[line])
        counts = [
            None if share is None else int(count) for share, count in zip(shares, hits[line].tolist(), strict=True)
        ]
        yield Series(text, text, None, show, shares, counts)


def _tally(searcher: tantivy.Searcher, matches: tantivy.Query, grid: _Grid) -> np.ndarray:
    """The matching segments, and their words, in each cell: shape (2, shows, periods). No hit is fetched."""
    filled = np.flatnonzero(grid.sums(np.ones(len(grid.cells))).any(axis=0))  # Each bucket costs, and a gap needs none.
    seconds = grid.calendar.edges()[[*filled, -1]].astype("datetime64[s]").astype(np.int64)
    # A key is the second less the segment's position (see index.schema.sort_keys), so edges fall between seconds.
    edges = ((seconds - 0.5) * (1 << POSITION_BITS)).tolist()
    ranges = [{"from": start, "to": end} for start, end in pairwise(edges)]
    periods = {
        "periods": {"range": {"field": "newest", "ranges": ranges}, "aggs": {"words": {"sum": {"field": "length"}}}}
    }
    if grid.shows == [None]:
        lines = [searcher.aggregate(matching.unscored(matches), periods)]
    else:
        ids = [show.id for show in grid.shows if show]
        shown = matches.and_must_match(tantivy.Query.term_set_query(SCHEMA, "show", ids))
        asked = {"shows": {"terms": {"field": "show", "size": len(ids), "segment_size": len(ids)}, "aggs": periods}}
        found = {each["key"]: each for each in searcher.aggregate(matching.unscored(shown), asked)["shows"]["buckets"]}
        lines = [found.get(show_id, {}) for show_id in ids]
    tally = np.zeros((len(lines), grid.calendar.length, 2))
    for line, answer in enumerate(lines):
        if answer:  # Tantivy adds a bucket for what comes before the ranges, and one for what comes after.
            tally[line, filled] = [
                (each["doc_count"], each["words"]["value"] or 0) for each in answer["periods"]["buckets"][1:-1]
            ]
    return tally.transpose(2, 0, 1)


def _topic_series(snapshot: Snapshot, grid: _Grid, topic: StoredTopic) -> Iterator[Series]:
    """The words given to the topic, over the words given to any."""
    if snapshot.space is not None:
        words = topic_words(snapshot.space)
        given, spoken = grid.sums(words[:, topic.position]), grid.sums(words.sum(axis=1))
        for line, show in enumerate(grid.shows):
            yield Series(topic.label, None, topic.id, show, with_gaps(given[line], spoken[line]), None)
