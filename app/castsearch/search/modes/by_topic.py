"""Topic-expanded search, ranked by p(d|d*), and the panel of the query's top topics."""

from dataclasses import dataclass, replace

import numpy as np

from castsearch.index.ads import ads_of
from castsearch.index.memo import weak_cache
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import TOP_ROWS, best_first
from castsearch.search.answer import Hit, Reason, TopicMatch
from castsearch.search.filters import Scope, scope_of
from castsearch.search.hits import build_hits
from castsearch.search.mentions import mentions_of
from castsearch.search.query import Query, parse_query
from castsearch.search.ranking import MOST_RANKED, Evidence, Ranking
from castsearch.search.request import Filters
from castsearch.store.derived.topics import StoredTopic
from castsearch.text.words import split_words
from castsearch.topics.model import shares, unit_rows

PANEL_TOPICS = PANEL_SEGMENTS = 3
NO_FILTERS = Filters()
_FEWEST_KEYWORDS = 2  # That an example says, one of them from the label.
_MANY_KEYWORDS = 4  # These suffice with none from the label.


@dataclass(frozen=True)
class QueryTopics:
    weights: np.ndarray | None  # p(k|d*), or cosines.
    note: str | None = None


def query_terms(snapshot: Snapshot, query: Query) -> list[int]:
    """List the terms of a query's words. A stop word is left out, or "to" would bring in the topics of "toed"."""
    vocabulary = snapshot.catalog.vocabulary
    terms = [term for word in query.words if not vocabulary.is_stop(word) for term in vocabulary.terms_for(word)]
    for atom in query.atoms:
        if atom.kind == "prefix":
            terms += vocabulary.term_of_word[vocabulary.words_starting(atom.words[-1])].tolist()
    return terms


def topics_of_query(snapshot: Snapshot, query: Query) -> QueryTopics:
    if snapshot.topics_are_private:
        return QueryTopics(None, "Topics were learnt from private shows, so they need the token.")
    if snapshot.space is None:
        return QueryTopics(None, "No topics yet. `castsearch sync` learns them once the archive has enough text.")
    weights = snapshot.space.query_topics(query_terms(snapshot, query))
    unknown = "The topic model knows none of these words: they are too rare, too common or too new."
    return QueryTopics(weights, unknown if weights is None else None)


def topics_of_rows(snapshot: Snapshot, rows: np.ndarray, note: str) -> QueryTopics | None:
    """Average p(k|d) over these rows."""
    if snapshot.space is None or not len(rows):
        return None
    mixtures = snapshot.space.mixtures(rows)
    weights = shares(shares(mixtures).sum(axis=0)) if snapshot.space.model.probabilistic else unit_rows(mixtures.sum(0))
    return QueryTopics(weights, note) if weights.any() else None


def rank_by_topic(scope: Scope, query: Query, weights: np.ndarray | None) -> Ranking:
    snapshot, find = scope.snapshot, mentions_of(scope.snapshot, query).evidence
    if snapshot.space is None or weights is None:
        return Ranking(lambda _: Evidence())
    scores = snapshot.space.relevance(weights)
    rows = top_in_scope(scope, scores)
    return Ranking(lambda row: replace(find(row), others=shared_topic(snapshot, row, weights)), rows, scores[rows])


def top_in_scope(scope: Scope, scores: np.ndarray) -> np.ndarray:
    """Return the best rows that the scope admits, given a positive score for each row that matches at all."""
    if scope.excludes_only_rows:
        rows = best_first(scores, MOST_RANKED + len(scope.excluded_rows))
        return rows[scope.admits(rows)][:MOST_RANKED]
    scores = scores * np.repeat(scope.entries, scope.snapshot.catalog.entries["rows"])
    rows = best_first(scores, 2 * MOST_RANKED)
    admitted = rows[scope.admits(rows)]
    if len(admitted) >= MOST_RANKED or len(rows) < 2 * MOST_RANKED:
        return admitted[:MOST_RANKED]
    rows = np.flatnonzero(scores > 0)
    rows = rows[scope.admits(rows)]
    return rows[best_first(scores[rows], MOST_RANKED)]


