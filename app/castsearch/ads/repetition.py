"""Tells how much of a sentence other episodes also say, word for word."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from castsearch.ads.sentences import Sentence

SHINGLE = 5  # Words in a row.


class Repetition:
    """Counts the episodes that say each run of words. An episode is given as its excerpts."""

    def __init__(self, episodes: Iterable[Iterable[Sequence[Sentence]]], least: int) -> None:
        self._least = least
        self._episodes_saying: Counter[int] = Counter()
        for excerpts in episodes:
            self._episodes_saying.update(set(chain.from_iterable(map(_shingles, excerpts))))

    def shares(self, excerpt: Sequence[Sentence]) -> np.ndarray:
        """For each sentence, the share of its words that stand in a run which at least `least` episodes say."""
        sizes = np.array([len(sentence.words) for sentence in excerpt], int)
        counts = np.fromiter(map(self._episodes_saying.__getitem__, _shingles(excerpt)), int)
        if not len(counts):
            return np.zeros(len(sizes))
        covered = np.append(0, np.cumsum(np.convolve(counts >= self._least, np.ones(SHINGLE)) > 0))
        return np.diff(covered[np.append(0, sizes.cumsum())]) / np.maximum(sizes, 1)


def _shingles(excerpt: Sequence[Sentence]) -> Iterable[int]:
    words = [word for sentence in excerpt for word in sentence.words]
    return map(hash, zip(*(words[at:] for at in range(SHINGLE)), strict=False))
