"""Measure how much is said of queries and topics, period by period."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from castsearch.explore.periods import Calendar, Unit, calendar_for
from castsearch.explore.shares import dated_entries, topic_words, with_gaps
from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.ads import ad_mentions, without_rows
from castsearch.search.answer import ShowRef
from castsearch.search.filters import scope_of
from castsearch.search.mentions import mentions_of
from castsearch.search.modes.keyword import keyword_query
from castsearch.search.query import Query, parse_query
from castsearch.search.request import Filters
from castsearch.store.derived.topics import StoredTopic
from castsearch.text.dates import read_period
from castsearch_ingest.errors import BadInput, NotFound

MOST_SUBJECTS = 20  # Queries and topics together.
MOST_POINTS = 60_000  # Series times periods.
RATE_WORDS = 10_000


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
    mentions: list[int | None] | None = None  # A topic has none, and nor has a query of filters alone.
    rates: list[float | None] | None = None  # Mentions for each 10,000 words.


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
    """Count the segments that say a query, their words and its mentions, against the words of the episodes searched."""
    catalog, query = snapshot.catalog, parse_query(text)
    scope = without_rows(scope_of(snapshot, query, filters), ad_mentions(snapshot, query))
    matches = keyword_query(scope, query) if query.groups or query.filters else matching.any_of(())
    rows = np.sort(matching.every_match(snapshot, matching.unscored(matches))[0])
    entries = catalog.rows["entry"][rows]

    def sums(values: np.ndarray | None) -> np.ndarray:
        return grid.sums(np.bincount(entries, values, len(catalog.entries)))

    hits, matched = sums(None), sums(catalog.row_lengths[rows])
    mentions = sums(mentions_of(snapshot, query).count(rows)) if query.groups else None
    spoken = grid.sums(np.diff(catalog.entry_token_bounds) * scope.entries)
    text = text.encode(errors="replace").decode()
    for line, show in enumerate(grid.shows):
        series = Series(
            text, text, None, show, with_gaps(matched[line], spoken[line]), _counts(hits[line], spoken[line])
        )
        if mentions is not None:
            rates = (RATE_WORDS * mentions[line] / np.maximum(spoken[line], 1)).round(4)
            series = replace(
                series, mentions=_counts(mentions[line], spoken[line]), rates=_where_spoken(rates, spoken[line])
            )
        yield series


def _counts(values: np.ndarray, spoken: np.ndarray) -> list[int | None]:
    return _where_spoken(values.astype(int), spoken)


def _where_spoken(values: np.ndarray, spoken: np.ndarray) -> list:
    return [value if words else None for value, words in zip(values.tolist(), spoken.tolist(), strict=True)]


def _topic_series(snapshot: Snapshot, grid: _Grid, topic: StoredTopic) -> Iterator[Series]:
    """The words given to the topic, over the words given to any."""
    if snapshot.space is not None:
        words = topic_words(snapshot.space)
        given, spoken = grid.sums(words[:, topic.position]), grid.sums(words.sum(axis=1))
        for line, show in enumerate(grid.shows):
            yield Series(topic.label, None, topic.id, show, with_gaps(given[line], spoken[line]), None)
