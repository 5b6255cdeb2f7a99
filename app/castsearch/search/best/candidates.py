"""Retrieve the segments that `best` will score: by words, by sound and by meaning."""

from dataclasses import dataclass, replace

import numpy as np
import tantivy

from castsearch.index.catalog import Catalog
from castsearch.search import matching
from castsearch.search.best.kernels import STARTS_FORM, Patterns, longest_rows
from castsearch.search.best.repeats import repeated_rows
from castsearch.search.concepts import Concept, Form, concepts_of, forms_of
from castsearch.search.filters import Scope
from castsearch.search.forms import LONGEST_FORM
from castsearch.search.phonetic import matches
from castsearch.search.phonetic.matches import PhoneticKey
from castsearch.search.query import Query
from castsearch.search.weights import PHONETIC, RETRIEVE


@dataclass(frozen=True)
class AnalysedQuery:
    """A query, analysed for `best`."""

    words: list[str]
    concepts: list[Concept]
    forms: list[Form]
    patterns: Patterns
    sounds: list[PhoneticKey]
    embedding: np.ndarray | None


def analyse(scope: Scope, query: Query) -> AnalysedQuery:
    snapshot = scope.snapshot
    concepts = concepts_of(snapshot, query)
    forms, encoder = forms_of(snapshot, query, concepts), snapshot.encoder
    has_meaning = encoder and any(concept.segments or encoder.knows(concept.word) for concept in concepts)
    embedding = encoder.encode_query(query.text) if encoder and has_meaning else None
    sounds = matches.phonetic_keys(snapshot.catalog, query, concepts)
    return AnalysedQuery(
        query.words, concepts, forms, patterns_of(snapshot.catalog, concepts, forms), sounds, embedding
    )


def retrieve(scope: Scope, analysed: AnalysedQuery, all_words: tantivy.Query) -> np.ndarray:
    """Return the candidate rows that pass the scope, in ascending order."""
    found = [
        by_words(scope, analysed, RETRIEVE.by_words),
        matches.by_sound(scope, analysed.sounds),
        _by_meaning(scope, analysed),
    ]
    if 1 < len(analysed.concepts) <= PHONETIC.longest_name or scope.phrases:
        found.append(replace(scope, phrases=[]).top_rows(all_words, RETRIEVE.by_all_words))  # It has the phrases.
    return np.unique(np.concatenate(found))


def by_words(scope: Scope, analysed: AnalysedQuery, most: int) -> np.ndarray:
    catalog, vocabulary = scope.snapshot.catalog, scope.snapshot.catalog.vocabulary
    terms = [term for concept in analysed.concepts for term in concept.terms]
    terms += [form.terms[0] for form in analysed.forms if len(form.terms) == 1]
    # Phrases are asked for apart: among terms they would cost Tantivy its shortcut past blocks that cannot win.
    phrases = [
        matching.phrase_query(spelled)
        for form in analysed.forms
        if len(form.terms) > 1
        for spelled in vocabulary.phrase_spellings(form.words)
    ]
    query = matching.any_of(matching.term_query(vocabulary, term) for term in dict.fromkeys(terms))
    rows = scope.top_rows(query, most)
    if len(rows) == most and repeated_rows(catalog, rows, RETRIEVE.repeats_sample).mean() > 1 / 2:
        deeper = scope.top_rows(query, RETRIEVE.past_repeats)
        rows = np.append(rows, deeper[~repeated_rows(catalog, deeper, most)][:most])
    if phrases:
        said_otherwise = tantivy.Query.boolean_query(
            [(tantivy.Occur.Must, matching.any_of(phrases)), (tantivy.Occur.Should, query)]
        )
        rows = np.append(rows, scope.top_rows(said_otherwise, RETRIEVE.by_all_words))
    return rows


def _by_meaning(scope: Scope, analysed: AnalysedQuery) -> np.ndarray:
    """Return the longest segment of each passage that is near the query's embedding."""
    catalog, vectors = scope.snapshot.catalog, scope.snapshot.vectors
    if vectors is None or analysed.embedding is None:
        return np.empty(0, np.int64)
    passages = vectors.nearest(analysed.embedding, scope.entries, RETRIEVE.by_meaning)
    rows = longest_rows(catalog.token_bounds, catalog.passage_bounds, passages)
    return rows[scope.admits(rows)]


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
    return Patterns(masks, masks != 0, vocabulary.term_of_word, form_terms, form_masks, len(concepts))
