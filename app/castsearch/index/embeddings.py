"""Passage embeddings, lined up with one catalog's passages."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from castsearch.encoders.calibration import Calibration
from castsearch.index.catalog import Catalog
from castsearch.index.kernels import cosines, shortlist, sign_distances
from castsearch.store.derived.vectors import StoredVectors

_SHORTLIST_FACTOR = 12


@dataclass(frozen=True, eq=False)
class VectorSpace:
    catalog: Catalog
    calibration: Calibration
    vectors: np.ndarray  # int8 (passages, dimensions)
    scales: np.ndarray  # One over each vector's length; zero where there is none yet.
    signs: np.ndarray  # uint64 (dimensions / 64, passages). One bit a dimension is an eighth of the memory to scan.

    def similarities(self, query: np.ndarray, passages: np.ndarray) -> np.ndarray:
        """Return calibrated cosines, and 0 for a passage that has no vector yet."""
        query = self.calibration.centred(query)
        found = cosines(self.vectors, self.scales, query.astype(np.float32), passages.astype(np.int64))
        return self.calibration.scaled(found, query) * (self.scales[passages] > 0)

    def similarities_or_usual(self, query: np.ndarray, passages: np.ndarray, most: float) -> np.ndarray:
        """Give a passage that waits for its vector the others' median, so that it is neither helped nor harmed."""
        found, embedded = self.similarities(query, passages), self.scales[passages] > 0
        return np.where(embedded, found, min(np.median(found[embedded]), most)) if embedded.any() else found

    def nearest(self, query: np.ndarray, entries: np.ndarray, most: int) -> np.ndarray:
        """Return the passages closest to a unit vector, among these episodes."""
        (signs,) = _signs(self.calibration.centred(query)[None])
        stretches = (self.catalog.entries[name][entries] for name in ("first_passage", "passages"))
        near = shortlist(sign_distances(self.signs, signs), self.scales, *stretches, most * _SHORTLIST_FACTOR)
        return near[np.argsort(-self.similarities(query, near), kind="stable")[:most]]


def with_vectors(
    earlier: VectorSpace | None, catalog: Catalog, calibration: Calibration, stored: Iterable[StoredVectors]
) -> VectorSpace | None:
    """Add stored vectors to those of an earlier state of the same catalog. Filling a gap in place harms no reader."""
    space = earlier
    if earlier and earlier.catalog is not catalog:
        space = _empty(catalog, calibration, earlier.vectors.shape[1])
        kept = slice(len(earlier.scales))
        space.vectors[kept], space.scales[kept], space.signs[:, kept] = earlier.vectors, earlier.scales, earlier.signs
    for each in stored:
        entry = catalog.entry_of_episode.get(each.episode_id)
        if entry is None or catalog.entries["revision"][entry] != each.revision:
            continue
        first, count = catalog.entries[["first_passage", "passages"]][entry].tolist()
        vectors = np.frombuffer(each.data, np.int8).reshape(count, -1)
        space = space or _empty(catalog, calibration, vectors.shape[1])
        lengths, own = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.int32)), slice(first, first + count)
        centre = calibration.passage_centre
        space.vectors[own] = vectors
        space.signs[:, own] = _signs(vectors if centre is None else vectors - lengths[:, None] * centre).T
        space.scales[own] = 1 / lengths
    return space


def _empty(catalog: Catalog, calibration: Calibration, dimensions: int) -> VectorSpace:
    count = catalog.passage_count
    vectors, signs = np.zeros((count, dimensions), np.int8), np.zeros((dimensions // 64, count), np.uint64)
    return VectorSpace(catalog, calibration, vectors, np.zeros(count, np.float32), signs)


def _signs(vectors: np.ndarray) -> np.ndarray:
    return np.packbits(vectors[:, : vectors.shape[1] // 64 * 64] > 0, axis=1).view(np.uint64)
