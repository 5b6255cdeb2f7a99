"""Starts EM from the model in use, so that its topics last, with room made for subjects that it lacks."""

import numpy as np

from castsearch.topics.keywords import likeness, relevance
from castsearch.topics.model import TopicModel, shares

NEW_SUBJECT = 0.3  # A cluster that is less like every old topic than this is a new subject.
HEADROOM = 1.25  # How far past the number chosen from the data new subjects may take the model.


def continued_start(previous: TopicModel, terms: list[str], clusters: np.ndarray, *, fixed: bool) -> np.ndarray:
    """Rough counts, shape (terms, topics), from the old topics and the most novel of today's `clusters`.

    If the number of topics is `fixed`, or has no headroom left, a new subject displaces the most redundant old topic.
    """
    rows = np.array([previous.term_index.get(term, -1) for term in terms])
    old = previous.term_topic[rows] * previous.topic_prior * (rows >= 0)[:, None]
    old = old * (clusters.sum() / max(float(old.sum()), 1e-6))
    old_scores, cluster_scores = _scores(old), _scores(clusters)
    familiarity = likeness(cluster_scores, old_scores).max(axis=1)
    novel_first = [cluster for cluster in np.argsort(familiarity, kind="stable") if clusters[:, cluster].any()]

    wanted, kept = clusters.shape[1], list(range(old.shape[1]))
    added = max(int((familiarity[novel_first] < NEW_SUBJECT).sum()), wanted - len(kept))
    most = wanted if fixed else max(len(kept), int(HEADROOM * wanted) + 2)
    overlap = likeness(old_scores, old_scores)
    np.fill_diagonal(overlap, 0)
    while kept and len(kept) + added > most:
        loss = old[:, kept].sum(axis=0) * (1 - overlap[np.ix_(kept, kept)].max(axis=1))
        del kept[loss.argmin()]
    return np.hstack([old[:, kept], clusters[:, novel_first[:added]]]).astype(np.float32)


def _scores(counts: np.ndarray) -> np.ndarray:
    return relevance(shares(counts, axis=0), shares(counts.sum(axis=0)))
