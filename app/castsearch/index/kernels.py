"""Numba loops over the catalog's arrays and the embeddings."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from castsearch.compiling import compiler

kernel = compiler(fastmath=True)


def _count_ones(_: Any, bits: Any) -> Any:
    """How many bits of a uint64 are set, by the processor's own instruction."""
    return bits(bits), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


ones: Any = intrinsic(_count_ones)


@kernel
def sign_distances(signs: np.ndarray, query: np.ndarray, allowed: np.ndarray, most: int) -> tuple[np.ndarray, int]:
    """In how many bits each row differs from the query, and the distance within which `most` allowed rows lie."""
    beyond = signs.shape[1] * 64 + 1
    distances, tally = np.empty(len(signs), np.int16), np.zeros(beyond + 1, np.int64)
    for row in range(len(signs)):
        distance = np.uint64(0)
        for part in range(signs.shape[1]):
            distance += ones(signs[row, part] ^ query[part])
        distances[row] = np.int16(distance) if allowed[row] else beyond
        tally[distances[row]] += 1
    radius, within = 0, tally[0]
    while within < most and radius < beyond - 1:
        radius += 1
        within += tally[radius]
    return distances, radius


@kernel
def places_of_words(tokens: np.ndarray, starts: np.ndarray, ends: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where some stretches of the tokens have one of the `wanted` words, a mask over the vocabulary."""
    places = [np.int64(at) for row in range(len(starts)) for at in range(starts[row], ends[row]) if wanted[tokens[at]]]
    return np.array(places, np.int64)


@kernel
def cosines(vectors: np.ndarray, scales: np.ndarray, query: np.ndarray, rows: np.ndarray) -> np.ndarray:
    found = np.empty(len(rows), np.float32)
    for at, row in enumerate(rows):
        total, vector = np.float32(0), vectors[row]
        for dimension in range(len(query)):
            total += np.float32(vector[dimension]) * query[dimension]
        found[at] = total * scales[row]
    return found


@kernel
def dense_rows(bounds: np.ndarray, columns: np.ndarray, values: np.ndarray, rows: np.ndarray, width: int) -> np.ndarray:
    """Some rows of a compressed sparse matrix. SciPy's own indexing costs many times more for so few."""
    dense = np.zeros((len(rows), width), np.float32)
    for at, row in enumerate(rows):
        for entry in range(bounds[row], bounds[row + 1]):
            dense[at, columns[entry]] = values[entry]
    return dense


@kernel
def lsi_vectors(
    tokens: np.ndarray, starts: np.ndarray, ends: np.ndarray, row_of_word: np.ndarray, lsi_terms: np.ndarray
) -> np.ndarray:
    vectors, counts = np.zeros((len(starts), lsi_terms.shape[1]), np.float32), np.zeros(len(lsi_terms) + 1, np.int32)
    for row in range(len(starts)):
        for word in tokens[starts[row] : ends[row]]:
            counts[row_of_word[word]] += 1
        vector = vectors[row]
        for word in tokens[starts[row] : ends[row]]:
            term = row_of_word[word]
            if term >= 0 and counts[term]:
                weight, counts[term], along = np.log1p(np.float32(counts[term])), 0, lsi_terms[term]
                for dimension in range(len(vector)):
                    vector[dimension] += weight * along[dimension]
    return vectors
