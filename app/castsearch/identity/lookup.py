"""Find the fingerprints that share most with a given one, in a time that does not grow with their number."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

import numpy as np

from castsearch.identity.fingerprints import Fingerprint
from castsearch.index.ranges import joined_ranges

Key = TypeVar("Key")

_MOST_VOTES = 24  # For one feature or digest. A stock phrase would otherwise name every episode.
_PRIOR = 8  # Added to each size, so that a tiny sample does not lead on one chance feature.


class Lookup(Generic[Key]):
    """An inverted index in sorted runs, which merge as they grow, so that adding and finding can alternate."""

    def __init__(self, entries: Iterable[tuple[Key, Fingerprint]] = ()) -> None:
        self._entries: list[tuple[Key, Fingerprint]] = []
        self._by_digest: dict[bytes, list[int]] = defaultdict(list)
        self._runs: list[np.ndarray] = []  # Each value is a hash, above the number of its entry.
        self._in_runs = 0
        for key, fingerprint in entries:
            self.add(key, fingerprint)

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, key: Key, fingerprint: Fingerprint) -> None:
        self._by_digest[fingerprint.digest].append(len(self._entries))
        self._entries.append((key, fingerprint))

    def nearest(self, wanted: Fingerprint, count: int) -> list[tuple[Key, Fingerprint]]:
        """Candidates of its kind, the equal ones first. They are worth comparing, and no more than that."""
        if not self._entries:
            return []
        self._sort_new_entries()
        holders, features = map(np.concatenate, zip(*(_holders(run, wanted) for run in self._runs), strict=True))
        numbers, places = np.unique(holders, return_inverse=True)
        votes = np.bincount(places, 1 / np.bincount(features)[features])  # A feature's holders share one vote.
        leading = np.argsort(-votes, kind="stable")[: 4 * count]
        shares = {
            number: vote / (_PRIOR + self._smaller_sample(wanted, number))
            for number, vote in zip(numbers[leading].tolist(), votes[leading].tolist(), strict=True)
            if self._entries[number][1].kind == wanted.kind
        }
        equal = self._by_digest.get(wanted.digest, [])[:_MOST_VOTES]
        best = sorted(shares, key=shares.__getitem__, reverse=True)[:count]
        return [self._entries[number] for number in dict.fromkeys(equal + best)]

    def _smaller_sample(self, wanted: Fingerprint, number: int) -> float:
        other = self._entries[number][1]
        limit = min(wanted.limit, other.limit)
        return min(len(each.hashes) * limit / each.limit for each in (wanted, other))

    def _sort_new_entries(self) -> None:
        if new := [fingerprint.hashes for _, fingerprint in self._entries[self._in_runs :]]:
            numbers = np.repeat(np.arange(self._in_runs, len(self), dtype=np.uint64), [len(each) for each in new])
            run = np.concatenate(new).astype(np.uint64) << np.uint64(32) | numbers
            while self._runs and len(self._runs[-1]) <= 2 * len(run):
                run = np.concatenate([self._runs.pop(), run])
            self._runs.append(np.sort(run))
            self._in_runs = len(self)


def _holders(run: np.ndarray, wanted: Fingerprint) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of an entry and the place of a wanted hash that it holds: the newest entries, where there are many."""
    lowest = wanted.hashes.astype(np.uint64) << np.uint64(32)
    starts, ends = run.searchsorted(lowest), run.searchsorted(lowest | np.uint64(2**32 - 1), "right")
    counts = np.minimum(ends - starts, _MOST_VOTES)
    places = joined_ranges(ends - counts, counts)
    return run[places].astype(np.uint32), np.repeat(np.arange(len(counts)), counts)
