"""Tell English nouns, names and adjectives from other words.

A word's vector is the sum of those of its features: its spelling, its endings, its shape and its punctuation. One
hidden layer reads the vectors of five neighbouring words. scripts/train_word_classes.py writes the weights.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

OTHER, NOUN, NAME, ADJECTIVE = range(4)
REACH = 2  # Words read on each side.
WEIGHTS_FILE = Path(__file__).with_name("word_classes.npz")

_PARTS = re.compile(r"(\W*)(.*?)('s|s'|)(\W*)", re.DOTALL)
_LONGEST_WORD = 40


def word_classes(written: Sequence[str]) -> np.ndarray:
    """The class of each word of a running text. The words keep their capitals and punctuation."""
    weights = _weights()
    vectors = np.frombuffer(b"".join(map(_vector, padded(written))), np.float32).reshape(len(written) + 2 * REACH, -1)
    windows = np.hstack([vectors[at : at + len(written)] for at in range(2 * REACH + 1)])
    hidden = np.maximum(windows @ weights["hidden"] + weights["bias"], 0)
    return (hidden @ weights["output"]).argmax(axis=1)


def padded(written: Sequence[str]) -> list[str]:
    """A text stands between two sentence ends."""
    return [*"." * REACH, *written, *"." * REACH]


def features_of(written: str) -> list[str]:
    """The word itself comes first."""
    parts = _PARTS.fullmatch(written[:_LONGEST_WORD].replace("’", "'"))
    assert parts is not None  # Every part may be empty.
    before, word, owns, after = parts.groups()
    word += "s" * (owns == "s'")
    small = word.lower()
    shape = re.sub(r"(.)\1+", r"\1\1", re.sub(r"\d", "9", re.sub("[A-Z]", "A", re.sub(r"[^\W\dA-Z]", "a", word))))
    return [
        f"word {small}",
        *(f"ending {length} {small[-length:]}" for length in (2, 3, 4)),
        f"shape {shape[:5]}",
        f"marks {bool(before)} {bool(owns)} {after[:1]}",
    ]


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS_FILE) as stored:
        return dict(stored)


@cache
def _rows() -> dict[str, int]:
    return {feature: row for row, feature in enumerate(_weights()["features"].tobytes().decode().split("\n"))}


@lru_cache(maxsize=300_000)
def _vector(written: str) -> bytes:
    rows = [row for feature in features_of(written) if (row := _rows().get(feature)) is not None]
    return _weights()["vectors"][rows].sum(axis=0, dtype=np.float32).tobytes()
