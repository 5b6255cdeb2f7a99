"""Expectation-maximisation for the three probabilistic models. They differ only in the prior on a mixture."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from castsearch.topics.kernels import FLOOR, LANES, fit_documents, weigh_all
from castsearch.topics.model import shares
from castsearch.topics.threads import in_threads, rows_of, shards, sum_of


@dataclass(frozen=True)
class Prior:
    shrink: float = 0.0  # Taken off each of a document's topic counts, so that it is left with few topics.
    floor: float = float(FLOOR)  # The least weight of a topic in a document, from which it can come back.
    alpha: float = 0.0  # If positive, mixtures have a Dirichlet prior and EM is variational: LDA.
    smoothing: float = 0.0  # Added to each term's count in each topic.
    one_topic: bool = False  # The mixture of unigrams.

    @property
    def on_mixtures(self) -> tuple[float, float, float]:
        return self.shrink, self.floor, self.alpha


NO_PRIOR = Prior()
PRIORS = {
    "plsi": Prior(shrink=0.3, floor=0.01, smoothing=0.01),
    "lda": Prior(alpha=0.3, floor=0.001, smoothing=0.01),
    "unigrams": Prior(one_topic=True, smoothing=0.05),
}
FOLD_IN_STEPS = 6  # More fit a short document's own words better, and the words still to come worse.
STEPS_PER_PASS = 2
MOMENTUM = np.float32(0.85)
MAX_LEAP = 3  # Momentum goes by a change in p(t|k) of at most this factor.


def iterate(counts: csr_array, start: np.ndarray, prior: Prior) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield p(t|k) and the mixtures after each pass of EM, for ever. `start` holds rough counts, (terms, topics).

    Each pass starts some way beyond where the last one ended, in log p(t|k), which needs a third of the passes.
    """
    mixtures = starting_mixtures(counts.shape[0], shares(start.sum(axis=0)))
    # EM multiplies, so it could never give a topic a term that the start denies it.
    ahead = term_probabilities(shares(start, axis=0) + shares(start.sum(axis=1))[:, None], NO_PRIOR)
    previous = None
    while True:
        ahead = term_topic = term_probabilities(expect(counts, ahead, mixtures, prior, STEPS_PER_PASS), prior)
        yield term_topic, mixtures
        if previous is not None and not prior.one_topic:
            leap = np.clip(term_topic / previous, 1 / MAX_LEAP, MAX_LEAP) ** MOMENTUM
            ahead = term_probabilities(term_topic * leap, NO_PRIOR)
        previous = term_topic


def topic_shares(mixtures: np.ndarray, prior: Prior) -> np.ndarray:
    """p(k|d) from expected counts."""
    return shares(weigh_all(mixtures, prior.on_mixtures))


def term_probabilities(expected: np.ndarray, prior: Prior) -> np.ndarray:
    """The M-step: p(t|k) from expected counts of shape (terms, topics)."""
    return np.maximum(shares(expected + np.float32(prior.smoothing), axis=0), FLOOR)


def starting_mixtures(documents: int, topic_prior: np.ndarray) -> np.ndarray:
    """Mixtures that know only p(k), and are too large for the prior to empty."""
    return np.tile(1 + len(topic_prior) * topic_prior.astype(np.float32), (documents, 1))


def expect(counts: csr_array, term_topic: np.ndarray, mixtures: np.ndarray, prior: Prior, steps: int) -> np.ndarray:
    """The E-step. Updates the mixtures in place, and returns Σd n(d,t) p(k|d,t), shape (terms, topics)."""
    if prior.one_topic:
        posterior = _one_topic_posterior(counts, term_topic, shares(mixtures.sum(axis=0)))
        mixtures[:] = posterior * counts.sum(axis=1)[:, None]
        return counts.T @ posterior
    return _run_kernel(counts, term_topic, mixtures, prior, steps, len(term_topic)) * term_topic


def fold_in(counts: csr_array, term_topic: np.ndarray, topic_prior: np.ndarray, prior: Prior) -> np.ndarray:
    """p(k|d) for new documents, with p(t|k) held fixed."""
    if prior.one_topic:
        return _one_topic_posterior(counts, term_topic, topic_prior)
    mixtures = starting_mixtures(counts.shape[0], topic_prior)
    _run_kernel(counts, term_topic, mixtures, prior, FOLD_IN_STEPS, 0)
    return topic_shares(mixtures, prior)


def log_likelihood(counts: csr_array, term_topic: np.ndarray, document_topic: np.ndarray) -> float:
    """The mean over words of log p(t|d) = log Σk p(t|k) p(k|d)."""
    documents = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    total = 0.0
    for start in range(0, counts.nnz, 4096):
        run = slice(start, start + 4096)
        probabilities = np.einsum("ik,ik->i", term_topic[counts.indices[run]], document_topic[documents[run]])
        total += float(counts.data[run] @ np.log(np.maximum(probabilities, FLOOR), dtype=np.float64))
    return total / float(counts.data.sum(dtype=np.float64))


def _run_kernel(
    counts: csr_array, term_topic: np.ndarray, mixtures: np.ndarray, prior: Prior, steps: int, summed_terms: int
) -> np.ndarray:
    topics = term_topic.shape[1]
    padded_terms = padded(term_topic)

    def fit(rows: slice) -> np.ndarray:
        starts, padded_mixtures = counts.indptr[rows.start : rows.stop + 1], padded(mixtures[rows])
        totals = np.zeros((summed_terms, padded_terms.shape[1]), np.float32)
        fit_documents(
            starts, counts.indices, counts.data, padded_terms, padded_mixtures, prior.on_mixtures, steps, totals
        )
        mixtures[rows] = padded_mixtures[:, :topics]
        return totals

    return sum_of(in_threads(fit, shards(counts.indptr)))[:, :topics]


def padded(array: np.ndarray) -> np.ndarray:
    """With extra topics that no term belongs to."""
    wider = np.zeros((len(array), -(-array.shape[1] // LANES) * LANES), np.float32)
    wider[:, : array.shape[1]] = array
    return wider


def _one_topic_posterior(counts: csr_array, term_topic: np.ndarray, topic_prior: np.ndarray) -> np.ndarray:
    """p(k|d) ∝ p(k) Πt p(t|k)^n(d,t)."""
    log_terms, log_prior = np.log(term_topic), np.log(np.maximum(topic_prior, FLOOR))

    def posterior(rows: slice) -> np.ndarray:
        scores = rows_of(counts, rows) @ log_terms + log_prior
        return shares(np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), np.log(FLOOR))))

    return np.concatenate(in_threads(posterior, shards(counts.indptr)))
