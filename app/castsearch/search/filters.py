"""Limit the segments that a search may return, in any mode, by its filters, exclusions and quoted phrases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import tantivy
from tantivy import FieldType, Occur

from castsearch.index.catalog import UNDATED, Catalog
from castsearch.index.schema import POSITION_BITS, SCHEMA
from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.matching import one_of
from castsearch.search.mentions import mentions_of
from castsearch.search.query import Query
from castsearch.search.request import Filters
from castsearch.text.dates import range_mistakes, read_period
from castsearch.text.words import fold

_FEW_ROWS = 3_000
_OF_EPISODES = ("show", "episode", "newest")


@dataclass
class Scope:
    snapshot: Snapshot
    entries: np.ndarray  # The episodes that pass, as a mask, so that array scans can skip the rest.
    filters: dict[str, tantivy.Query] = field(default_factory=dict)  # By the field that each one tests.
    excluded: dict[str, tantivy.Query] = field(default_factory=dict)  # Likewise.
    phrases: list[tantivy.Query] = field(default_factory=list)
    excluded_rows: frozenset[int] = frozenset()
    note: str | None = None  # Why nothing can pass.
    undated: int = 0  # The episodes that only their lack of a date keeps out.

    @property
    def is_whole(self) -> bool:
        return self.excludes_only_rows and not self.excluded_rows

    @property
    def excludes_only_rows(self) -> bool:
        return not (self.filters or self.excluded or self.phrases)

    def filtered(self, query: tantivy.Query) -> tantivy.Query:
        """For a query that already asks for the quoted phrases."""
        return _narrowed(query, self.filters.values(), self._exclusions)

    def narrowed(self, query: tantivy.Query) -> tantivy.Query:
        return _narrowed(query, [*self.filters.values(), *self.phrases], self._exclusions)

    def filtered_but_for(self, name: str, query: tantivy.Query) -> tantivy.Query:
        """Apply every filter but one, to count what each choice in its menu would list."""
        return _narrowed(query, [self.filters[each] for each in self.filters if each != name], self._exclusions)

    def of_episodes(self, query: tantivy.Query) -> tantivy.Query:
        """Apply only the filters that test an episode as a whole."""
        required, excluded = (
            [each[name] for name in _OF_EPISODES if name in each] for each in (self.filters, self.excluded)
        )
        return _narrowed(query, required, excluded)

    def top_rows(self, query: tantivy.Query, most: int) -> np.ndarray:
        """Return the best matches that pass."""
        # Excluded rows are dropped afterwards: in the query, they would cost Tantivy its shortcut past weak blocks.
        asked = _narrowed(query, [*self.filters.values(), *self.phrases], self.excluded.values())
        rows, _ = matching.top_rows(self.snapshot, asked, most + len(self.excluded_rows))
        return rows[self._are_kept(rows)][:most]

    def admits(self, rows: np.ndarray) -> np.ndarray:
        """Return a mask of the rows that pass."""
        if self.excludes_only_rows:
            return self.entries[self.snapshot.catalog.rows["entry"][rows]] & self._are_kept(rows)
        searcher = self.snapshot.searcher
        asked = self.narrowed(matching.rows_query(rows) if len(rows) <= _FEW_ROWS else matching.every_row())
        most = len(rows) if len(rows) <= _FEW_ROWS else matching.count_matches(searcher, asked)
        return np.isin(rows, matching.top_rows(self.snapshot, matching.unscored(asked), most)[0])

    @cached_property
    def _exclusions(self) -> list[tantivy.Query]:
        rows = [one_of("row", list(self.excluded_rows))] if self.excluded_rows else []
        return [*self.excluded.values(), *rows]

    def _are_kept(self, rows: np.ndarray) -> np.ndarray:
        return ~np.fromiter(map(self.excluded_rows.__contains__, rows.tolist()), bool, len(rows))


def _narrowed(
    query: tantivy.Query, required: Iterable[tantivy.Query], excluded: Iterable[tantivy.Query]
) -> tantivy.Query:
    clauses = [(Occur.Must, matching.unscored(each)) for each in required] + [
        (Occur.MustNot, each) for each in excluded
    ]
    return tantivy.Query.boolean_query([(Occur.Must, query), *clauses]) if clauses else query


def scope_of(snapshot: Snapshot, query: Query, filters: Filters, last_segment_id: int | None = None) -> Scope:
    """Build a search's scope. `last_segment_id` leaves out what has arrived since the first page was served."""
    catalog = snapshot.catalog
    scope = Scope(snapshot, catalog.live_entries)

    def inline(*names: str) -> list[str]:
        return [value for name, value in query.filters if name in names]

    def keep_episodes(field: str, column: str, values: list[int]) -> None:
        scope.filters[field] = one_of(field, values)
        scope.entries = scope.entries & np.isin(catalog.entries[column], values)

    if shows := [*filters.shows, *inline("show")]:
        keep_episodes("show", "show_id", found := _shows_named(snapshot.show_titles, shows))
        scope.note = None if found else f"No show is called “{shows[0]}”."
    if filters.episode_id is not None:
        keep_episodes("episode", "episode_id", [filters.episode_id])
    if speakers := [*filters.speakers, *inline("speaker")]:
        scope.filters["speaker"] = one_of("speaker", found := _named(snapshot.present_speakers, speakers))
        scope.note = scope.note if found else f"No speaker is called “{speakers[0]}”."
    starts = {read_period(each)[0].timestamp(): each for each in (filters.date_from, *inline("from", "date")) if each}
    ends = {read_period(each)[1].timestamp(): each for each in (filters.date_to, *inline("to", "date")) if each}
    if starts and ends:
        scope.note = scope.note or range_mistakes(starts[max(starts)], ends[min(ends)]).get("to")
    if starts or ends:
        _keep_period(scope, int(max(starts, default=UNDATED + 1)), int(min(ends, default=-UNDATED)))
    if last_segment_id is not None and last_segment_id < snapshot.last_segment_id:
        scope.filters["segment"] = tantivy.Query.range_query(
            SCHEMA, "segment", FieldType.Integer, None, last_segment_id
        )
    if query.excluded:
        scope.excluded["words"] = mentions_of(snapshot, Query([query.excluded])).query
    if shows := inline("-show"):
        scope.excluded["show"] = one_of("show", _shows_named(snapshot.show_titles, shows))
    if speakers := inline("-speaker"):
        scope.excluded["speaker"] = one_of("speaker", _named(snapshot.present_speakers, speakers))
    if quoted := [at for at, group in enumerate(query.groups) if any(atom.quoted for atom in group)]:
        scope.phrases = [mentions_of(snapshot, query).group_queries[at] for at in quoted]
    return scope


