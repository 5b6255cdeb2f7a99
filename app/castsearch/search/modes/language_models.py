"""Rank by query likelihood: `lm` smooths each segment with its topics, and `relevance` also expands the query.

After Wei and Croft, p(w|d) = λ (c(w,d) + μ p(w)) / (|d| + μ) + (1 - λ) Σk p(w|k) p(k|d).
A score is the mean over the query's words of log(p(w|d) / p(w)), so 0 is as likely as in the archive at large.
"""

from dataclasses import dataclass, replace

import numpy as np
import tantivy

from castsearch.index.catalog import Catalog
from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.answer import Reason
from castsearch.search.concepts import concepts_of
from castsearch.search.filters import Scope
from castsearch.search.mentions import mentions_of
from castsearch.search.modes.by_topic import shared_topic, top_in_scope
from castsearch.search.query import Query
from castsearch.search.ranking import MOST_RANKED, Evidence, Ranking
from castsearch.text.fillers import can_carry_a_subject
from castsearch.topics.model import shares

_PRIOR_WORDS = 150  # μ
_OWN_WORDS_SHARE = 0.7  # λ
_PRIOR_TOPIC_WORDS = 10  # So that a three-word remark is not taken to be wholly about its topic.
_FEEDBACK_SEGMENTS, _FEEDBACK_TERMS = 10, 20
_FEEDBACK_SHARE = 0.4
_TRUST_SHARPNESS = 2  # The full likelihood of a long query would trust its best segment alone.
_MOST_NAMED = 4


@dataclass(frozen=True)
class _Word:
    terms: list[int]  # Several for a prefix, or in an archive of several languages.
    weight: float  # p(w|query)


def rank_by_language_model(scope: Scope, query: Query, topics: np.ndarray | None) -> Ranking:
    """Rank by query likelihood. Without p(k|d*) in `topics`, segments are smoothed with the archive alone."""
    words = _query_words(scope.snapshot, query)
    return _rank(scope, query, topics, words, _by_topic(scope, topics), [])


def rank_by_relevance_model(scope: Scope, query: Query, topics: np.ndarray | None) -> Ranking:
    """Mix the query with the words of its best segments, and rank again (Lavrenko and Croft)."""
    words, by_topic = _query_words(scope.snapshot, query), _by_topic(scope, topics)
    first = _rank(scope, query, topics, words, by_topic, [])
    if not len(first.rows):
        return first
    scores = first.scores[:_FEEDBACK_SEGMENTS]
    trust = shares(np.exp((scores - scores[0]) * _TRUST_SHARPNESS))
    feedback = _feedback(scope.snapshot.catalog, first.rows[:_FEEDBACK_SEGMENTS], trust)
    kept = [_Word(word.terms, word.weight * (1 - _FEEDBACK_SHARE)) for word in words]
    return _rank(scope, query, topics, kept, np.append(by_topic, first.rows), feedback)


def _query_words(snapshot: Snapshot, query: Query) -> list[_Word]:
    said = [each for each in concepts_of(snapshot, query) if snapshot.catalog.term_counts[each.terms].any()]
    repeats = [query.words.count(each.word) for each in said]
    return [_Word(each.terms, count / sum(repeats)) for each, count in zip(said, repeats, strict=True)]


