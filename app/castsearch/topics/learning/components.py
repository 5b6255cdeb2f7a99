"""The `lsi` and `ica` models: signed directions in the space of weighted counts, found by scikit-learn."""

import warnings

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import FastICA, TruncatedSVD
from sklearn.exceptions import ConvergenceWarning

from castsearch.topics.learning import lsi
from castsearch.topics.model import shares, unit_rows

MAX_DOCUMENTS = 100_000
NEGLIGIBLE = 1e-3  # Relative to the largest singular value.


def components(counts: csr_array, name: str, topics: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Loadings of shape (terms, topics) with the term weights folded in, and each topic's share of the energy."""
    weights = lsi.term_weights(counts)
    matrix = lsi.weighted(counts[:: -(-counts.shape[0] // MAX_DOCUMENTS)], weights)
    svd = TruncatedSVD(topics, random_state=seed).fit(matrix)
    axes = svd.components_[svd.singular_values_ > NEGLIGIBLE * svd.singular_values_[0]]
    if name == "ica":
        axes = unit_rows(_unmixing(matrix @ axes.T, seed) @ axes)
    coordinates = matrix @ axes.T
    # A direction's sign is arbitrary. Point it at the few documents that stand out, not away from them.
    axes *= np.where((coordinates**3).sum(axis=0) < 0, -1, 1)[:, None]
    return (axes * weights).T.astype(np.float32), shares((coordinates**2).sum(axis=0)).astype(np.float32)


def _unmixing(coordinates: np.ndarray, seed: int) -> np.ndarray:
    """Independent components of the documents' LSI coordinates, as Kolenda, Hansen and Sigurdsson find them."""
    # The coordinates are orthogonal already. They are not centred, since zero has a meaning: the subject is absent.
    scales = np.sqrt((coordinates**2).mean(axis=0))
    ica = FastICA(whiten=False, fun=_skewness, max_iter=100, tol=1e-3, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Any rotation is a usable model.
        return ica.fit((coordinates / scales).astype(np.float64)).components_ / scales


def _skewness(sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A contrast and its mean slope. A subject is strong in a few documents and never negative, so it is skewed."""
    return sources**2, 2 * sources.mean(axis=-1)
