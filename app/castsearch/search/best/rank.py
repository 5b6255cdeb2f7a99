"""Rank in `best` mode: retrieve candidates, score them, rerank for variety, and explain each hit."""

from collections.abc import Callable
from functools import partial

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.topic_space import best_first
from castsearch.search.answer import Reason
from castsearch.search.best import kernels
from castsearch.search.best.candidates import AnalysedQuery, analyse, by_sound, repeated_rows, retrieve
from castsearch.search.best.kernels import STARTS_FORM
from castsearch.search.best.signals import CandidateFeatures, extract_features
from castsearch.search.concepts import concepts_of
from castsearch.search.filters import Scope
from castsearch.search.modes.by_topic import shared_topic
from castsearch.search.modes.keyword import keyword_query, rank_by_keyword, word_finder
from castsearch.search.phonetic.matches import match_sound, phonetic_keys
from castsearch.search.query import Query
from castsearch.search.ranking import Evidence, Ranking
from castsearch.search.weights import PHONETIC, RERANK, SCORE

_SCORE_SCALE = 10


def rank_best(scope: Scope, query: Query, query_topics: np.ndarray | None) -> Ranking:
    analysed, features = candidates_of(scope, query, query_topics)
    if features is None:
        return rank_by_keyword(scope, query)
    catalog = scope.snapshot.catalog
    order, scores = rerank(catalog, features, score(features))
    explain = partial(_explain, scope, analysed, features, query_topics, word_finder(catalog, query))
    rows, sure = features.rows[order], _says_it_all(features)[order]
    # Exponentials keep scores positive, so that the matches which were not weighed can follow below them.
    scores = np.exp(scores / _SCORE_SCALE)
    return Ranking(explain, rows, scores, keyword_query(scope, query), rows[sure], _unsaid_note(analysed, features))


def candidates_of(
    scope: Scope, query: Query, query_topics: np.ndarray | None
) -> tuple[AnalysedQuery, CandidateFeatures | None]:
    """Retrieve the candidates and compute their signals. Nothing here depends on the weights that are fitted."""
    analysed = analyse(scope, query)
    rows = retrieve(scope, analysed, keyword_query(scope, query))
    return analysed, extract_features(scope.snapshot, analysed, rows, query_topics) if len(rows) else None


def score(features: CandidateFeatures) -> np.ndarray:
    return np.sum([getattr(SCORE, name) * signal for name, signal in features.signals.items()], axis=0)


def rerank(catalog: Catalog, features: CandidateFeatures, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lower crowded and repeated segments. Return the places in `features` to list, best first, and their scores."""
    kept = np.flatnonzero(_has_a_reason(features))
    rows, scores = features.rows[kept], scores[kept]
    # A short query names a subject, and its first page should show several places where that comes up.
    shortness = np.clip(2 - 2 * features.counts.shape[1] / RERANK.uncrowded_concepts, 0, 1)
    penalties = (RERANK.same_turn_penalty, RERANK.crowding_penalty * shortness, RERANK.crowded_passages)
    scores = kernels.spread(scores, catalog.rows[rows], rows, *penalties)
    order = np.argsort(-scores, kind="stable")
    scores[order[repeated_rows(catalog, rows[order], RERANK.checked_for_repeats)]] -= RERANK.repeat_penalty
    order = np.argsort(-scores, kind="stable")
    return kept[order], scores[order]


def rows_sounding_like(scope: Scope, query: Query) -> np.ndarray:
    """Return the segments with a convincing sound-alike of the query, likeliest first."""
    snapshot = scope.snapshot
    sounds = phonetic_keys(snapshot.catalog, query, concepts_of(snapshot, query))
    rows = by_sound(scope, sounds)
    if not len(rows):
        return rows
    sound_matches = [match_sound(snapshot.catalog, sound, rows) for sound in sounds]
    return rows[best_first(np.max([each.likeness * each.convincing for each in sound_matches], axis=0), len(rows))]


def _has_a_reason(features: CandidateFeatures) -> np.ndarray:
    has_one = features.counts.sum(axis=1) > 0
    for match in features.sound_matches:
        has_one |= match.convincing
    return has_one | (features.signals.get("meaning", 0) >= RERANK.least_meaning)


def _says_it_all(features: CandidateFeatures) -> np.ndarray:
    said = features.counts > 0
    for match in features.sound_matches:
        said[:, match.sound.concepts] |= match.convincing[:, None]
    return said.sum(axis=1) == said.shape[1]


def _unsaid_note(analysed: AnalysedQuery, features: CandidateFeatures) -> str | None:
    if features.counts.any() or any(concept.segments for concept in analysed.concepts):
        return None
    return f"No transcript has “{' '.join(analysed.words)}”, so these hits are only close in sound or meaning."


def _explain(
    scope: Scope,
    analysed: AnalysedQuery,
    features: CandidateFeatures,
    query_topics: np.ndarray | None,
    find_words: Callable[[int], list[tuple[int, int]]],
    row: int,
) -> Evidence:
    spans, at = find_words(row), int(np.searchsorted(features.rows, row))
    if at == len(features.rows) or features.rows[at] != row:
        return Evidence(spans)
    sounds = _sound_spans(analysed, features, at)
    forms = _form_spans(scope.snapshot.catalog, analysed, row) if analysed.forms else []
    if not (features.counts[at].any() or sounds):
        topic = shared_topic(scope.snapshot, row, query_topics)
        return Evidence(others=[Reason("meaning", "Close in meaning"), *topic])
    spans = [span for span in spans if not any(first <= span[0] < beyond for first, beyond in forms)]
    return Evidence(spans, forms, sounds)


def _sound_spans(analysed: AnalysedQuery, features: CandidateFeatures, at: int) -> list[tuple[int, int]]:
    """Return the span of the best sound-alike for each concept that the segment does not say."""
    missing, spans = set(np.flatnonzero(features.counts[at] == 0).tolist()), []
    for match in features.sound_matches:
        least = PHONETIC.shown_word_likeness if match.sound.words == 1 else PHONETIC.shown_likeness
        close = match.convincing[at] or match.likeness[at] >= least
        letters = {each: len(analysed.concepts[each].word) for each in match.sound.concepts}
        unsaid = sum(letters[each] for each in missing & letters.keys()) / sum(letters.values())
        if close and 1 - match.likeness[at] < PHONETIC.shown_error * unsaid:
            missing -= set(match.sound.concepts)
            spans.append((int(match.spans[at, 0]), int(match.spans[at, 1])))
    return spans


def _form_spans(catalog: Catalog, analysed: AnalysedQuery, row: int) -> list[tuple[int, int]]:
    tokens, patterns = catalog.tokens_of(row), analysed.patterns
    starts = np.flatnonzero(patterns.masks[tokens] & STARTS_FORM).tolist()
    lengths = [kernels.form_at(tokens, start, len(tokens), patterns)[1] for start in starts]
    return [(start, start + length) for start, length in zip(starts, lengths, strict=True) if length]
