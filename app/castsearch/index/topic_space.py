"""The topic model in use, lined up with one catalog's terms and rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse

from castsearch.index.catalog import Catalog
from castsearch.index.kernels import dense_rows, lsi_vectors
from castsearch.store.derived import mixtures
from castsearch.topics.model import TINY, TopicModel, unit_rows

TOP_ROWS = 100


@dataclass(frozen=True, eq=False)
class TopicSpace:
    model_id: int
    model: TopicModel
    catalog: Catalog
    blobs: Mapping[int, tuple[int, bytes]]  # For each episode, the revision that was folded in and its mixtures.

    @cached_property
    def counts(self) -> scipy.sparse.csr_array:
        """n(d) p(k|d), shape (rows, topics); unit vectors under lsi and ica. Zero where dead or not yet folded in."""
        catalog, parts = self.catalog, []
        entries = catalog.entries[["episode_id", "revision", "rows"]].tolist()
        for live, (episode_id, revision, rows) in zip(catalog.live_entries.tolist(), entries, strict=True):
            folded, blob = self.blobs.get(episode_id, (None, b""))
            parts.append(blob if live and folded == revision else mixtures.encode(np.zeros((rows, 1))))
        values, topics, starts = mixtures.decode(*parts)
        shape = (len(catalog.rows), len(self.model.topic_prior))
        return scipy.sparse.csr_array((values, topics, starts.astype(np.int32)), shape=shape)

    @cached_property
    def _by_topic(self) -> scipy.sparse.csc_array:
        """`counts` in the order that is quickest to read whole: a few long runs, and not many short ones."""
        return self.counts.tocsc()

    @cached_property
    def totals(self) -> np.ndarray:
        """What divides a column of `counts` to give p(d|k). Cosines need no dividing."""
        if not self.model.probabilistic:
            return np.ones(self.counts.shape[1])
        return np.maximum(np.bincount(self.counts.indices, self.counts.data, self.counts.shape[1]), TINY)

    @cached_property
    def model_rows(self) -> np.ndarray:
        """For each of the catalog's terms, its row in the model, or -1."""
        known = self.model.term_index
        return np.array([known.get(term, -1) for term in self.catalog.vocabulary.terms], np.int32)

    @cached_property
    def model_rows_of_words(self) -> np.ndarray:
        vocabulary = self.catalog.vocabulary
        return np.where(vocabulary.is_stop_word, np.int32(-1), self.model_rows[vocabulary.term_of_word])

    @cached_property
    def is_said(self) -> np.ndarray:
        """Which of the model's terms the catalog still has. Until it is retrained, a model knows removed text."""
        said = np.zeros(len(self.model.terms) + 1, bool)
        said[self.model_rows[self.catalog.term_counts > 0]] = True
        return said[:-1]

    @cached_property
    def top_rows(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each topic, the rows with the highest p(d|k), and those values."""
        by_topic, tops = self._by_topic, []
        for position, (start, end) in enumerate(zip(by_topic.indptr[:-1], by_topic.indptr[1:], strict=True)):
            chosen = start + best_first(by_topic.data[start:end], TOP_ROWS)
            tops.append((by_topic.indices[chosen], by_topic.data[chosen] / self.totals[position]))
        return tops

    def query_topics(self, terms: Sequence[int]) -> np.ndarray | None:
        """p(k|d*) for catalog terms, or None if the model knows none of them."""
        rows = [row for row in self.model_rows.take(terms).tolist() if row >= 0] if len(terms) else []
        return self.model.query_topics(rows) if rows else None

    def relevance(self, query_topics: np.ndarray) -> np.ndarray:
        """p(d|d*) = Σk p(d|k) p(k|d*), for every row."""
        return self._by_topic @ (query_topics / self.totals).astype(np.float32)

    def mixtures(self, rows: np.ndarray) -> np.ndarray:
        """These rows of `counts`, dense."""
        return dense_rows(self.counts.indptr, self.counts.indices, self.counts.data, rows, self.counts.shape[1])

    def lsi_vectors(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """A unit vector for each stretch of the catalog's tokens."""
        return unit_rows(lsi_vectors(self.catalog.tokens, starts, ends, self.model_rows_of_words, self.model.lsi_terms))

    def mixture(self, row: int) -> np.ndarray:
        start, end = self.counts.indptr[row : row + 2]
        return np.bincount(self.counts.indices[start:end], self.counts.data[start:end], self.counts.shape[1])


def best_first(scores: np.ndarray, most: int) -> np.ndarray:
    """The indexes of the highest positive scores. Ties go to the lower index, so that paging is stable."""
    floor = TINY
    if len(scores) > 20 * most:  # The blocks' maxima bound the cut-off far more cheaply than a partition of everything.
        maxima = scores[: len(scores) - len(scores) % (4 * most)].reshape(-1, 4 * most).max(axis=0)
        floor = max(floor, np.partition(maxima, -most)[-most])
    chosen = np.flatnonzero(scores >= floor)
    return chosen[np.argsort(-scores[chosen], kind="stable")[:most]]
