import numpy as np

from castsearch.index.ranges import joined_ranges


def test_joined_ranges_are_each_range_in_turn_even_when_empty_or_overlapping():
    random = np.random.default_rng(0)
    for count in range(20):
        firsts, sizes = random.integers(30, size=count), random.integers(4, size=count)
        expected = [at for first, size in zip(firsts, sizes, strict=True) for at in range(first, first + size)]
        assert np.arange(40)[joined_ranges(firsts, sizes)].tolist() == expected
