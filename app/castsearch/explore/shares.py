"""How much each episode says on each topic, every topic's sparkline, and the topics that are rising."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np
import scipy.sparse

from castsearch.explore.periods import calendar_for
from castsearch.index.catalog import UNDATED, Catalog
from castsearch.index.memo import weak_cache
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import TopicSpace
from castsearch.topics.model import TINY, shares

SPARKLINE_POINTS = 24

_RECENT_SHARE = 0.2  # Of the dated episodes, at most.
_RECENT_SECONDS = 90 * 86_400
_FEWEST_EPISODES = 2  # On each side of a comparison.
_EARLIER_FACTOR = 6
_LEAST_GROWTH = 1.2
_LEAST_STANDARD_ERRORS = 1.0
_LEAST_SIZE = 0.5  # Of the average topic's share. A few stray words are enough to triple a smaller one.


@dataclass(frozen=True)
class RisingTopic:
    id: int
    label: str
    keywords: list[str]
    recent_share: float
    earlier_share: float
    since: datetime  # The first of the recent episodes.


def dated_entries(catalog: Catalog) -> np.ndarray:
    return catalog.live_entries & (catalog.entries["published"] != UNDATED)


@weak_cache
def topic_words(space: TopicSpace) -> np.ndarray:
    """The words that each episode gives to each topic, shape (entries, topics). Zero until it is folded in."""
    counts, catalog = space.counts, space.catalog
    if space.model.probabilistic:
        by_entry = counts.indptr[np.append(catalog.entries["first_row"], len(catalog.rows))]
        return scipy.sparse.csr_array(
            (counts.data, counts.indices, by_entry), (len(by_entry) - 1, counts.shape[1])
        ).toarray()
    # Cosines are not shares, so a segment's words all go to its nearest topic.
    rows = np.flatnonzero(np.diff(counts.indptr))
    nearest = np.concatenate([counts[block].toarray().argmax(axis=1) for block in np.array_split(rows, 32)])
    words = np.zeros((len(catalog.entries), counts.shape[1]), np.float32)
    np.add.at(words, (catalog.rows["entry"][rows], nearest), np.diff(catalog.token_bounds)[rows])
    return words


@weak_cache
def topic_shares(snapshot: Snapshot) -> dict[int, float]:
    """Each topic's share of the words, counted as a show's or a period's is. The model's p(k) is only close to it."""
    if snapshot.space is None:
        return {topic.id: topic.share for topic in snapshot.topics}
    parts = shares(topic_words(snapshot.space).sum(axis=0)).tolist()
    return {topic.id: parts[topic.position] for topic in snapshot.topics}


def with_gaps(part: np.ndarray, whole: np.ndarray) -> list[float | None]:
    """Each period's share. With no speech there is no share, which is not the same as a share of zero."""
    ratios = np.minimum(part / np.maximum(whole, TINY), 1, dtype=np.float64).round(7).tolist()
    return [ratio if spoken else None for ratio, spoken in zip(ratios, (whole > 0).tolist(), strict=True)]


@weak_cache
def sparklines(snapshot: Snapshot) -> dict[int, list[float | None]]:
    """Each shown topic's share from the first dated episode to the last, over the same few spans."""
    entries = np.flatnonzero(dated_entries(snapshot.catalog))
    if snapshot.space is None or not len(entries):
        return {}
    published = snapshot.catalog.entries["published"][entries]
    calendar = calendar_for(published, None)
    periods_a_point = -(-calendar.length // SPARKLINE_POINTS)
    points = (calendar.length - 1 - calendar.places(published)) // periods_a_point  # The latest span is a whole one.
    words = topic_words(snapshot.space)
    sums = (
        scipy.sparse.csr_array(
            (np.ones(len(entries)), (points.max() - points, entries)), (points.max() + 1, len(words))
        )
        @ words
    )
    whole = sums.sum(axis=1)
    return {topic.id: with_gaps(sums[:, topic.position], whole) for topic in snapshot.topics if not topic.hidden}


@weak_cache
def rising_topics(snapshot: Snapshot) -> list[RisingTopic]:
    """Topics with a larger share of the latest episodes than of those before, the largest gain first."""
    if snapshot.space is None:
        return []
    words, published = topic_words(snapshot.space), snapshot.catalog.entries["published"]
    # A date in the future is a mistake, and would make everything else look old.
    usable = dated_entries(snapshot.catalog) & words.any(axis=1) & (published <= time.time() + 86_400)
    newest_first = np.flatnonzero(usable)[np.argsort(-published[usable], kind="stable")]
    recent, earlier = _recent_and_earlier(newest_first, published[newest_first])
    if len(earlier) < _FEWEST_EPISODES:
        return []
    now, before = shares(words[recent].sum(axis=0)), shares(words[earlier].sum(axis=0))
    # The error is taken over episodes, so one long digression counts for less than a subject that keeps returning.
    spread = shares(words[np.append(recent, earlier)]).std(axis=0)
    sureness = (now - before) / np.maximum(spread * np.sqrt(1 / len(recent) + 1 / len(earlier)), 1e-6)
    rising = (now > _LEAST_GROWTH * before) & (sureness > _LEAST_STANDARD_ERRORS)
    rising &= (now >= _LEAST_SIZE / len(now)) & (_without_the_strongest(words[recent]) > _LEAST_GROWTH * before)
    since = datetime.fromtimestamp(0, UTC) + timedelta(seconds=int(published[recent[-1]]))
    topics = [snapshot.topics[position] for position in np.argsort(before - now).tolist() if rising[position]]
    return [
        RisingTopic(each.id, each.label, each.keywords, float(now[each.position]), float(before[each.position]), since)
        for each in topics
        if not each.hidden
    ]


def _without_the_strongest(words: np.ndarray) -> np.ndarray:
    """Return each topic's share of some episodes, at its least when any one of them is left out."""
    return shares(np.maximum(words.sum(axis=0) - words, 0)).min(axis=0)


def _recent_and_earlier(newest_first: np.ndarray, published: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Episodes of the same moment stay on the same side."""
    if len(newest_first) < _FEWEST_EPISODES:
        return newest_first, newest_first[:0]
    lately = int(np.sum(published > published[0] - _RECENT_SECONDS))
    count = max(_FEWEST_EPISODES, min(lately, round(_RECENT_SHARE * len(published))))
    count = int(np.sum(published >= published[count - 1]))
    return newest_first[:count], newest_first[count : count * (1 + _EARLIER_FACTOR)]
