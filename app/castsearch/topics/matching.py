"""Recognises an older model's topics among a new model's, so that ids, labels and links last."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

SIGNATURE_TERMS = 50
SAME = 0.5  # The least cosine between two signatures of one topic.
HEIR = 0.35  # The least for a topic to carry the label and hiding of a retired one.
RELATED = 0.2  # The least for a retired topic to name another as its successor.

Signature = Mapping[str, float]  # A topic's most salient terms, with their salience.


def similarities(old: Sequence[Signature], new: Sequence[Signature]) -> np.ndarray:
    """Cosines, of shape (old, new)."""
    columns: dict[str, int] = {}
    signatures = [*old, *new]
    terms = [columns.setdefault(term, len(columns)) for signature in signatures for term in signature]
    # The square root keeps one dominant word from deciding alone.
    weights = np.sqrt([weight for signature in signatures for weight in signature.values()])
    matrix = csr_array((weights, terms, np.cumsum([0, *map(len, signatures)])))
    lengths = np.maximum(np.sqrt((matrix**2).sum(axis=1)), 1e-12)
    products = (matrix[: len(old)] @ matrix[len(old) :].T).toarray()
    return products / np.outer(lengths[: len(old)], lengths[len(old) :])


def match(similarity: np.ndarray, retired: Sequence[bool]) -> dict[int, int]:
    """{new: old}, one to one and most alike first. A retired topic comes back only where no topic in use fits."""
    olds, news = np.nonzero(similarity >= SAME)
    pairs = sorted(
        zip(olds.tolist(), news.tolist(), strict=True), key=lambda pair: (retired[pair[0]], -similarity[pair])
    )
    matched: dict[int, int] = {}
    for old, new in pairs:
        if new not in matched and old not in matched.values():
            matched[new] = old
    return matched
