"""What the LSI space says about terms and topics: which are related, and where they lie on a plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from castsearch.topics.keywords import leading_terms, salience
from castsearch.topics.model import TopicModel, unit_rows

DEFINING_TERMS = 30


def text_vector(model: TopicModel, rows: Sequence[int] | np.ndarray) -> np.ndarray:
    """The unit LSI vector of a text, given each use of a term as its row in the model."""
    terms, counts = np.unique(np.asarray(rows, np.intp), return_counts=True)
    return unit_rows(np.log1p(counts, dtype=np.float32) @ model.lsi_terms[terms])


def related_terms(model: TopicModel, rows: Sequence[int], most: int) -> list[tuple[int, float]]:
    """The subject terms nearest to a text but not in it, each with its cosine."""
    scales, vectors = _scaled_terms(model)
    cosines = vectors @ unit_rows(text_vector(model, rows) * scales)
    leading = np.argpartition(-cosines, min(most + len(rows), len(cosines) - 1))[: most + len(rows)]
    nearest = sorted(leading.tolist(), key=lambda term: (-cosines[term], term))
    return [(term, min(float(cosines[term]), 1.0)) for term in nearest if term not in rows and cosines[term] > 0][:most]


@dataclass(frozen=True)
class Plane:
    """The plane through the LSI space on which the topics lie furthest apart."""

    centre: np.ndarray
    axes: np.ndarray  # (dimensions, 2)
    topic_vectors: np.ndarray
    topic_terms: np.ndarray  # Each topic's most salient terms.

    def place(self, vectors: np.ndarray) -> np.ndarray:
        return (unit_rows(vectors) - self.centre) @ self.axes


@lru_cache(maxsize=1)
def plane(model: TopicModel) -> Plane:
    scores = salience(model)
    terms = leading_terms(scores, DEFINING_TERMS)
    weights = np.sqrt(np.take_along_axis(scores.T, terms, axis=1))
    vectors = unit_rows(np.einsum("kt,ktd->kd", weights, model.lsi_terms[terms]))
    centre = vectors.mean(axis=0)
    directions = np.linalg.svd(vectors - centre, full_matrices=False)[2][:2]
    axes = np.zeros((len(centre), 2), np.float32)
    # An axis has no sign of its own. The largest topic goes top right, so that retraining does not mirror the map.
    axes[:, : len(directions)] = directions.T * np.where(directions @ (vectors[0] - centre) < 0, -1, 1)
    return Plane(centre, axes, vectors, terms)


@lru_cache(maxsize=1)
def _scaled_terms(model: TopicModel) -> tuple[np.ndarray, np.ndarray]:
    """Terms are compared with each dimension at its true importance: how far the topics extend along it."""
    scales = np.sqrt(model.topic_prior @ plane(model).topic_vectors ** 2)
    return scales, unit_rows(model.lsi_terms[: model.subject_terms] * scales)
