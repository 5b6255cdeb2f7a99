"""Index many stretches of an array at once."""

import numpy as np


def joined_ranges(firsts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return range(first, first + size) for each pair, one after another."""
    return np.repeat(firsts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
