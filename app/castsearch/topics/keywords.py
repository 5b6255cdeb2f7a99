"""Rank each topic's terms by salience, and choose its keywords from them."""

import numpy as np
from scipy.sparse import csr_array

from castsearch.topics.model import TINY, TopicModel, unit_rows

LIFT = 0.4
KEYWORDS = 10
CANDIDATES = 20
SAMPLE = 50_000
CERTAIN = 3  # The most salient terms always stay.
RANK_WEIGHT = 0.08  # How much NPMI makes up for being e times less salient.


def relevance(term_topic: np.ndarray, topic_prior: np.ndarray) -> np.ndarray:
    """p(t|k) / p(t)^0.4, which ranks terms as Sievert and Shirley's relevance does with λ = 0.6."""
    return term_topic / np.maximum(term_topic @ topic_prior, TINY)[:, None] ** np.float32(LIFT)


def salience(model: TopicModel) -> np.ndarray:
    """Shape (subject terms, topics), and never negative."""
    subjects = model.term_topic[: model.subject_terms]
    return relevance(subjects, model.topic_prior) if model.probabilistic else np.maximum(subjects, 0)


def leading_terms(scores: np.ndarray, count: int) -> np.ndarray:
    """Each topic's highest-scoring terms, best first: shape (topics, at most count)."""
    by_topic, count = np.ascontiguousarray(-scores.T), min(count, len(scores))
    leading = np.sort(np.argpartition(by_topic, count - 1, axis=1)[:, :count], axis=1)
    return np.take_along_axis(leading, np.take_along_axis(by_topic, leading, 1).argsort(axis=1, kind="stable"), 1)


def likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The cosine between each column of one set of scores and each column of another."""
    return unit_rows(first.T) @ unit_rows(second.T).T


def choose_keywords(scores: np.ndarray, counts: csr_array) -> np.ndarray:
    """Of each topic's most salient terms, the ten that keep the closest company in the text. Most salient first."""
    candidates = leading_terms(scores, CANDIDATES)
    npmi = npmi_among(candidates, counts[:: -(-counts.shape[0] // SAMPLE)])
    chosen = []
    for topic, terms in enumerate(candidates):
        weights = np.maximum(scores[terms, topic], 1e-12)
        company = np.maximum(npmi[topic], -0.1)  # Two rare words that never meet prove little.
        np.fill_diagonal(company, 0)
        kept = list(range(len(terms)))
        while len(kept) > KEYWORDS:
            fit = company[np.ix_(kept, kept)].mean(axis=1) + RANK_WEIGHT * np.log(weights[kept])
            del kept[CERTAIN + fit[CERTAIN:].argmin()]
        chosen.append(terms[kept])
    return np.array(chosen)


def npmi_among(keywords: np.ndarray, counts: csr_array) -> np.ndarray:
    """For each row of term numbers, the NPMI of each pair in the documents of `counts`: shape (topics, n, n).

    NPMI(a,b) = log(p(a,b) / p(a)p(b)) / -log p(a,b), and is -1 for words that never meet (Bouma, 2009).
    """
    present = counts.tocsc()
    present.data[:] = 1
    together = np.array([(present[:, row].T @ present[:, row]).toarray() for row in keywords], np.float64)
    together /= counts.shape[0]
    alone = together.diagonal(axis1=1, axis2=2)
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(together / (alone[:, :, None] * alone[:, None, :])) / -np.log(together)
    npmi[together == 0], npmi[together == 1] = -1, 1
    return npmi
