"""Explore one topic: its segments, its shows and its neighbours. Also find segments like a given one."""

from dataclasses import dataclass

import numpy as np

from castsearch.explore.shares import topic_words
from castsearch.index.memo import weak_cache
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import best_first
from castsearch.search.answer import Hit, Reason, ShowRef
from castsearch.search.hits import build_hits
from castsearch.search.ranking import Evidence
from castsearch.store import listings
from castsearch.store.derived.topics import StoredTopic
from castsearch.topics import geometry
from castsearch.topics.model import shares
from castsearch_ingest.errors import NotFound

SHORTLIST = 1_000


@dataclass(frozen=True)
class ShowShare:
    show: ShowRef
    share: float  # Of all that is said on the topic.


def shows_of_topic(snapshot: Snapshot, position: int) -> list[ShowShare]:
    show_ids, words = _words_by_show(snapshot)
    parts = shares(words[:, position])
    return [
        ShowShare(ShowRef(show_ids[at], snapshot.show_titles[show_ids[at]]), float(parts[at]))
        for at in best_first(parts, len(parts))
        if show_ids[at] in snapshot.show_titles
    ]


def topics_of_show(snapshot: Snapshot, show_id: int) -> list[tuple[StoredTopic, float]]:
    """List a show's topics with their shares of it, largest first."""
    show_ids, words = _words_by_show(snapshot)
    return _ranked(snapshot, shares(words[show_ids.index(show_id)])) if show_id in show_ids else []


def related_topics(snapshot: Snapshot, position: int) -> list[StoredTopic]:
    """List the other topics by cosine in the LSI space, nearest first."""
    if snapshot.space is None:
        return []
    vectors = geometry.plane(snapshot.space.model).topic_vectors
    return [topic for topic, _ in _ranked(snapshot, vectors @ vectors[position]) if topic.position != position]


def _ranked(snapshot: Snapshot, scores: np.ndarray) -> list[tuple[StoredTopic, float]]:
    ranked = [(snapshot.topics[at], float(scores[at])) for at in best_first(scores, len(scores))]
    return [(topic, score) for topic, score in ranked if not topic.hidden]


@weak_cache
def _words_by_show(snapshot: Snapshot) -> tuple[list[int], np.ndarray]:
    """Show ids, and the words that each gives to each topic, shape (shows, topics)."""
    if snapshot.space is None:
        return [], np.zeros((0, 0))
    show_ids, places = np.unique(snapshot.catalog.entries["show_id"], return_inverse=True)
    words = np.zeros((len(show_ids), len(snapshot.topics)), np.float32)
    np.add.at(words, places, topic_words(snapshot.space))
    return show_ids.tolist(), words


def similar_segments(snapshot: Snapshot, segment_id: int, most: int) -> list[Hit]:
    with snapshot.database.read() as connection:
        segment = listings.segments_in_context(connection, [segment_id], snapshot.owner).get(segment_id)
    if segment is None:
        raise NotFound(f"There is no segment {segment_id}")
    space, catalog = snapshot.space, snapshot.catalog
    row = catalog.row_of_segment(segment.episode_id, segment.position)
    if space is None or row is None:
        return []
    # A short turn means little alone, so its whole passage stands for it.
    first, beyond = catalog.passage_bounds[catalog.rows["passage"][row] :][:2]
    sharing = space.counts @ space.counts[first:beyond].sum(axis=0)
    sharing[first:beyond] = 0
    rows = best_first(sharing, SHORTLIST)
    if not len(rows):
        return []
    (wanted,) = space.lsi_vectors(catalog.token_bounds[[first]], catalog.token_bounds[[beyond]])
    cosines = np.minimum(space.lsi_vectors(*catalog.bounds_of(rows)) @ wanted, 1)
    best = best_first(cosines, most)
    reasons = [Reason("meaning", "Uses related words")]
    return build_hits(snapshot, rows[best], cosines[best], lambda _: Evidence(others=reasons))
