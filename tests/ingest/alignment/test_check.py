import random

import pytest

from castsearch_ingest.alignment.check import PROBE_MS, agree, choose_probes, judge, needs_word_times
from castsearch_ingest.cues import Cue
from castsearch_ingest.segments import cut_into_segments
from tests.ingest.alignment.test_placing import WORD_MS, say, talk

WORDS = talk(random.Random(0), 1500)
AD = " ".join(talk(random.Random(1), 40))


def captions(size=10, shift=0):
    return cut_into_segments(
        [
            Cue(" ".join(WORDS[at : at + size]), shift + WORD_MS * at, shift + WORD_MS * (at + size))
            for at in range(0, len(WORDS), size)
        ]
    )


def text(first=0, beyond=None):
    return " ".join(WORDS[first:beyond])


def check(*parts, unheard=()):
    (words, end), segments = say(*parts), captions()
    probes = choose_probes(segments, end)
    heard = [[word for word in words if start <= word.start < stop] for start, stop in probes]
    return judge(segments, [[] if at in unheard else own for at, own in enumerate(heard)], end)


def test_correct_times_fit_also_before_a_closing_ad_or_with_a_probe_not_understood():
    assert check(text()).fits and check(text(), AD).fits and check(text(), unheard=[2, 5]).fits


@pytest.mark.parametrize(
    "parts",
    [
        (AD, text()),
        (text(0, 700), 5000, text(700)),
        (text(0, 1490), AD, text(1490)),
        (text(0, 500), text(540)),
        (text(0, 200), AD, text(200, 1000), text(1040)),
        (" ".join(reversed(WORDS)),),
    ],
    ids=["ad first", "short break", "ad before the last words", "cut", "same length", "other speech"],
)
def test_times_do_not_fit_a_recording_with_something_inserted_or_cut(parts):
    assert not check(*parts).fits


def test_the_check_says_how_far_the_times_are_off():
    assert check(AD, text()).error == pytest.approx(40 * WORD_MS, abs=WORD_MS)


@pytest.mark.parametrize("minutes", [10, 16, 60, 600])
def test_probes_cover_a_small_part_of_a_recording(minutes):
    assert 0 < PROBE_MS * len(choose_probes(captions(), minutes * 60_000)) <= minutes * 60_000 * 0.06


def test_no_times_and_times_by_turn_need_word_times_but_captions_do_not():
    turns = [Cue(text(at, at + 10), WORD_MS * at, speaker="AB"[at // 10 % 2]) for at in range(0, 100, 10)]
    assert needs_word_times(cut_into_segments([Cue(text())]))
    assert needs_word_times(cut_into_segments(turns))
    assert needs_word_times(captions(size=100))
    assert not needs_word_times(captions())


def test_two_timings_agree_unless_one_is_shifted():
    assert agree(captions(), captions(shift=600)) and not agree(captions(), captions(shift=3000))
