"""Turn a parsed query into Tantivy queries. Tantivy's own parser would expose our fields, so it is never used."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
from tantivy import Occur, Query, Searcher

from castsearch.index.schema import NO_ROW, SCHEMA, bridge
from castsearch.index.snapshot import Snapshot
from castsearch.index.vocabulary import Vocabulary

_MOST_SCORED = 50
_FEWEST_IN_A_SET = 5_000  # Tantivy looks up fewer numbers more quickly one by one than as a set.
NO_ROWS = np.empty(0, np.int64)


def any_of(queries: Iterable[Query]) -> Query:
    return _combine(Occur.Should, list(queries))


def all_of(queries: Iterable[Query]) -> Query:
    return _combine(Occur.Must, list(queries) or [every_row()])


def every_row() -> Query:
    """Match every segment. The index also has a document for each episode with no transcript."""
    return Query.all_query().and_must_not_match(Query.term_query(SCHEMA, "row", NO_ROW, "basic"))


def term_query(vocabulary: Vocabulary, term: int, field: str = "terms") -> Query:
    return Query.term_query(SCHEMA, field, vocabulary.terms[term], "freq")


def terms_query(vocabulary: Vocabulary, terms: Sequence[int], field: str = "terms") -> Query:
    """Match any of some terms."""
    return _any_in_field(field, [vocabulary.terms[term] for term in terms])


def words_query(vocabulary: Vocabulary, words: Sequence[int], field: str = "words") -> Query:
    """Match any of some words, as they are spelled."""
    return _any_in_field(field, list(dict.fromkeys(vocabulary.spellings[word] for word in words)))


def written_query(form: str) -> Query:
    return Query.term_query(SCHEMA, "written", form, "basic")


def rows_query(rows: np.ndarray) -> Query:
    return one_of("row", rows.tolist())


def one_of(field: str, values: Sequence[int]) -> Query:
    """Match any of some numbers, with no score."""
    if len(values) >= _FEWEST_IN_A_SET:
        return unscored(Query.term_set_query(SCHEMA, field, list(values)))
    return unscored(any_of([Query.term_query(SCHEMA, field, value, "basic") for value in values]))


def unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0.0)


def phrase_query(words: Sequence[str], *, open_ended: bool = False, tied_step: int | None = None) -> Query:
    """Match inside a segment, or across a cut that was made for length; that belongs to the segment before the cut.

    The segment must also have the word at `tied_step` tied to the next by a hyphen or dot.
    """
    ordered = in_order_open_ended if open_ended else in_order
    across = (ordered("bridge", bridge(words[:cut], words[cut:])) for cut in range(1, len(words)))
    phrase = any_of([ordered("words", words), *across])
    if tied_step is None:
        return phrase
    tied = written_query("-".join(words[tied_step : tied_step + 2]))
    return tied if len(words) == 2 else phrase.and_must_match(unscored(tied))


def top_rows(
    snapshot: Snapshot, query: Query, limit: int, *, offset: int = 0, order: str | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the best matches' rows and scores; with `order`, the first by that field, and its values."""
    hits = snapshot.searcher.search(query, max(limit, 1), False, order, offset).hits[:limit]
    if not hits:
        return NO_ROWS, np.empty(0)
    rows = np.array(snapshot.searcher.fast_field_values("row", [address for _, address in hits]), np.int64)
    published = rows < len(snapshot.catalog.rows)  # For a moment the index may be ahead of the catalog.
    return rows[published], np.array([score for score, _ in hits], np.float64)[published]


def count_matches(searcher: Searcher, query: Query) -> int:
    return searcher.search(unscored(query), 1, True).count  # type: ignore[attr-defined]


def count_by(searcher: Searcher, query: Query, field: str, most: int) -> dict[int, int]:
    """How many matches have each value of a field, commonest first."""
    asked = {"counts": {"terms": {"field": field, "size": max(most, 1), "segment_size": max(most, 10_000)}}}
    return {int(each["key"]): each["doc_count"] for each in searcher.aggregate(query, asked)["counts"]["buckets"]}


def has_match(snapshot: Snapshot, query: Query) -> bool:
    return count_matches(snapshot.searcher, query) > 0


def every_match(snapshot: Snapshot, query: Query, order: str | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return what `top_rows` does, with no limit."""
    return top_rows(snapshot, query, count_matches(snapshot.searcher, query), order=order)


def rows_matching(snapshot: Snapshot, query: Query, rows: np.ndarray) -> np.ndarray:
    """Return those of some rows that match, in any order."""
    return top_rows(snapshot, unscored(rows_query(rows).and_must_match(query)), len(rows))[0] if len(rows) else rows


def segments_with(snapshot: Snapshot, terms: Iterable[int]) -> int:
    """Add up how many segments have each term."""
    return sum(snapshot.searcher.doc_freq("terms", snapshot.catalog.vocabulary.terms[term]) for term in terms)


def rarity(snapshot: Snapshot, segments: int) -> float:
    """Return BM25's inverse document frequency for what so many segments say."""
    segments = max(segments, 1)
    return math.log1p((max(snapshot.searcher.num_docs - segments, 0) + 0.5) / (segments + 0.5))


def _any_in_field(field: str, values: list[str]) -> Query:
    if len(values) > _MOST_SCORED:
        return Query.term_set_query(SCHEMA, field, values)
    return any_of(in_order(field, [value]) for value in values)


def in_order(field: str, words: Sequence[str]) -> Query:
    if len(words) == 1:  # Tantivy panics on a phrase of one word.
        return Query.term_query(SCHEMA, field, words[0], "freq")
    return Query.phrase_query(SCHEMA, field, list(words))


def in_order_open_ended(field: str, words: Sequence[str]) -> Query:
    """One more character may follow the last word."""
    patterns = [re.escape(word) for word in words]
    patterns[-1] += ".?"
    if len(words) == 1:
        return Query.regex_query(SCHEMA, field, patterns[0])
    return Query.regex_phrase_query(SCHEMA, field, list(patterns))


def _combine(occur: Occur, queries: list[Query]) -> Query:
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(occur, query) for query in queries]) if queries else Query.empty_query()
