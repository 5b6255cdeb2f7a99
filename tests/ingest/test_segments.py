from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castsearch_ingest.cues import Cue
from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.time_map import carry_over, margin_at, time_at, unpack, widest_margin


def lengths(segments):
    return [len(segment.text.split()) for segment in segments]


def time_of(segment, word):
    return time_at(segment.text, segment.time_map, segment.text.index(word))


def test_a_segment_is_one_speakers_turn():
    cues = [Cue("Tides turn", 0, 900, "Ada"), Cue("twice a day.", 900, 2000, "Ada"), Cue("Why?", 2500, 3000, "Bo")]
    assert [(s.text, s.speaker, s.start, s.end, s.continues) for s in cut_into_segments(cues)] == [
        ("Tides turn twice a day.", "Ada", 0, 2000, False),
        ("Why?", "Bo", 2500, 3000, False),
    ]


def test_times_within_a_long_turn_are_estimates_and_so_are_our_cuts_in_it():
    talk = "We met by the river at noon today. "
    cues = [Cue(talk, 0, None, "Ada"), Cue(talk * 10, 4000, None, "Bo"), Cue(talk * 30, 34_000, 134_000, "Ada")]
    short, long, *pieces = cut_into_segments(cues)
    assert (widest_margin(short), long.margin, margin_at(long, 0), margin_at(long, 50)) == (0, 0, 0, 6000)
    assert [piece.margin for piece in pieces] == [20_000, 20_000]


def test_turns_that_share_one_distant_timestamp_are_estimates_but_a_pause_is_not():
    talk = "We met by the river at noon today."
    cues = [Cue(talk, 0, None, "Ada"), Cue(talk, None, None, "Bo"), Cue(talk, 60_000, 63_000, "Ada")]
    segments = cut_into_segments([*cues, Cue("Yes.", 85_000, 86_000, "Ada")])
    assert [(each.margin, widest_margin(each)) for each in segments] == [(12_000, 12_000), (12_000, 12_000), (0, 0)]


def test_a_long_turn_is_cut_evenly_at_sentence_ends_but_not_after_a_title():
    segments = cut_into_segments([Cue("We met Dr. Okoro by the river at noon today. " * 21)])
    assert sorted(lengths(segments)) == [100, 110]
    assert all(segment.text.endswith("today.") for segment in segments)
    assert [segment.continues for segment in segments] == [True, False]


def test_the_end_of_a_paragraph_beats_a_nearer_sentence_end():
    sentence = "The ferry leaves at dawn. "
    assert lengths(cut_into_segments([Cue(sentence * 22), Cue(sentence * 28)])) == [110, 140]


def test_unpunctuated_speech_is_cut_at_a_pause():
    cues = [Cue("word", at * 300 + 900 * (at >= 100), at * 300 + 300 + 900 * (at >= 100)) for at in range(240)]
    first, second = cut_into_segments(cues)
    assert (lengths([first]), first.end, second.start) == ([100], 30_000, 30_900)


def test_no_segment_spans_a_long_silence():
    segments = cut_into_segments([Cue("Before the music", 0, 2000), Cue("and after it", 200_000, 202_000)])
    assert [(s.start, s.end, s.continues) for s in segments] == [(0, 2000, True), (200_000, 202_000, False)]


@pytest.mark.parametrize("sentence", ["今天我们讨论海洋的潮汐。", "今日は海の話をします。", "没有标点的一段话"])
def test_text_without_spaces_is_joined_and_cut_without_gaining_any(sentence):
    segments = cut_into_segments([Cue(sentence)] * 150)
    assert "".join(segment.text for segment in segments) == sentence * 150
    assert all(100 < len(segment.text) <= 400 and segment.text.startswith(sentence) for segment in segments)


def test_turns_without_times_share_the_time_between_known_ones():
    cues = [Cue("aaaa", 1000, None, "Ada"), Cue("bbbb", None, None, "Bo"), Cue("cccc", 5000, 6000, "Ada")]
    assert [(s.start, s.end) for s in cut_into_segments(cues)] == [(1000, 3000), (3000, 5000), (5000, 6000)]


def test_word_times_are_exact():
    (segment,) = cut_into_segments([Cue('one "two" three', 100, 9000, word_starts=(100, 700, 8000))])
    assert [time_of(segment, word) for word in ("one", "two", "three")] == [100, 700, 8000]


def test_a_time_inside_a_cue_is_interpolated_and_ignores_the_pause_after_it():
    (segment,) = cut_into_segments([Cue("aaaa bbbbb", 0, 1000), Cue("cccc dddd", 9000, 9900)])
    assert [time_of(segment, word) for word in ("b", "c", "d")] == [500, 9000, 9500]


def test_untimed_text_has_no_times():
    (segment,) = cut_into_segments([Cue("just words")])
    assert (segment.start, segment.end, time_of(segment, "words")) == (None, None, None)


def test_a_corrected_text_keeps_the_times_of_its_words():
    (segment,) = cut_into_segments(
        [Cue("ask cube or netties about it", 0, 6000, word_starts=(0, 10, 20, 30, 40, 5000))]
    )
    text = "ask Kubernetes about it"
    time_map = carry_over(segment.time_map, segment.text, text)
    assert [time_at(text, time_map, text.index(word)) for word in text.split()] == [0, 10, 40, 5000]


words = st.sampled_from(["a ", "tide ", "moon. ", "so, ", "海", "。", "\n", "x" * 90, "\xa0"])
texts = st.builds(lambda some, times: "".join(some) * times, st.lists(words, max_size=8), st.integers(1, 120))
times = st.none() | st.integers(0, 200_000)
any_cues = st.lists(st.builds(Cue, texts, times, times, st.sampled_from([None, "Ada", "Bo"])), max_size=8)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(any_cues)
def test_whatever_the_cues_nothing_is_lost_and_times_are_in_order(cues):
    segments = cut_into_segments(cues)
    for speaker in (None, "Ada", "Bo"):
        said, kept = (
            "".join("".join(p.text.split()) for p in parts if p.speaker == speaker) for parts in (cues, segments)
        )
        assert sorted(said) == sorted(kept)
    assert all(1 <= length <= 200 for length in lengths(segments))
    assert len({segment.start is None for segment in segments}) <= 1
    timed = [segment for segment in segments if segment.start is not None]
    assert all(before.start <= after.start for before, after in pairwise(timed))
    for segment in timed:
        anchors = unpack(segment.time_map)
        assert (anchors[0], anchors[-1]) == ((0, segment.start), (len(segment.text), segment.end))
        assert all(a[0] < b[0] and a[1] <= b[1] for a, b in pairwise(anchors))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["a ", "tide. ", "so, it is "]), st.integers(1, 300)), min_size=1, max_size=6)
)
def test_a_turn_keeps_its_words_in_order_and_leaves_no_scrap(parts):
    cues = [Cue(words * count) for words, count in parts]
    segments = cut_into_segments(cues)
    assert " ".join(s.text for s in segments).split() == " ".join(cue.text for cue in cues).split()
    assert len(segments) == 1 or min(lengths(segments)) >= 20
