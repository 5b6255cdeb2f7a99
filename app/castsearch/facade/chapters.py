"""List an episode's chapters, each with its place in the text and its topic.

A chapter's topic is never stored. It is read from the asker's snapshot, so it follows retraining, renaming and
hiding, and a visitor gets none from a private model.
"""

from collections.abc import Sequence

import numpy as np

from castsearch.facade.records import Chapter, TopicRef
from castsearch.index.snapshot import Snapshot
from castsearch.manage.listings import StoredChapter, chapters_of
from castsearch.search.answer import seconds
from castsearch.store.database import Connection
from castsearch.store.derived import chapters
from castsearch.store.listings import ListedEpisode


def list_chapters(connection: Connection, snapshot: Snapshot, episode: ListedEpisode) -> list[Chapter]:
    stored = chapters_of(connection, episode)
    segments = chapters.segment_places(connection, episode.id) if stored else []
    if not segments or (stored[0].word_offset is None and segments[0].start is None):
        return [Chapter(seconds(each.start), each.title, None, None, None, each.origin) for each in stored]
    ids, times, offsets = zip(*segments, strict=True)
    word_bounds = np.array([*offsets, episode.word_count])
    words = _word_offsets(stored, [*times, max(episode.duration or 0, times[-1] or 0)], word_bounds)
    positions = np.searchsorted(word_bounds[:-1], words, "right") - 1
    topics = _main_topics(snapshot, episode, word_bounds, words)
    return [
        Chapter(seconds(each.start), each.title, word, ids[position], topic, each.origin)
        for each, word, position, topic in zip(stored, words, positions.tolist(), topics, strict=True)
    ]


def _word_offsets(stored: Sequence[StoredChapter], time_bounds: list[int], word_bounds: np.ndarray) -> list[int]:
    return [
        round(np.interp(each.start or 0, time_bounds, word_bounds)) if each.word_offset is None else each.word_offset
        for each in stored
    ]


def _main_topics(
    snapshot: Snapshot, episode: ListedEpisode, word_bounds: np.ndarray, words: list[int]
) -> list[TopicRef | None]:
    """The shown topic with most of each chapter's words. A segment that two chapters share is shared in proportion."""
    catalog, entry = snapshot.catalog, snapshot.catalog.entry_of_episode.get(episode.id)
    if snapshot.space is None or entry is None or catalog.entries["rows"][entry] != len(word_bounds) - 1:
        return [None] * len(words)
    first = catalog.entries["first_row"][entry]
    mixtures = snapshot.space.counts[first : first + len(word_bounds) - 1].toarray()
    if not snapshot.space.model.probabilistic:
        mixtures *= np.diff(word_bounds)[:, None]
    edges = [*words, word_bounds[-1]]
    sums = np.diff([np.interp(edges, word_bounds, np.append(0, own.cumsum(dtype=float))) for own in mixtures.T])
    sums[[topic.hidden for topic in snapshot.topics]] = 0
    best = [snapshot.topics[position] for position in sums.argmax(axis=0)]
    return [
        TopicRef(topic.id, topic.label) if most > 0 else None
        for topic, most in zip(best, sums.max(axis=0), strict=True)
    ]
