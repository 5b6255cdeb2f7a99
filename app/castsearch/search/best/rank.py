"""Rank in `best` mode: retrieve candidates, score them, rerank for variety, and explain each hit."""

from dataclasses import replace
from functools import partial

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.search.answer import Reason
from castsearch.search.best import kernels
from castsearch.search.best.candidates import AnalysedQuery, analyse, retrieve
from castsearch.search.best.repeats import lower_repeats
from castsearch.search.best.signals import CandidateFeatures, extract_features, weighted_sum
from castsearch.search.filters import Scope
from castsearch.search.mentions import Mentions, mentions_of
from castsearch.search.modes.by_topic import shared_topic
from castsearch.search.modes.keyword import keyword_query, rank_by_keyword
from castsearch.search.phonetic.matches import sound_spans
from castsearch.search.query import Query
from castsearch.search.ranking import Evidence, Ranking
from castsearch.search.weights import RERANK, SCORE

_SCORE_SCALE = 10


def rank_best(scope: Scope, query: Query, query_topics: np.ndarray | None) -> Ranking:
    _, features = candidates_of(scope, query, query_topics)
    if features is None:
        return rank_by_keyword(scope, query)
    catalog = scope.snapshot.catalog
    order, scores = rerank(catalog, features, score(features))
    explained = partial(explain, scope, mentions_of(scope.snapshot, query), features, query_topics)
    return Ranking(
        explained, features.rows[order], positive(scores), keyword_query(scope, query), features.sound_matches
    )


def candidates_of(
    scope: Scope, query: Query, query_topics: np.ndarray | None
) -> tuple[AnalysedQuery, CandidateFeatures | None]:
    """Retrieve the candidates and compute their signals. Nothing here depends on the weights that are fitted."""
    analysed = analyse(scope, query)
    rows = retrieve(scope, analysed, mentions_of(scope.snapshot, query).query)
    return analysed, extract_features(scope.snapshot, analysed, rows, query_topics) if len(rows) else None


def score(features: CandidateFeatures) -> np.ndarray:
    return weighted_sum(features.signals, SCORE)


def rerank(catalog: Catalog, features: CandidateFeatures, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lower crowded and repeated segments. Return the places in `features` to list, best first, and their scores."""
    kept = np.flatnonzero(has_a_reason(features))
    rows, scores = features.rows[kept], scores[kept]
    # A short query names a subject, and its first page should show several places where that comes up.
    shortness = np.clip(2 - 2 * features.counts.shape[1] / RERANK.uncrowded_concepts, 0, 1)
    penalties = (RERANK.same_turn_penalty, RERANK.crowding_penalty * shortness, RERANK.crowded_passages)
    scores = lower_repeats(catalog, rows, kernels.spread(scores, catalog.rows[rows], rows, *penalties))
    order = np.argsort(-scores, kind="stable")
    return kept[order], scores[order]


def positive(scores: np.ndarray) -> np.ndarray:
    """Make scores positive, so that the matches which were not weighed can follow below them."""
    return np.exp(scores / _SCORE_SCALE)


def has_a_reason(features: CandidateFeatures) -> np.ndarray:
    has_one = features.counts.sum(axis=1) > 0
    for match in features.sound_matches:
        has_one |= match.convincing
    return has_one | (features.signals.get("meaning", 0) >= RERANK.least_meaning)


def explain(
    scope: Scope, mentions: Mentions, features: CandidateFeatures, query_topics: np.ndarray | None, row: int
) -> Evidence:
    evidence, at = mentions.evidence(row), int(np.searchsorted(features.rows, row))
    if at == len(features.rows) or features.rows[at] != row:
        return evidence
    sounds = sound_spans(features.sound_matches, at, features.counts[at] > 0)
    if sounds or (features.counts[at].any() and (evidence.spans or evidence.forms)):
        return replace(evidence, sounds=sounds)
    return Evidence(others=[Reason("meaning", "Close in meaning"), *shared_topic(scope.snapshot, row, query_topics)])
