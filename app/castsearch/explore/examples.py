"""Choose example searches that are sure to find something in this archive."""

import numpy as np

from castsearch.explore.shares import topic_shares
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import best_first
from castsearch.search import engine
from castsearch.search.request import SearchRequest
from castsearch.store.derived.topics import StoredTopic
from castsearch.text.words import phrases_of

_EXAMPLES = 5
_SHORTEST_EXAMPLE = 5  # Letters. Short common words say little about an archive.


def topics_by_size(snapshot: Snapshot, *, hidden: bool = False) -> list[StoredTopic]:
    shares = topic_shares(snapshot)
    return sorted((each for each in snapshot.topics if hidden or not each.hidden), key=lambda each: -shares[each.id])


def example_queries(snapshot: Snapshot) -> list[str]:
    """Return phrases from the labels of topics of every size or, before there are any, the commonest words."""
    leading = [phrases_of(topic.automatic_label)[0] for topic in topics_by_size(snapshot)]
    phrases = [each for each in leading if " " in each]
    chosen = [*phrases[:: max(1, len(phrases) // _EXAMPLES)], *leading[:_EXAMPLES]]
    candidates = dict.fromkeys(each.lower() if each[1:].islower() else each for each in chosen)
    found = [each for each in candidates if engine.search(snapshot, SearchRequest(each, "keyword", limit=1)).hits]
    if found:
        return found[:_EXAMPLES]
    vocabulary = snapshot.catalog.vocabulary
    telling = np.array([len(word) >= _SHORTEST_EXAMPLE for word in vocabulary.words], bool) & ~vocabulary.is_stop_word
    return [vocabulary.words[word] for word in best_first(snapshot.catalog.word_counts * telling, _EXAMPLES)]
