"""Where sponsor reads, intros and outros lie among a catalog's tokens and rows."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.index.snapshot import Snapshot
from castsearch.store.database import Database
from castsearch.store.derived import ads


class AdTokens:
    """Runs of tokens, in order and apart. Stretches found in another revision than the catalog's are left out."""

    def __init__(self, catalog: Catalog, found: Mapping[int, ads.Found]) -> None:
        self._catalog, runs = catalog, []
        for episode_id, (revision, stretches) in found.items():
            entry = catalog.entry_of_episode.get(episode_id)
            if entry is not None and catalog.entries["revision"][entry] == revision:
                first = int(catalog.entries["first_row"][entry])
                runs += [
                    (
                        first + each.first_position,
                        first + each.last_position,
                        each.first_token,
                        each.last_token,
                        each.kind,
                    )
                    for each in stretches
                ]
        runs.sort()
        places = np.array([run[:4] for run in runs], np.int64).reshape(-1, 4)
        starts, ends = catalog.bounds_of(places[:, :2])
        self.edges = np.maximum.accumulate(np.minimum(starts + places[:, 2:], ends).ravel())  # Start, end, start...
        self._kinds = [run[4] for run in runs]

    def holds(self, places: np.ndarray) -> np.ndarray:
        """Return a mask of the places among the tokens that lie in an ad."""
        return np.searchsorted(self.edges, places, "right") % 2 == 1

    def before(self, places: np.ndarray) -> np.ndarray:
        """Count the tokens in ads before each place."""
        if not len(self.edges):
            return np.zeros(len(places), np.int64)
        steps = np.diff(self.edges) * (np.arange(len(self.edges) - 1) % 2 == 0)
        return np.interp(places, self.edges, np.append(0, steps.cumsum())).round().astype(np.int64)

    @cached_property
    def row_lengths(self) -> np.ndarray:
        """How many of each row's tokens lie in ads."""
        return np.diff(self.before(self._catalog.token_bounds))

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows that hold any of an ad."""
        return np.flatnonzero(self.row_lengths)

    def rows_with(self, groups: Iterable[Iterable[int]]) -> np.ndarray:
        """Return those of `rows` that have a word of every group, in or out of their ad."""
        (owners, bounds), has_all = self._rows_by_word, np.ones(len(self.rows), bool)
        for words in groups:
            has_any = np.zeros(len(self.rows), bool)
            for word in words:
                if word in bounds:
                    has_any[owners[bounds[word]]] = True
            has_all &= has_any
        return self.rows[has_all]

    @cached_property
    def _rows_by_word(self) -> tuple[np.ndarray, dict[int, slice]]:
        """Indexes into `rows`, ordered by the words that they have; and each word's part of them."""
        places, owners = self._catalog.places_of(self.rows), self._catalog.owners_of(self.rows)
        pairs = np.sort(self._catalog.tokens[places].astype(np.int64) << 32 | owners)
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        words, firsts = np.unique(pairs >> 32, return_index=True)
        parts = starmap(slice, pairwise([*firsts.tolist(), len(pairs)]))
        return pairs & 0xFFFF_FFFF, dict(zip(words.tolist(), parts, strict=True))

    def speech_between(self, start: int, end: int) -> list[np.ndarray]:
        """Return the runs of the catalog's tokens, within an episode's bounds, that lie outside ads."""
        inner = self.edges.reshape(-1, 2)[slice(*np.searchsorted(self.edges[::2], [start, end]))]
        return [self._catalog.tokens[a:b] for a, b in np.r_[start, inner.ravel(), end].reshape(-1, 2).tolist()]

    def kind_in(self, row: int) -> ads.Kind:
        """Return the kind of ad that takes most of a row, which must hold one."""
        start, end = self._catalog.token_bounds[row : row + 2]
        return self._kinds[int(np.diff(self.edges.reshape(-1, 2).clip(start, end)).argmax())]


def read_ads(database: Database, catalog: Catalog) -> AdTokens:
    with database.read() as connection:
        return AdTokens(catalog, ads.of_all(connection))


@weak_cache
def ads_of(snapshot: Snapshot) -> AdTokens:
    return read_ads(snapshot.database, snapshot.catalog)
