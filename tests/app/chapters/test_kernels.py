from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.special import gammaln

from castsearch.chapters import kernels


def every_division(bounds):
    for count in range(bounds - 1):
        for inner in combinations(range(1, bounds - 1), count):
            yield list(pairwise([0, *inner, bounds - 1]))


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_and_the_best_division_agree_with_trying_every_division(seed):
    scores = np.random.default_rng(seed).normal(size=(7, 7))
    weights = {tuple(each): np.exp(sum(scores[pair] for pair in each)) for each in every_division(7)}
    expected = np.zeros((7, 7))
    for division, weight in weights.items():
        expected[tuple(zip(*division, strict=True))] += weight / sum(weights.values())

    probabilities, log_total = kernels.chapter_probabilities(scores)

    assert probabilities == pytest.approx(expected, abs=1e-7)
    assert log_total == pytest.approx(np.log(sum(weights.values())))
    assert np.flatnonzero(kernels.best_division(scores)).tolist() == [a for a, _ in max(weights, key=weights.get)]


def test_cohesion_is_the_dirichlet_multinomial_over_its_prior():
    rng = np.random.default_rng(0)
    terms, bounds, prior = rng.integers(0, 6, 400), np.array([0, 5, 5, 22, 400]), rng.uniform(0.1, 3, 6)

    gains = kernels.cohesion(terms, bounds, prior)

    for first, beyond in combinations(range(5), 2):
        counts = np.bincount(terms[bounds[first] : bounds[beyond]], minlength=6)
        likelihood = (gammaln(prior + counts) - gammaln(prior)).sum() - gammaln((prior + counts).sum())
        expected = likelihood + gammaln(prior.sum()) - counts @ np.log(prior / prior.sum())
        assert gains[first, beyond] == pytest.approx(expected, abs=1e-9)


def test_sliding_cosines_equal_those_of_each_pair_of_windows():
    rng = np.random.default_rng(0)
    said, terms, rarity = np.sort(rng.choice(300, 120, replace=False)), rng.integers(0, 15, 120), rng.uniform(1, 3, 15)
    places = np.array([10, 11, 40, 200, 290])

    def window(first):
        vector = rarity * np.sqrt(np.bincount(terms[(said >= first) & (said < first + 30)], minlength=15))
        return vector / np.linalg.norm(vector)

    expected = [window(place - 30) @ window(place) for place in places]
    assert kernels.window_cosines(said, terms, rarity, places, 30) == pytest.approx(expected, abs=1e-6)
