import numpy as np
import pytest

from castsearch.index.kernels import shortlist, sign_distances


@pytest.mark.parametrize("most", [1, 40, 9_000])
def test_the_shortlist_has_the_nearest_embedded_passages_of_the_chosen_episodes_and_their_ties(most):
    rng = np.random.default_rng(most)
    signs, scales = rng.integers(2**64, size=(6, 5_000), dtype=np.uint64), rng.integers(3, size=5_000).astype("f4")
    distances = np.bitwise_count(signs ^ signs[:, [7]]).sum(axis=0)
    allowed = np.r_[0:2_100, 3_000:5_000]
    allowed = allowed[scales[allowed] > 0]

    found = shortlist(
        sign_distances(signs, signs[:, 7].copy()), scales, np.array([0, 3_000]), np.array([2_100, 2_000]), most
    )

    assert found.tolist() == allowed[distances[allowed] <= np.sort(distances[allowed])[:most][-1]].tolist()
