import numpy as np
from scipy.sparse import csr_array

from castsearch.store.derived.mixtures import decode, encode


def dense(mixtures):
    return csr_array(tuple(mixtures), shape=(len(mixtures.starts) - 1, 3)).toarray()


def test_several_episodes_decode_to_their_segments_in_order():
    episodes = [np.array([[0, 2.5, 0], [0, 0, 0], [1, 0, -0.25]]), np.zeros((2, 3)), np.array([[0, 0, 180.0]])]

    assert dense(decode(*map(encode, episodes))).tolist() == np.concatenate(episodes).tolist()


def test_no_episodes_decode_to_no_segments():
    assert dense(decode()).shape == (0, 3)
