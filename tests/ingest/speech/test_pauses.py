from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from castsearch_ingest.speech.pauses import cut_at_pauses
from castsearch_ingest.speech.sound import WINDOW_FRAMES


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(1, 10 * WINDOW_FRAMES))
def test_windows_cover_a_span_once(length):
    windows = cut_at_pauses(np.random.default_rng(length).normal(size=length), WINDOW_FRAMES)
    assert (windows[0][0], windows[-1][1]) == (0, length)
    assert all(one[1] == other[0] for one, other in pairwise(windows))
    assert all(0 < stop - start <= WINDOW_FRAMES for start, stop in windows)


def test_a_cut_falls_in_a_pause_and_not_in_a_dip_inside_a_word():
    loudness = np.zeros(1500)
    loudness[750], loudness[800:812] = -90, -40
    assert 800 < cut_at_pauses(loudness, WINDOW_FRAMES)[0][1] < 812
