"""`best`: weigh every kind of evidence for each candidate, keep those with a reason to be there, and say what it is."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.topic_space import best_first
from castsearch.search.answer import Reason
from castsearch.search.best import kernels
from castsearch.search.best.candidates import Sought, analyse, by_sound, gather
from castsearch.search.best.kernels import STARTS_FORM, spread
from castsearch.search.best.signals import Findings, examine
from castsearch.search.concepts import concepts_of
from castsearch.search.filters import Scope
from castsearch.search.modes.by_topic import shared_topic
from castsearch.search.modes.keyword import keyword_query, rank_by_keyword, word_finder
from castsearch.search.phonetic.matches import listen, probes_of
from castsearch.search.query import Query
from castsearch.search.ranking import Evidence, Ranking

# Fitted on the judged sets of docs/benchmarks.md. `benchmarks.ranking --fit` refits them.
WEIGHTS = {
    "bm25": 1.2,
    "coverage": 0.6,
    "distinction": 3.5,
    "wording": 2.0,
    "pairs": 3.0,
    "proximity": 6.0,
    "lead": 4.0,
    "word_sounds": 2.0,
    "name_sound": 10.0,
    "brevity": 0.9,
    "substance": 0.6,
    "neighbours": 1.2,
    "section": 1.5,
    "episode": 1.2,
    "meaning": 14.0,
    "nearby_meaning": 8.0,
    "topics": 2.0,
    "expansion": 3.0,
}

_CROWDING_PENALTY, _SAME_TURN_PENALTY, _REPEAT_PENALTY = 1.0, 6.0, 25.0
_LEAST_MEANING = 0.35  # The cosine at which a segment is listed though it says none of the words.
_WORTH_SHOWING = 0.62  # The likeness at which a sound-alike is pointed out in a hit that is there anyway.
_SCORE_SCALE = 10
_CHECKED_FOR_REPEATS = 60


def rank_best(scope: Scope, query: Query, query_topics: np.ndarray | None) -> Ranking:
    sought, all_words = analyse(scope, query), keyword_query(scope, query)
    rows = gather(scope, sought, all_words)
    if not len(rows):
        return rank_by_keyword(scope, query)
    findings = examine(scope.snapshot, sought, rows, query_topics)
    order, scores = rank_findings(scope.snapshot.catalog, findings, WEIGHTS)
    explain = partial(_explain, scope, sought, findings, query_topics, word_finder(scope.snapshot.catalog, query))
    sure = rows[order[_says_it_all(findings)[order]]]
    # Exponentials keep scores positive, so that the matches which were not weighed can follow below them.
    return Ranking(explain, rows[order], np.exp(scores / _SCORE_SCALE), all_words, sure, _unsaid_note(sought, findings))


def rows_sounding_like(scope: Scope, query: Query) -> np.ndarray:
    """The segments with a convincing sound-alike of the query, likeliest first."""
    snapshot = scope.snapshot
    probes = probes_of(snapshot.catalog, query, concepts_of(snapshot, query))
    rows = by_sound(scope, probes)
    if not len(rows):
        return rows
    hearings = [listen(snapshot.catalog, probe, rows) for probe in probes]
    return rows[best_first(np.max([each.likeness * each.convincing for each in hearings], axis=0), len(rows))]


def rank_findings(catalog: Catalog, findings: Findings, weights: Mapping[str, float]) -> tuple[np.ndarray, np.ndarray]:
    """The places in `findings` of the candidates to list, best first, and their scores."""
    scores = np.sum([weights[name] * signal for name, signal in findings.signals.items()], axis=0)
    kept = np.flatnonzero(has_a_reason(findings))
    rows, scores = findings.rows[kept], scores[kept]
    # A short query names a subject, and its first page should show several places where that comes up.
    crowding = _CROWDING_PENALTY * min(1, max(0, 6 - findings.counts.shape[1]) / 3)
    scores = spread(scores, catalog.rows[rows], rows, _SAME_TURN_PENALTY, crowding)
    order = np.argsort(-scores, kind="stable")
    repeated = kernels.repeats(catalog.tokens, *catalog.bounds_of(rows[order]), _CHECKED_FOR_REPEATS)
    scores[order[repeated]] -= _REPEAT_PENALTY
    order = np.argsort(-scores, kind="stable")
    return kept[order], scores[order]


def has_a_reason(findings: Findings) -> np.ndarray:
    has_one = findings.counts.sum(axis=1) > 0
    for hearing in findings.hearings:
        has_one |= hearing.convincing
    return has_one | (findings.signals.get("meaning", 0) >= _LEAST_MEANING)


def _says_it_all(findings: Findings) -> np.ndarray:
    said = findings.counts > 0
    for hearing in findings.hearings:
        said[:, hearing.probe.concepts] |= hearing.convincing[:, None]
    return said.sum(axis=1) == said.shape[1]


def _unsaid_note(sought: Sought, findings: Findings) -> str | None:
    if findings.counts.any() or any(concept.segments for concept in sought.concepts):
        return None
    return f"No transcript has “{' '.join(sought.words)}”, so these hits are only close in sound or meaning."


def _explain(
    scope: Scope,
    sought: Sought,
    findings: Findings,
    query_topics: np.ndarray | None,
    find_words: Callable[[int], list[tuple[int, int]]],
    row: int,
) -> Evidence:
    spans, at = find_words(row), int(np.searchsorted(findings.rows, row))
    if at == len(findings.rows) or findings.rows[at] != row:
        return Evidence(spans)
    sounds = _sound_spans(sought, findings, at)
    forms = _form_spans(scope.snapshot.catalog, sought, row) if sought.forms else []
    if not (findings.counts[at].any() or sounds):
        topic = shared_topic(scope.snapshot, row, query_topics)
        return Evidence(others=[Reason("meaning", "Close in meaning"), *topic])
    spans = [span for span in spans if not any(first <= span[0] < beyond for first, beyond in forms)]
    return Evidence(spans, forms, sounds)


def _sound_spans(sought: Sought, findings: Findings, at: int) -> list[tuple[int, int]]:
    """The best sound-alike for each concept that the segment does not say."""
    missing, spans = set(np.flatnonzero(findings.counts[at] == 0).tolist()), []
    for hearing in findings.hearings:
        close = hearing.convincing[at] or hearing.likeness[at] >= _WORTH_SHOWING + 0.15 * (hearing.probe.words == 1)
        # The words that were said rightly must not carry the likeness by themselves.
        letters = {each: len(sought.concepts[each].word) for each in hearing.probe.concepts}
        unsaid = sum(letters[each] for each in missing & letters.keys()) / sum(letters.values())
        if close and 1 - hearing.likeness[at] < 0.6 * unsaid:
            missing -= set(hearing.probe.concepts)
            spans.append((int(hearing.spans[at, 0]), int(hearing.spans[at, 1])))
    return spans


def _form_spans(catalog: Catalog, sought: Sought, row: int) -> list[tuple[int, int]]:
    tokens, patterns = catalog.tokens_of(row), sought.patterns
    starts = np.flatnonzero(patterns.masks[tokens] & STARTS_FORM).tolist()
    lengths = [kernels.form_at(tokens, start, len(tokens), patterns)[1] for start in starts]
    return [(start, start + length) for start, length in zip(starts, lengths, strict=True) if length]
