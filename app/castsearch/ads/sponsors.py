"""Weighs the evidence around each anchor, and decides which sentences are sponsor reads.

The model is log-linear. An anchor is either no ad, with score 0, or lies in a read whose score is the sum of its own,
its left side's and its right side's. The sides are independent, so every sentence's probability is exact and cheap.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from castsearch.ads.evidence import FEATURES, Anchor

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
LIKELY = 0.5

OWN, LEFT, RIGHT = (
    np.flatnonzero([name.startswith(prefixes) for name in FEATURES])
    for prefixes in ("anchor:", ("sum:", "left:"), ("sum:", "right:"))
)


@cache
def fitted_weights() -> np.ndarray:
    """`python -m benchmarks.ads fit` writes them."""
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    return np.array([weights[name] for name in FEATURES])


def in_reads(anchors: Iterable[Anchor], sentences: int, weights: np.ndarray) -> np.ndarray:
    """Which of an excerpt's sentences more likely than not lie in a read."""
    marked = np.zeros(sentences, bool)
    for anchor in anchors:
        # Item k is the log of the summed odds that a side reaches k sentences or further.
        left, right = (
            np.logaddexp.accumulate((side @ weights[columns])[::-1])[::-1]
            for side, columns in ((anchor.left, LEFT), (anchor.right, RIGHT))
        )
        odds = anchor.own @ weights[OWN] + left[0] + right[0]
        chance = -np.logaddexp(0, -odds)
        before, after = (int(np.sum(side - side[0] + chance > np.log(LIKELY))) for side in (left, right))
        marked[anchor.sentence - before + 1 : anchor.sentence + after] = True
    return marked
