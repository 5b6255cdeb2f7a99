"""Turn a parsed query into Tantivy queries. Tantivy's own parser would expose our fields, so it is never used."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from tantivy import Occur, Query, Searcher

from castsearch.index.schema import SCHEMA, bridge
from castsearch.index.snapshot import Snapshot
from castsearch.index.vocabulary import Vocabulary
from castsearch.search.query import Atom
from castsearch.text.words import fold

_MOST_SCORED_COMPLETIONS = 50


def any_of(queries: Iterable[Query]) -> Query:
    return _combine(Occur.Should, list(queries))


def all_of(queries: Iterable[Query]) -> Query:
    return _combine(Occur.Must, list(queries) or [Query.all_query()])


def term_query(vocabulary: Vocabulary, term: int) -> Query:
    return Query.term_query(SCHEMA, "terms", vocabulary.terms[term], "freq")


def rows_query(rows: np.ndarray) -> Query:
    return Query.term_set_query(SCHEMA, "row", rows.tolist())


def unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0.0)


def atom_query(vocabulary: Vocabulary, atom: Atom) -> Query:
    if atom.kind == "phrase":
        return phrase_query([fold(word) for word in atom.words], open_ended=atom.is_open_ended)
    whole = atom.words[:-1] if atom.kind == "prefix" else atom.words
    parts = [any_of(term_query(vocabulary, term) for term in vocabulary.terms_for(word)) for word in whole]
    return all_of([*parts, _prefix_query(vocabulary, atom.words[-1])] if atom.kind == "prefix" else parts)


def groups_query(vocabulary: Vocabulary, groups: Sequence[Sequence[Atom]]) -> Query:
    """Every group, and any atom of each, scored by BM25."""
    distinct = dict.fromkeys(map(tuple, groups))
    return all_of(any_of(atom_query(vocabulary, atom) for atom in group) for group in distinct)


def phrase_query(words: Sequence[str], *, open_ended: bool = False) -> Query:
    """Inside a segment, or across a cut that was made for length; that match belongs to the segment before the cut."""
    in_order = _in_order_open_ended if open_ended else _in_order
    across = (in_order("bridge", bridge(words[:cut], words[cut:])) for cut in range(1, len(words)))
    return any_of([in_order("words", words), *across])


def top_rows(
    snapshot: Snapshot, query: Query, limit: int, *, offset: int = 0, order: str | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the best matches' rows and scores; with `order`, the first by that field, and its values."""
    hits = snapshot.searcher.search(query, max(limit, 1), False, order, offset).hits[:limit]
    rows = np.array(snapshot.searcher.fast_field_values("row", [address for _, address in hits]), np.int64)
    published = rows < len(snapshot.catalog.rows)  # For a moment the index may be ahead of the catalog.
    return rows[published], np.array([score for score, _ in hits], np.float64)[published]


def count_matches(searcher: Searcher, query: Query) -> int:
    return searcher.search(unscored(query), 1, True).count  # type: ignore[attr-defined]


def count_by(searcher: Searcher, query: Query, field: str, most: int) -> dict[int, int]:
    """How many matches have each value of a field, commonest first."""
    asked = {"counts": {"terms": {"field": field, "size": most, "segment_size": max(most, 10_000)}}}
    return {int(each["key"]): each["doc_count"] for each in searcher.aggregate(query, asked)["counts"]["buckets"]}


def _prefix_query(vocabulary: Vocabulary, prefix: str) -> Query:
    words = list(dict.fromkeys(vocabulary.folded[word] for word in vocabulary.words_starting(prefix)))
    if len(words) > _MOST_SCORED_COMPLETIONS:
        return Query.term_set_query(SCHEMA, "words", words)
    return any_of(_in_order("words", [word]) for word in words)


def _in_order(field: str, words: Sequence[str]) -> Query:
    if len(words) == 1:  # Tantivy panics on a phrase of one word.
        return Query.term_query(SCHEMA, field, words[0], "freq")
    return Query.phrase_query(SCHEMA, field, list(words))


def _in_order_open_ended(field: str, words: Sequence[str]) -> Query:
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
