"""Numba loops over the catalog's arrays and the embeddings."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from castsearch.compiling import compiler

kernel = compiler(fastmath=True)
_BLOCK = 2048  # Distances, which then stay in the nearest cache.


def _count_ones(_: Any, bits: Any) -> Any:
    """How many bits of a uint64 are set, by the processor's own instruction."""
    return bits(bits), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


ones: Any = intrinsic(_count_ones)


@kernel
def sign_distances(signs: np.ndarray, query: np.ndarray) -> np.ndarray:
    """Count the bits in which each column differs from the query. Neighbours go through one vector instruction."""
    distances = np.zeros(signs.shape[1], np.uint16)
    for first in range(0, len(distances), _BLOCK):
        block = distances[first : first + _BLOCK]
        for part in range(len(query)):
            bits, wanted = signs[part, first : first + _BLOCK], query[part]
            for at in range(len(block)):
                block[at] += np.uint16(ones(bits[at] ^ wanted))
    return distances


@kernel
def shortlist(
    distances: np.ndarray, scales: np.ndarray, firsts: np.ndarray, sizes: np.ndarray, most: int
) -> np.ndarray:
    """List the `most` nearest places with a scale in some stretches, and any that tie with the last, in order."""
    radius = np.int64(distances.max())
    found, tally, count, within = np.empty(len(distances), np.int64), np.zeros(radius + 1, np.int64), 0, 0
    for stretch, first in enumerate(firsts):
        for at, distance in enumerate(distances[first : first + sizes[stretch]]):
            if distance <= radius and scales[first + at] > 0:
                found[count], count, within = first + at, count + 1, within + 1
                tally[distance] += 1
                while within - tally[radius] >= most:
                    radius, within = radius - 1, within - tally[radius]
    return found[:count][distances[found[:count]] <= radius]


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
    longest = (ends - starts).max() if len(starts) else 0
    terms, weights = np.empty(longest, np.int32), np.log1p(np.arange(longest + 1).astype(np.float32))
    for row in range(len(starts)):
        distinct = 0
        for word in tokens[starts[row] : ends[row]]:
            terms[distinct] = term = row_of_word[word]
            distinct += (term >= 0) & (counts[term] == 0)
            counts[term] += 1
        for at in range(distinct):
            term = np.uint32(terms[at])
            weight, counts[term] = weights[counts[term]], 0
            for dimension in range(lsi_terms.shape[1]):
                vectors[row, dimension] += weight * lsi_terms[term, dimension]
    return vectors
