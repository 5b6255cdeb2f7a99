"""The start of EM: documents clustered by their LSI vectors. It matters more to the result than anything after it."""

import numpy as np
from scipy.sparse import csr_array

from castsearch.topics.model import unit_rows

ITERATIONS = 15
SEEDING_SAMPLE = 4_000
SEEDING_TRIALS = 6


def cluster_counts(counts: csr_array, vectors: np.ndarray, clusters: int, rng: np.random.Generator) -> np.ndarray:
    """How often each term occurs in each cluster of documents: shape (terms, clusters)."""
    members = _membership(_spherical_k_means(vectors, clusters, rng), clusters)
    return np.ascontiguousarray((members @ counts).toarray().T)


def _spherical_k_means(vectors: np.ndarray, clusters: int, rng: np.random.Generator) -> np.ndarray:
    centres = _spread_out(vectors[rng.permutation(len(vectors))[:SEEDING_SAMPLE]], clusters, rng)
    for _ in range(ITERATIONS):
        nearest = (vectors @ centres.T).argmax(axis=1)
        centres = unit_rows(_membership(nearest, clusters) @ vectors)
    return nearest


def _spread_out(vectors: np.ndarray, clusters: int, rng: np.random.Generator) -> np.ndarray:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007): of a few far-off candidates, take the one that helps most."""
    centres = np.empty((clusters, vectors.shape[1]), np.float32)
    distances = np.ones(len(vectors), np.float32)
    for cluster in range(clusters):
        reach = np.cumsum(distances, dtype=np.float64)
        candidates = vectors[np.searchsorted(reach, rng.random(SEEDING_TRIALS) * reach[-1])]
        outcomes = np.minimum(distances, np.maximum(1 - candidates @ vectors.T, 0))
        best = outcomes.sum(axis=1).argmin()
        centres[cluster], distances = candidates[best], outcomes[best]
    return centres


def _membership(nearest: np.ndarray, clusters: int) -> csr_array:
    documents = len(nearest)
    return csr_array((np.ones(documents, np.float32), (nearest, np.arange(documents))), shape=(clusters, documents))
