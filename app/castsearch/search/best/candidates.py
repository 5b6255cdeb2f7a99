"""Gather the segments that `best` will weigh: by words, by sound and by meaning."""

from dataclasses import dataclass

import numpy as np
import tantivy

from castsearch.index.catalog import Catalog
from castsearch.search import matching
from castsearch.search.best import kernels
from castsearch.search.best.kernels import STARTS_FORM, Patterns
from castsearch.search.concepts import LONGEST_FORM, Concept, Form, concepts_of, forms_of
from castsearch.search.filters import Scope
from castsearch.search.phonetic import matches
from castsearch.search.phonetic.matches import Probe
from castsearch.search.query import Query
from castsearch.text.words import fold

BY_WORDS, BY_ALL_WORDS, BY_SOUND, BY_MEANING = 120, 30, 160, 50
_PAST_REPEATS = 4_000  # How deep to look when most of the first matches are one ad.


@dataclass(frozen=True)
class Sought:
    """A query, analysed for `best`."""

    words: list[str]
    concepts: list[Concept]
    forms: list[Form]
    patterns: Patterns
    probes: list[Probe]
    embedding: np.ndarray | None


def analyse(scope: Scope, query: Query) -> Sought:
    snapshot = scope.snapshot
    concepts = concepts_of(snapshot, query)
    forms, encoder = forms_of(snapshot, query, concepts), snapshot.encoder
    has_meaning = encoder and any(concept.segments or encoder.knows(concept.word) for concept in concepts)
    embedding = encoder.encode(query.text) if encoder and has_meaning else None
    probes = matches.probes_of(snapshot.catalog, query, concepts)
    return Sought(query.words, concepts, forms, patterns_of(snapshot.catalog, concepts, forms), probes, embedding)


def gather(scope: Scope, sought: Sought, all_words: tantivy.Query) -> np.ndarray:
    """Rows, in order. Each passes the scope."""
    found = [_by_words(scope, sought), by_sound(scope, sought.probes), _by_meaning(scope, sought)]
    if 1 < len(sought.concepts) <= matches.LONGEST_NAME or scope.phrases:
        found.append(_top(scope, all_words, BY_ALL_WORDS))
    return np.unique(np.concatenate(found))


def by_sound(scope: Scope, probes: list[Probe]) -> np.ndarray:
    if not probes:
        return np.empty(0, np.int64)
    return _top(scope, scope.narrowed(matches.candidates_query(scope.snapshot.catalog, probes)), BY_SOUND)


def _by_words(scope: Scope, sought: Sought) -> np.ndarray:
    catalog, vocabulary = scope.snapshot.catalog, scope.snapshot.catalog.vocabulary
    terms = [term for concept in sought.concepts for term in concept.terms]
    terms += [form.terms[0] for form in sought.forms if len(form.terms) == 1]
    # Phrases are asked for apart: among terms they would cost Tantivy its shortcut past blocks that cannot win.
    phrases = [matching.phrase_query(list(map(fold, form.words))) for form in sought.forms if len(form.terms) > 1]
    query = scope.narrowed(matching.any_of(matching.term_query(vocabulary, term) for term in dict.fromkeys(terms)))
    rows = _top(scope, query, BY_WORDS)
    if len(rows) == BY_WORDS and kernels.repeats(catalog.tokens, *catalog.bounds_of(rows), 30).sum() > BY_WORDS / 2:
        deeper = _top(scope, query, _PAST_REPEATS)
        repeated = kernels.repeats(catalog.tokens, *catalog.bounds_of(deeper), BY_WORDS)
        rows = np.append(rows, deeper[~repeated][:BY_WORDS])
    if phrases:
        said_otherwise = tantivy.Query.boolean_query(
            [(tantivy.Occur.Must, scope.narrowed(matching.any_of(phrases))), (tantivy.Occur.Should, query)]
        )
        rows = np.append(rows, _top(scope, said_otherwise, BY_ALL_WORDS))
    return rows


def _by_meaning(scope: Scope, sought: Sought) -> np.ndarray:
    """Of each near passage, its longest segment."""
    catalog, vectors = scope.snapshot.catalog, scope.snapshot.vectors
    if vectors is None or sought.embedding is None:
        return np.empty(0, np.int64)
    passages = vectors.nearest(sought.embedding, scope.entries, BY_MEANING)
    bounds = zip(catalog.passage_bounds[passages].tolist(), catalog.passage_bounds[passages + 1].tolist(), strict=True)
    longest = [first + catalog.row_lengths[first:beyond].argmax() for first, beyond in bounds]
    rows = np.array(longest, np.int64)
    return rows[scope.admits(rows)]


def _top(scope: Scope, query: tantivy.Query, most: int) -> np.ndarray:
    rows, _ = matching.top_rows(scope.snapshot.searcher, query, most)
    return rows[rows < len(scope.snapshot.catalog.rows)]


def patterns_of(catalog: Catalog, concepts: list[Concept], forms: list[Form]) -> Patterns:
    vocabulary = catalog.vocabulary
    masks = np.zeros(len(vocabulary.words), np.int64)
    for at, concept in enumerate(concepts):
        masks[vocabulary.words_of_terms(concept.terms)] |= 1 << at
    form_terms = np.full((len(forms), LONGEST_FORM + 1), -1, np.int32)
    for at, form in enumerate(forms):
        form_terms[at, : len(form.terms)] = form.terms
        masks[vocabulary.words_of_terms(form.terms[:1])] |= STARTS_FORM
    form_masks = np.array([form.concepts for form in forms], np.int64)
    return Patterns(masks, vocabulary.term_of_word, form_terms, form_masks, len(concepts))