def _by_topic(scope: Scope, topics: np.ndarray | None) -> np.ndarray:
    space = scope.snapshot.space
    if space is None or topics is None or not space.model.probabilistic:
        return np.empty(0, np.int64)
    return top_in_scope(scope, space.relevance(topics))[: MOST_RANKED // 2]


def _rank(
    scope: Scope, query: Query, topics: np.ndarray | None, asked: list[_Word], others: np.ndarray, added: list[_Word]
) -> Ranking:
    """Score the best matches by BM25 and some other rows, and keep those that say a word or are likelier than most."""
    snapshot, words = scope.snapshot, asked + added
    if not asked:
        return Ranking(lambda _: Evidence())
    catalog, find = snapshot.catalog, mentions_of(snapshot, query).evidence
    any_word = matching.any_of(
        tantivy.Query.boost_query(matching.term_query(catalog.vocabulary, term), word.weight)
        for word in words
        for term in word.terms
    )
    rows = np.union1d(matching.top_rows(snapshot, scope.narrowed(any_word), MOST_RANKED)[0], others)
    counts = _counts(catalog, rows, words)
    scores = np.log(_likelihood_ratios(snapshot, rows, words, counts)) @ [word.weight for word in words]
    kept = np.flatnonzero(counts.any(axis=1) | (scores > 0))
    best = kept[np.argsort(-scores[kept], kind="stable")[:MOST_RANKED]]
    related = {term for word in added for term in word.terms} - {term for word in asked for term in word.terms}

    def explain(row: int) -> Evidence:
        topic = shared_topic(snapshot, row, topics) if snapshot.space and snapshot.space.model.probabilistic else []
        return replace(find(row), others=_related_words(catalog, row, related) + topic)

    return Ranking(explain, rows[best], scores[best])


def _counts(catalog: Catalog, rows: np.ndarray, words: list[_Word]) -> np.ndarray:
    """c(w,d), shape (rows, words)."""
    terms = sorted({term for word in words for term in word.terms})
    column_of_word = np.full(len(catalog.vocabulary.words), -1, np.int16)
    for column, term in enumerate(terms):
        column_of_word[catalog.vocabulary.words_of_terms([term])] = column
    tokens, lengths = catalog.tokens[catalog.places_of(rows)], catalog.row_lengths[rows]
    columns = column_of_word[tokens]
    said = np.flatnonzero(columns >= 0)
    cells = np.searchsorted(lengths.cumsum(), said, "right") * len(terms) + columns[said]
    by_term = np.bincount(cells, minlength=len(rows) * len(terms)).reshape(len(rows), len(terms))
    return np.stack([by_term[:, np.searchsorted(terms, word.terms)].sum(axis=1) for word in words], axis=1)


def _likelihood_ratios(snapshot: Snapshot, rows: np.ndarray, words: list[_Word], counts: np.ndarray) -> np.ndarray:
    """p(w|d) / p(w), shape (rows, words)."""
    catalog, space = snapshot.catalog, snapshot.space
    usual = np.array([catalog.term_counts[word.terms].sum() for word in words]) / catalog.term_counts.sum()
    lengths = catalog.row_lengths[rows]
    own = (counts / usual + _PRIOR_WORDS) / (lengths[:, None] + _PRIOR_WORDS)
    if space is None or not space.model.probabilistic:
        return own
    prior = space.model.topic_prior
    lifts = np.ones((len(words), len(prior)))  # p(w|k) / p(w). A word that the model lacks favours no topic.
    for at, word in enumerate(words):
        known = space.model_rows[word.terms]
        if (given_topic := space.model.term_topic[known[known >= 0]].sum(axis=0)).any():
            lifts[at] = given_topic / (given_topic @ prior)
    mixtures = space.counts[rows]
    by_topic = (mixtures @ lifts.T + _PRIOR_TOPIC_WORDS) / (mixtures.sum(axis=1)[:, None] + _PRIOR_TOPIC_WORDS)
    return _OWN_WORDS_SHARE * own + (1 - _OWN_WORDS_SHARE) * by_topic


def _feedback(catalog: Catalog, rows: np.ndarray, trust: np.ndarray) -> list[_Word]:
    """The terms of p(w|R) = Σd p(w|d) p(d|query) that most set it apart from the archive."""
    vocabulary, tokens, lengths = catalog.vocabulary, catalog.tokens[catalog.places_of(rows)], catalog.row_lengths[rows]
    telling = ~vocabulary.is_stop_word[tokens]
    weights = np.repeat(trust / np.maximum(lengths, 1), lengths)[telling]
    terms, firsts, places = np.unique(vocabulary.term_of_word[tokens[telling]], return_index=True, return_inverse=True)
    likely = np.bincount(places, weights)
    apart = likely * np.log(likely * catalog.term_counts.sum() / np.maximum(catalog.term_counts[terms], 1))
    spellings = [vocabulary.words[token] for token in tokens[telling][firsts].tolist()]
    chosen = [
        at
        for at in np.argsort(-apart, kind="stable")[: 3 * _FEEDBACK_TERMS].tolist()
        if apart[at] > 0 and can_carry_a_subject(spellings[at], vocabulary.terms[terms[at]].partition(":")[0])
    ][:_FEEDBACK_TERMS]
    return [_Word([int(terms[at])], float(_FEEDBACK_SHARE * likely[at] / likely[chosen].sum())) for at in chosen]


def _related_words(catalog: Catalog, row: int, related: set[int]) -> list[Reason]:
    vocabulary = catalog.vocabulary
    tokens = catalog.tokens_of(row)
    pairs = zip(vocabulary.term_of_word[tokens].tolist(), tokens.tolist(), strict=True)
    said = {term: vocabulary.words[token] for term, token in pairs if term in related}
    quoted = ", ".join(f"“{word}”" for word in list(said.values())[:_MOST_NAMED])
    return [Reason("meaning", f"Says {quoted}, as the best matches do")] if said else []
