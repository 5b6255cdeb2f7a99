"""Latent semantic indexing: the leading singular vectors of the weighted counts."""

import numpy as np
from scipy.sparse import csr_array

from castsearch.topics.model import TINY, unit_rows
from castsearch.topics.threads import in_threads, rows_of, shards, sum_of

DIMENSIONS = 100
OVERSAMPLING = 12
WORK = 8_000_000  # Non-zero counts to visit while iterating: small collections converge, and large ones stay cheap.
MIN_ITERATIONS, MAX_ITERATIONS = 4, 12
NEGLIGIBLE = 1e-6  # Relative to the largest eigenvalue; below this a direction is rounding error.


def term_weights(counts: csr_array) -> np.ndarray:
    """Inverse document frequency, log((1 + N) / df)."""
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log((1 + counts.shape[0]) / np.maximum(documents, 1)).astype(np.float32)


def damped(counts: csr_array) -> csr_array:
    """log(1 + n(d,t))."""
    return csr_array((np.log1p(counts.data), counts.indices, counts.indptr), shape=counts.shape)


def weighted(counts: csr_array, weights: np.ndarray) -> csr_array:
    """log(1 + n(d,t)) times the term's weight, with each document scaled to length one."""
    matrix = damped(counts)
    matrix.data *= weights[matrix.indices]
    lengths = np.sqrt(csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape).sum(axis=1))
    matrix.data /= np.repeat(np.maximum(lengths, TINY), np.diff(matrix.indptr))
    return matrix


def learn_lsi_terms(counts: csr_array, rng: np.random.Generator) -> np.ndarray:
    """Each term's vector, with its weight folded in: shape (terms, at most DIMENSIONS)."""
    weights = term_weights(counts)
    return principal_axes(weighted(counts, weights), DIMENSIONS, rng) * weights[:, None]


def document_vectors(counts: csr_array, term_vectors: np.ndarray) -> np.ndarray:
    """Unit vectors of Σt log(1 + n(d,t)) term_vectors[t]."""
    return unit_rows(damped(counts) @ term_vectors)


def principal_axes(matrix: csr_array, dimensions: int, rng: np.random.Generator) -> np.ndarray:
    """The leading right singular vectors, by randomised subspace iteration (Halko, Martinsson and Tropp, 2011).

    A large matrix is sampled for the iterations, and read whole only for the last one, which reaches every term.
    """
    stride = -(-matrix.nnz * MIN_ITERATIONS // WORK)
    sample = matrix[::stride] if stride > 1 else matrix
    basis = sample.T @ rng.standard_normal((sample.shape[0], dimensions + OVERSAMPLING), np.float32)
    for _ in range(min(WORK // max(sample.nnz, 1), MAX_ITERATIONS) - 1):
        basis = _orthonormal(_gram_times(sample, basis))
    # With an orthonormal basis Q that spans the leading vectors, AᵀAQ has them as its left singular vectors, in order.
    return np.ascontiguousarray(_orthonormal(_gram_times(matrix, basis))[:, :dimensions])


def _gram_times(matrix: csr_array, basis: np.ndarray) -> np.ndarray:
    def product(rows: slice) -> np.ndarray:
        part = rows_of(matrix, rows)
        return part.T @ (part @ basis)

    return sum_of(in_threads(product, shards(matrix.indptr)))


def _orthonormal(basis: np.ndarray) -> np.ndarray:
    """The left singular vectors of a tall matrix, largest first."""
    values, vectors = np.linalg.eigh((basis.T @ basis).astype(np.float64))
    kept = np.flatnonzero(values > NEGLIGIBLE * values[-1])[::-1]
    return basis @ (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)
