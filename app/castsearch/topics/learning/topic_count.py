"""Chooses the number of topics: as many as pay their way in predicting held-out words."""

from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from castsearch.topics.learning import em
from castsearch.topics.learning.clusters import cluster_counts
from castsearch.topics.learning.held_out import split
from castsearch.topics.model import shares

CANDIDATES = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 56, 72, 88, 104, 128, 160, 200)
PRICE = 0.085  # A topic must earn this over the cube root of the number of documents, in nats a held-out word.
SAMPLE = 12_000
PASSES = 3
PATIENCE = 2  # Candidates in a row that may fail before the search stops.
DOCUMENTS_PER_TOPIC = 4


def choose_topic_count(counts: csr_array, vectors: np.ndarray, documents: int, rng: np.random.Generator) -> int:
    """Try rough models of rising size. `counts` and their LSI `vectors` are a shuffled sample of the documents."""
    words, vectors, prior = split(counts[:SAMPLE], rng), vectors[:SAMPLE], em.PRIORS["plsi"]
    best, best_value, failures = CANDIDATES[0], -np.inf, 0
    for topics in CANDIDATES:
        if topics > min(counts.shape) // DOCUMENTS_PER_TOPIC or failures == PATIENCE:
            break
        start = cluster_counts(words.training, vectors, topics, rng)
        term_topic, mixtures = next(islice(em.iterate(words.training, start, prior), PASSES - 1, None))
        value = words.score(term_topic, shares(mixtures.sum(axis=0)), prior) - topics * PRICE / documents ** (1 / 3)
        best, best_value, failures = (topics, value, 0) if value > best_value else (best, best_value, failures + 1)
    return best
