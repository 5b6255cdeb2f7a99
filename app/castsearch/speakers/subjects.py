"""What a speaker talks about: their topics, and the segments that are typical of them."""

from itertools import zip_longest

import numpy as np

from castsearch.index.ads import ads_of
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import best_first
from castsearch.search.answer import Hit, Reason
from castsearch.search.hits import build_hits
from castsearch.search.ranking import Evidence
from castsearch.speakers.directory import Voice
from castsearch.store.derived.topics import StoredTopic
from castsearch.topics.model import shares

_TOPICS_DRAWN_ON = 3
_LEAST_SHARE = 0.02


def topics_of_speaker(snapshot: Snapshot, voice: Voice) -> list[tuple[StoredTopic, float]]:
    """List the shown topics with their shares of what a speaker says, largest first."""
    if snapshot.space is None:
        return []
    rows = _own_rows(snapshot, voice)
    weights = np.ones(len(rows)) if snapshot.space.model.probabilistic else snapshot.catalog.row_lengths[rows]
    parts = shares(np.maximum(weights @ snapshot.space.counts[rows], 0))
    ranked = [(snapshot.topics[at], float(parts[at])) for at in best_first(parts, len(parts))]
    return [(topic, share) for topic, share in ranked if not topic.hidden and share >= _LEAST_SHARE]


def typical_of_speaker(snapshot: Snapshot, voice: Voice, limit: int) -> list[Hit]:
    """Take in turn their segments that say most on each of their main topics. With no topics, take the longest."""
    rows, topics = _own_rows(snapshot, voice), [topic for topic, _ in topics_of_speaker(snapshot, voice)]
    reasons: dict[int, list[Reason]] = {}
    if snapshot.space is not None:
        topics = topics[:_TOPICS_DRAWN_ON]
        said = snapshot.space.counts[rows][:, [topic.position for topic in topics]].toarray()
        for ranked in zip_longest(*(rows[best_first(own, limit)].tolist() for own in said.T)):
            for topic, row in zip(topics, ranked, strict=True):
                if row is not None:
                    reasons.setdefault(row, [Reason("topic", f"On the topic “{topic.label}”", topic.id)])
    chosen = list(reasons)[:limit] or rows[best_first(snapshot.catalog.row_lengths[rows], limit)].tolist()
    scores = 1 / np.arange(1, len(chosen) + 1)
    return build_hits(snapshot, np.array(chosen, int), scores, lambda row: Evidence(others=reasons.get(row, [])))


def _own_rows(snapshot: Snapshot, voice: Voice) -> np.ndarray:
    """Their segments that hold no part of an ad."""
    catalog = snapshot.catalog
    theirs = np.isin(catalog.rows["speaker"], voice.numbers)
    return np.flatnonzero(theirs & catalog.live_rows & (ads_of(snapshot).row_lengths == 0))
