"""From a corpus to a model."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from castsearch.topics.learning import em, lsi
from castsearch.topics.learning.clusters import cluster_counts
from castsearch.topics.learning.continuation import continued_start
from castsearch.topics.learning.held_out import split
from castsearch.topics.learning.topic_count import choose_topic_count
from castsearch.topics.model import PROBABILISTIC_MODELS, TopicModel, shares
from castsearch.topics.threads import rows_of
from castsearch.topics.vocabulary import Corpus
from castsearch_ingest.errors import CastsearchError

MIN_DOCUMENTS = 8
MIN_SUBJECT_TERMS = 10
CLUSTERED_DOCUMENTS = 20_000
FITTED_DOCUMENTS = 200_000  # EM iterates over at most this many. Its last pass reads them all.
MAX_PASSES = 15
TOLERANCE = 0.001  # A pass must take 0.1% off the held-out perplexity.
STAGES = MAX_PASSES + 5  # What the calls to `advance` add up to.


class TooLittleText(CastsearchError):
    def __init__(self) -> None:
        super().__init__(f"There is too little text to find topics: it takes {MIN_DOCUMENTS} passages that share words")


@dataclass(frozen=True)
class Trained:
    model: TopicModel
    perplexity: float | None  # Of held-out subject terms; lsi and ica have none.


def train_model(
    corpus: Corpus,
    name: str,
    topics: int | None,
    seed: int,
    previous: TopicModel | None = None,
    advance: Callable[[float], None] = lambda _: None,
) -> Trained:
    """`topics` is lowered if the text cannot bear so many. A probabilistic model carries on from `previous`."""
    with_subjects = np.flatnonzero(np.diff(corpus.subject_counts.indptr))
    if len(with_subjects) < MIN_DOCUMENTS or corpus.subject_terms < MIN_SUBJECT_TERMS:
        raise TooLittleText
    rng = np.random.default_rng(seed)
    # The threads are ours. BLAS's own would compete with them, and make the rounding depend on the machine.
    with threadpool_limits(1):
        lsi_terms = lsi.learn_lsi_terms(corpus.counts, rng)
        advance(2)
        counts = corpus.subject_counts[rng.permutation(with_subjects)[:FITTED_DOCUMENTS]]
        clustered = counts[:CLUSTERED_DOCUMENTS]
        vectors = lsi.document_vectors(clustered, lsi_terms[: corpus.subject_terms])
        most = min(len(with_subjects), corpus.subject_terms) // 2
        size = min(topics, most) if topics else choose_topic_count(clustered, vectors, len(with_subjects), rng)
        advance(2)
        if name in PROBABILISTIC_MODELS:
            start = cluster_counts(clustered, vectors, size, rng)
            if previous is not None:
                start = continued_start(previous, corpus.terms[: corpus.subject_terms], start, fixed=bool(topics))
            term_topic, topic_prior, perplexity = _fit(counts, start, em.PRIORS[name], rng, advance)
            term_topic, topic_prior = _last_pass(corpus, term_topic, topic_prior, em.PRIORS[name])
        else:
            from castsearch.topics.learning.components import components  # scikit-learn takes a second to import.

            (term_topic, topic_prior), perplexity = components(corpus.counts, name, size, seed), None
            advance(MAX_PASSES)
        advance(1)
    order = np.argsort(-topic_prior, kind="stable")
    factors = np.ascontiguousarray(term_topic[:, order]), topic_prior[order]
    return Trained(TopicModel(name, corpus.terms, corpus.words, *factors, lsi_terms, corpus.subject_terms), perplexity)


def _fit(
    counts: csr_array, start: np.ndarray, prior: em.Prior, rng: np.random.Generator, advance: Callable[[float], None]
) -> tuple[np.ndarray, np.ndarray, float]:
    """p(t|k), p(k) and the perplexity, from the pass that predicted held-out words best."""
    words = split(counts, rng)
    best_score, passes = -np.inf, 0
    for term_topic, mixtures in islice(em.iterate(words.training, start, prior), MAX_PASSES):
        passes += 1
        advance(1)
        topic_prior = shares(mixtures.sum(axis=0))
        score = words.score(term_topic, topic_prior, prior)
        gain = score - best_score
        if gain > 0:
            best_score, best = score, (term_topic, topic_prior)
        if gain < TOLERANCE:
            break
    advance(MAX_PASSES - passes)
    return *best, float(np.exp(-best_score))


def _last_pass(
    corpus: Corpus, term_topic: np.ndarray, topic_prior: np.ndarray, prior: em.Prior
) -> tuple[np.ndarray, np.ndarray]:
    """One more M-step, over every word. A minor term has no p(t|k) yet, so it follows the documents it occurs in."""
    expected = np.zeros((len(corpus.terms), len(topic_prior)), np.float32)
    widened = np.ones_like(expected)
    widened[: corpus.subject_terms] = term_topic
    documents = corpus.counts.shape[0]
    for first in range(0, documents, FITTED_DOCUMENTS):
        rows = slice(first, first + FITTED_DOCUMENTS)
        document_topic = em.fold_in(rows_of(corpus.subject_counts, rows), term_topic, topic_prior, prior)
        expected += em.expect(rows_of(corpus.counts, rows), widened, document_topic, em.NO_PRIOR, 1)
    expected = expected[:, expected[: corpus.subject_terms].sum(axis=0) >= 1]  # Drop topics that lost all their words.
    expected[: corpus.subject_terms] += prior.smoothing
    return em.term_probabilities(expected, em.NO_PRIOR), shares(expected.sum(axis=0))
