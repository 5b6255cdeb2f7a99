"""Index the vocabulary by sound, to find the words that fit a piece of a key and the run of words that fits it all."""

from dataclasses import dataclass

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.search.phonetic import kernels
from castsearch.search.weights import PHONETIC
from castsearch.text import confusions

_LANES = 16  # Of 16 bits, in a vector instruction.


@dataclass(frozen=True)
class SoundIndex:
    sounds: np.ndarray  # Every word's key, one after another.
    bounds: np.ndarray
    order: np.ndarray  # The words that are still said, by key.
    sorted_keys: np.ndarray  # Their keys, a row each.
    shared: np.ndarray  # How many sounds each in that order shares with the one before.
    word_costs: np.ndarray

    def gains(self, key: str) -> np.ndarray:
        """For each word, how well it fits some stretch of the key; zero or less if it fits none."""
        query = confusions.encode(key)
        swaps, gaps, skips = _costs(query)
        credit = confusions.WEIGHT[query] * PHONETIC.piece_credit
        hits, leaps = np.full((2, len(swaps), -(-len(query) // _LANES) * _LANES), kernels.NEVER, np.int16)
        hits[:, : len(query)] = credit - swaps
        leaps[:, 1 : len(query)] = hits[:, 1 : len(query)] + (credit - skips)[:-1]
        gains = np.zeros(len(self.word_costs), np.int16)
        costs = (hits, leaps, gaps.astype(np.int16))
        gains[self.order] = kernels.piece_gains(self.sorted_keys, self.shared, *costs, PHONETIC.give_up)
        return gains

    def align(self, catalog: Catalog, key: str, rows: np.ndarray, seeds: np.ndarray, reach: int) -> np.ndarray:
        """For each row, (cost, first word, word beyond) of the run near a seed word that sounds most like the key."""
        swaps, gaps, skips = (costs << kernels.PLACE_BITS for costs in _costs(confusions.encode(key)))
        (starts, ends), unheard = catalog.bounds_of(rows), np.append(0, skips.cumsum())
        words = (self.sounds, self.bounds, self.word_costs)
        return kernels.best_runs(catalog.tokens, starts, ends, *words, seeds, reach, swaps, gaps, skips, unheard)


@weak_cache
def sound_index(catalog: Catalog) -> SoundIndex:
    keys, counts = catalog.vocabulary.sounds, catalog.word_counts
    lengths = np.fromiter(map(len, keys), np.int64, len(keys))
    sounds, bounds = confusions.encode("".join(keys)), np.append(0, lengths.cumsum())
    said, width = np.flatnonzero(counts), kernels.LONGEST_KEY + 1
    table = np.array(keys, f"S{width - 1}")[said].astype(f"S{width}")
    by_key = np.argsort(table, kind="stable")
    sorted_keys = confusions.encode(table[by_key].tobytes().decode()).reshape(-1, width)
    differs = (sorted_keys[1:] != sorted_keys[:-1]) | (sorted_keys[1:] == confusions.END)
    # A common word is more likely to be what was really said, and so less likely to be a mishearing.
    commonness = np.log1p(counts * (100_000 / max(counts.sum(), 100_000)))
    word_costs = np.where(lengths > 0, PHONETIC.common_cost * commonness, PHONETIC.unsayable_cost).astype(np.int16)
    return SoundIndex(sounds, bounds, said[by_key], sorted_keys, np.append(0, differs.argmax(axis=1)), word_costs)


def _costs(query: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return np.ascontiguousarray(confusions.SWAP[:, query]), confusions.GAP, confusions.GAP[query]
