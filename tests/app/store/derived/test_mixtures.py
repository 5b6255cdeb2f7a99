import numpy as np

from castsearch.store.derived.mixtures import decode, encode


def test_several_episodes_decode_to_their_segments_in_order():
    episodes = [np.array([[0, 2.5, 0], [0, 0, 0], [1, 0, -0.25]]), np.zeros((2, 3)), np.array([[0, 0, 180.0]])]

    assert decode(*map(encode, episodes)).dense(3).tolist() == np.concatenate(episodes).tolist()


def test_no_episodes_decode_to_no_segments():
    assert decode().dense(3).shape == (0, 3)
