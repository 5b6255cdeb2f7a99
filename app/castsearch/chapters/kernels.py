"""The Numba loops of finding chapters. In an (n, n) matrix, [i, j] is of the chapter from bound i to bound j."""

import numpy as np

from castsearch.compiling import compiler

kernel = compiler()

_HUGE = 1e200
_NEGLIGIBLE = -20.0  # A log-probability.


@kernel
def window_cosines(
    said: np.ndarray, terms: np.ndarray, rarity: np.ndarray, places: np.ndarray, reach: int
) -> np.ndarray:
    """The cosine between the windows before and after each place, with terms weighted by rarity × √count."""
    counts, squares, product = np.zeros((2, len(rarity))), np.zeros(2), 0.0
    passed, cosines = np.zeros(3, np.int64), np.zeros(len(places))
    for at, place in enumerate(places):
        # A use enters the window after (side 1), moves to the window before (side 0), and then leaves.
        for edge in range(3):
            while passed[edge] < len(said) and said[passed[edge]] < place + (1 - edge) * reach:
                term = terms[passed[edge]]
                weight = rarity[term] ** 2
                product -= weight * np.sqrt(counts[0, term] * counts[1, term])
                if edge < 2:
                    counts[1 - edge, term] += 1
                    squares[1 - edge] += weight
                if edge > 0:
                    counts[2 - edge, term] -= 1
                    squares[2 - edge] -= weight
                product += weight * np.sqrt(counts[0, term] * counts[1, term])
                passed[edge] += 1
        cosines[at] = product / np.sqrt(abs(squares[0] * squares[1]) + 1e-6)
    return cosines


@kernel
def peaks(places: np.ndarray, best_first: np.ndarray, gap: int, most: int) -> np.ndarray:
    """A mask of the best places that are at least `gap` apart."""
    free, chosen = np.ones(len(places), np.bool_), np.zeros(len(places), np.bool_)
    for at in best_first:
        if free[at] and most > 0:
            chosen[at], most = True, most - 1
            free[np.searchsorted(places, places[at] - gap + 1) : np.searchsorted(places, places[at] + gap)] = False
    return chosen


@kernel
def cohesion(terms: np.ndarray, bounds: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """How much likelier each chapter's terms are under a Dirichlet-multinomial than drawn from the prior alone."""
    gains, counts = np.zeros((len(bounds), len(bounds))), np.zeros(len(prior))
    dilution = np.log1p(np.arange(len(terms)) / prior.sum())
    for first in range(len(bounds) - 1):
        counts[:] = gain = 0.0
        for beyond in range(first + 1, len(bounds)):
            product = 1.0  # Saves a logarithm for each term.
            for at in range(bounds[beyond - 1], bounds[beyond]):
                product *= 1 + counts[terms[at]] / prior[terms[at]]
                if product > _HUGE:
                    gain, product = gain + np.log(product), 1.0
                gain -= dilution[at - bounds[first]]
                counts[terms[at]] += 1
            gains[first, beyond] = gain = gain + np.log(product)
    return gains


@kernel
def _log_totals(scores: np.ndarray) -> np.ndarray:
    """For each bound, the log of the summed weight of every way to reach it from the first."""
    totals = np.zeros(len(scores))
    for beyond in range(1, len(scores)):
        ways = totals[:beyond] + scores[:beyond, beyond]
        best, total = ways.max(), 0.0
        for way in ways:
            if way - best > _NEGLIGIBLE:
                total += np.exp(way - best)
        totals[beyond] = best + np.log(total)
    return totals


@kernel
def chapter_probabilities(scores: np.ndarray) -> tuple[np.ndarray, float]:
    """Each chapter's probability, if a division weighs exp(its chapters' summed scores); and the log of all weights."""
    forward, backward = _log_totals(scores), _log_totals(scores[::-1, ::-1].T.copy())[::-1]
    probabilities = np.zeros_like(scores)
    for first in range(len(scores)):
        for beyond in range(first + 1, len(scores)):
            likelihood = forward[first] + scores[first, beyond] + backward[beyond] - forward[-1]
            if likelihood > _NEGLIGIBLE:
                probabilities[first, beyond] = np.exp(likelihood)
    return probabilities, forward[-1]


@kernel
def newly_near(nearness: np.ndarray, likely: np.ndarray) -> np.ndarray:
    """The expected starts that are near bound j and not near bound i. Each bound is near only a few."""
    expected = np.zeros_like(nearness)
    for start, bound in np.argwhere(nearness):
        for other in range(len(likely)):
            expected[other, bound] += likely[start] * nearness[start, bound] * (1 - nearness[start, other])
    return expected


@kernel
def best_division(gains: np.ndarray) -> np.ndarray:
    """A mask of the bounds that start a chapter, in the division whose chapters' gains sum highest."""
    best, previous = np.zeros(len(gains)), np.zeros(len(gains), np.int64)
    for beyond in range(1, len(gains)):
        ways = best[:beyond] + gains[:beyond, beyond]
        previous[beyond], best[beyond] = ways.argmax(), ways.max()
    starts, bound = np.zeros(len(gains), np.bool_), len(gains) - 1
    while bound:
        bound = previous[bound]
        starts[bound] = True
    return starts
