"""The archive at a glance: its size, its topics, and searches that are sure to find something in it."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
import sqlalchemy as sa

from castsearch.explore.shares import topic_shares
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import best_first
from castsearch.search import engine
from castsearch.search.request import SearchRequest
from castsearch.web import views
from castsearch.web.access import Visit
from castsearch.web.pages.remembered import until_the_archive_changes
from castsearch.web.rendering.formats import phrases_of

_EXAMPLES = 5
_SHORTEST_EXAMPLE = 5  # Letters. Short common words say little about an archive.


@dataclass(frozen=True)
class Overview:
    shows: list[views.Show]
    episodes: int
    searchable_episodes: int
    words: int
    duration: float
    earliest: datetime | None
    latest: datetime | None


def by_size(snapshot: Snapshot, *, hidden: bool = False) -> list[sa.Row]:
    shares = topic_shares(snapshot)
    return sorted((each for each in snapshot.topics if hidden or not each.hidden), key=lambda each: -shares[each.id])


@until_the_archive_changes
def overview(visit: Visit) -> Overview:
    shows = views.list_shows(visit)
    return Overview(
        shows=shows,
        episodes=sum(show.episodes for show in shows),
        searchable_episodes=sum(show.searchable_episodes for show in shows),
        words=sum(show.words for show in shows),
        duration=sum(show.duration for show in shows),
        earliest=min((show.earliest for show in shows if show.earliest), default=None),
        latest=max((show.latest for show in shows if show.latest), default=None),
    )


@until_the_archive_changes
def example_queries(visit: Visit) -> list[str]:
    """Phrases from the labels of topics of every size; before there are any, the commonest words."""
    snapshot = visit.snapshot
    labels = [phrases_of(topic.automatic_label) for topic in by_size(snapshot)]
    leading = [label[0] for label in labels]
    phrases = [each for each in leading if " " in each]
    chosen = [*phrases[:: max(1, len(phrases) // _EXAMPLES)], *leading[:_EXAMPLES]]
    candidates = dict.fromkeys(each.lower() if each[1:].islower() else each for each in chosen)
    found = [each for each in candidates if engine.search(snapshot, SearchRequest(each, "keyword", limit=1)).hits]
    if found:
        return found[:_EXAMPLES]
    vocabulary = snapshot.catalog.vocabulary
    telling = np.array([len(word) >= _SHORTEST_EXAMPLE for word in vocabulary.words], bool) & ~vocabulary.is_stop_word
    return [vocabulary.words[word] for word in best_first(snapshot.catalog.word_counts * telling, _EXAMPLES)]
