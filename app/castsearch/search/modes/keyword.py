"""Keyword search: every word must occur, in any form, and BM25 orders the hits."""

from collections.abc import Callable

import tantivy

from castsearch.index.catalog import Catalog
from castsearch.index.vocabulary import Vocabulary
from castsearch.search import matching
from castsearch.search.answer import Reason
from castsearch.search.filters import Scope
from castsearch.search.query import Atom, Query
from castsearch.search.ranking import Evidence, Ranking
from castsearch.text.words import fold


def rank_by_keyword(scope: Scope, query: Query) -> Ranking:
    catalog = scope.snapshot.catalog
    find = word_finder(catalog, query)
    only_filters = [] if query.groups else [Reason("filter", "Matches the filters")]
    return Ranking(lambda row: Evidence(find(row), others=only_filters), rest=keyword_query(scope, query))


def keyword_query(scope: Scope, query: Query) -> tantivy.Query:
    return scope.filtered(matching.groups_query(scope.snapshot.catalog.vocabulary, query.groups))


def word_finder(catalog: Catalog, query: Query) -> Callable[[int], list[tuple[int, int]]]:
    """A function that gives the spans of a row's words that match the query."""
    vocabulary = catalog.vocabulary
    phrases = [([fold(word) for word in atom.words], atom) for atom in query.atoms if atom.kind == "phrase"]
    wanted = _words_of(vocabulary, [atom for atom in query.atoms if atom.kind != "phrase"])
    # Outside keyword mode, a hit may say only part of an unquoted run of Chinese or Japanese.
    parts = _words_of(vocabulary, [atom for _, atom in phrases if not atom.quoted])
    # Marking every "the" would bury the words that matter.
    stop_words = {word for word in wanted | parts if vocabulary.is_stop_word[word]}
    telling, telling_with_parts = wanted - stop_words, (wanted | parts) - stop_words

    def find(row: int) -> list[tuple[int, int]]:
        tokens = catalog.tokens_of(row).tolist()
        spans = [span for words, atom in phrases for span in _phrase_spans(catalog, row, words, atom.is_open_ended)]
        marked = telling if spans else telling_with_parts
        spans += [(at, at + 1) for at, token in enumerate(tokens) if token in marked]
        return sorted(spans) or [(at, at + 1) for at, token in enumerate(tokens) if token in stop_words]

    return find


def _words_of(vocabulary: Vocabulary, atoms: list[Atom]) -> set[int]:
    """Every form of the atoms' words, and every completion of a prefix."""
    found = set()
    for atom in atoms:
        is_prefix = atom.kind == "prefix" or atom.is_open_ended
        whole = atom.words[:-1] if is_prefix else atom.words
        found.update(vocabulary.words_of_terms([term for word in whole for term in vocabulary.terms_for(word)]))
        found.update(vocabulary.words_starting(atom.words[-1]) if is_prefix else ())
    return found


def _phrase_spans(catalog: Catalog, row: int, phrase: list[str], open_ended: bool) -> list[tuple[int, int]]:
    """A phrase may run on into the next row."""
    start, end = catalog.token_bounds[row : row + 2]
    words = [catalog.vocabulary.folded[token] for token in catalog.tokens[start : end + len(phrase) - 1].tolist()]
    length = int(end - start)

    def is_at(at: int) -> bool:
        *first, last = words[at : at + len(phrase)]
        return [*first, last[0] if open_ended else last] == phrase

    starts = [at for at in range(length) if words[at] == phrase[0] and is_at(at)]
    return [(at, min(at + len(phrase), length)) for at in starts]