def _keep_period(scope: Scope, start: int, end: int) -> None:
    published = scope.snapshot.catalog.entries["published"]
    scope.undated = int(np.count_nonzero(scope.entries & (published == UNDATED)))
    scope.entries = scope.entries & (published >= start) & (published < end)
    # The key is the second, less the segment's position: see index.schema.sort_keys.
    low, high = ((start - 1) << POSITION_BITS) + 1, (end - 1) << POSITION_BITS
    within = tantivy.Query.range_query(SCHEMA, "newest", FieldType.Integer, low, max(low, high))
    scope.filters["newest"] = within if start < end else tantivy.Query.empty_query()


def episodes_query(catalog: Catalog, entries: np.ndarray) -> tantivy.Query:
    return one_of("episode", catalog.entries["episode_id"][entries].tolist())


def _shows_named(titles: Mapping[int, str], names: Sequence[str]) -> list[int]:
    ids = {str(show_id): show_id for show_id in titles}
    folded = {show_id: fold(title) for show_id, title in titles.items()}
    return [ids[name] for name in names if name in ids] + _named(folded, [name for name in names if name not in ids])


def _named(folded: Mapping[int, str], names: Sequence[str]) -> list[int]:
    """Find those with exactly a name, or if there are none, those whose name has a word that starts so."""
    found: list[int] = []
    for name in (fold(name.strip()) for name in names):
        exact = [number for number, candidate in folded.items() if candidate == name]
        found += exact or [number for number, candidate in folded.items() if f" {name}" in f" {candidate}"]
    return found