def shared_topic(snapshot: Snapshot, row: int, weights: np.ndarray | None) -> list[Reason]:
    """Name the topic that does most to join this segment to the query."""
    if snapshot.space is None or weights is None:
        return []
    shared = snapshot.space.mixture(row) / snapshot.space.totals * weights
    topic = snapshot.topics[int(shared.argmax())]
    if shared.max() <= 0:
        return []
    if topic.hidden:
        return [Reason("topic", "Shares a topic with the query")]
    return [Reason("topic", f"Shares the topic “{topic.label}”", topic.id)]


def topic_panel(snapshot: Snapshot, weights: np.ndarray | None) -> list[TopicMatch]:
    if snapshot.space is None or weights is None:
        return []
    panel: list[TopicMatch] = []
    for position in np.argsort(-weights, kind="stable").tolist():
        topic, weight = snapshot.topics[position], float(weights[position])
        if len(panel) == PANEL_TOPICS:
            break
        if topic.hidden:
            continue
        if position not in _panel_hits(snapshot):
            _panel_hits(snapshot)[position] = typical_segments(snapshot, position, PANEL_SEGMENTS)
        probability, cosine = (weight, None) if snapshot.space.model.probabilistic else (None, weight)
        hits = _panel_hits(snapshot)[position]
        panel.append(
            TopicMatch(topic.id, topic.label, probability, cosine, topic.keywords, topic.keyword_weights, hits)
        )
    return panel


@weak_cache
def _panel_hits(_: Snapshot) -> dict[int, list[Hit]]:
    """Each topic's hits in the panel, kept once they have been asked for."""
    return {}


def typical_segments(
    snapshot: Snapshot, position: int, limit: int, filters: Filters = NO_FILTERS, offset: int = 0
) -> list[Hit]:
    """List a topic's examples by p(d|k), among those that pass the filters, with its keywords marked."""
    if snapshot.space is None:
        return []
    topic, (rows, scores) = snapshot.topics[position], snapshot.space.top_rows[position]
    real = _are_examples(snapshot, topic, rows if filters == NO_FILTERS else rows[:0])
    if filters != NO_FILTERS or (offset + limit > real.sum() and len(rows) == TOP_ROWS):
        every_score = snapshot.space.relevance(np.arange(len(snapshot.topics)) == position)
        rows = top_in_scope(scope_of(snapshot, Query(), filters), every_score)
        scores, real = every_score[rows], _are_examples(snapshot, topic, rows)
    find, page = mentions_of(snapshot, parse_query(" OR ".join(topic.keywords))).evidence, slice(offset, offset + limit)
    rows, scores = rows[real], scores[real]
    reasons = [Reason("topic", f"Typical of the topic “{topic.label}”", topic.id)]
    return build_hits(snapshot, rows[page], scores[page], lambda row: replace(find(row), others=reasons))


def _are_examples(snapshot: Snapshot, topic: StoredTopic, rows: np.ndarray) -> np.ndarray:
    """Return a mask of the rows that say the topic's keywords and hold no ad.

    A model gives every word to some topic, so even a show that never touches one has segments that score best for it.
    """
    catalog, vocabulary = snapshot.catalog, snapshot.catalog.vocabulary
    named = {term for word in split_words(topic.automatic_label) for term in vocabulary.terms_for(word)}
    bit_of_term, label_bits = np.zeros(len(vocabulary.terms), np.uint32), 0
    for at, terms in enumerate(map(vocabulary.terms_for, topic.keywords)):
        bit_of_term[terms] = 1 << at
        label_bits |= (not named.isdisjoint(terms)) << at
    said = np.array(
        [np.bitwise_or.reduce(bit_of_term[vocabulary.term_of_word[catalog.tokens_of(row)]]) for row in rows], np.uint32
    )
    counts = np.bitwise_count(said)
    says_enough = (counts >= _MANY_KEYWORDS) | ((counts >= _FEWEST_KEYWORDS) & (said & (label_bits or said) > 0))
    return says_enough & (ads_of(snapshot).row_lengths[rows] == 0)
