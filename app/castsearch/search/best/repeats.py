"""Lower the segments that repeat another: an ad or an intro said again, and a cold open that quotes its own episode."""

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.search.best import kernels
from castsearch.search.weights import RERANK


def lower_repeats(catalog: Catalog, rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return new scores for these rows, which are in ascending order."""
    scores = _cold_opens_give_way(catalog, rows, scores)
    order = np.argsort(-scores, kind="stable")
    scores[order[repeated_rows(catalog, rows[order], RERANK.checked_for_repeats)]] -= RERANK.repeat_penalty
    return scores


def repeated_rows(catalog: Catalog, rows: np.ndarray, most_fresh: int) -> np.ndarray:
    return kernels.repeats(catalog.tokens, *catalog.bounds_of(rows), most_fresh, RERANK.repeated_share)


def _cold_opens_give_way(catalog: Catalog, rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Give the place of a leading row from an episode's first minutes to the later candidate that it quotes."""
    scores, entries = scores.copy(), catalog.rows["entry"][rows]
    into_episode = catalog.token_bounds[rows] - catalog.entry_token_bounds[entries]
    leaders = np.argsort(-scores, kind="stable")[: RERANK.checked_for_cold_opens]
    for opening in leaders[into_episode[leaders] < RERANK.cold_open_words].tolist():
        later = np.flatnonzero((entries == entries[opening]) & (into_episode >= RERANK.cold_open_words))
        if len(later) and len(quote := _runs_of_three(catalog, rows[opening])) >= RERANK.shortest_quote:
            shared = [len(quote & _runs_of_three(catalog, row)) for row in rows[later].tolist()]
            if max(shared) >= RERANK.quoted_share * len(quote):
                passage = later[np.argmax(shared)]
                scores[passage] = max(scores[passage], scores[opening])
                scores[opening] -= RERANK.cold_open_penalty
    return scores


def _runs_of_three(catalog: Catalog, row: int) -> set[tuple[int, ...]]:
    tokens = catalog.tokens_of(row).tolist()
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False))
