import math
from itertools import pairwise

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from castsearch_ingest.speech import sound
from castsearch_ingest.speech.copies import make_copy
from castsearch_ingest.speech.pauses import FRAME_MS, cut_at_pauses
from castsearch_ingest.speech.recognition import plan_spans, recognise_span
from castsearch_ingest.speech.whisper import load
from tests.sounds import RATE, about_the_doctors, about_the_seal, silence, tiny_model, tune, write


def hear(path, language=None):
    return recognise_span(path, *plan_spans(path)[0], tiny_model(), language)


@pytest.mark.parametrize(("seconds", "spans"), [(0.2, 1), (82.4, 1), (109.9, 2), (330.5, 4)])
def test_spans_cover_a_copy_and_waste_no_window(tmp_path, seconds, spans):
    noise = np.random.default_rng(0).normal(0, 0.1, int(seconds * RATE)).astype(np.float32)
    length = make_copy(write(tmp_path / "a.wav", noise), tmp_path / "a.mp3")
    plan = plan_spans(tmp_path / "a.mp3")
    assert (len(plan), plan[0][0]) == (spans, 0)
    assert length <= plan[-1][1] < length + 200
    assert all(one[1] == other[0] for one, other in pairwise(plan))
    windows = [cut_at_pauses(np.zeros((end - start) // FRAME_MS), sound.WINDOW_FRAMES) for start, end in plan]
    assert sum(map(len, windows)) <= math.ceil(seconds / 27.4)


def test_spans_meet_in_a_pause(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 100 * RATE).astype(np.float32)
    noise[int(50.6 * RATE) : 51 * RATE] = 0
    assert 50_600 < plan_spans(write(tmp_path / "a.wav", noise))[0][1] < 51_000


def test_speech_between_music_and_silence_is_timed_and_nothing_is_invented(tmp_path):
    heard = hear(write(tmp_path / "a.wav", tune(8), about_the_seal(), silence(20), about_the_doctors() / 4, tune(5)))
    starts = {word.text.strip(" ,.").lower(): word.start / 1000 for word in heard.words}
    assert heard.language == "en"
    assert starts["finally"] == pytest.approx(8.6, abs=0.3)
    assert starts["doctors"] == pytest.approx(39.1, abs=0.3)
    assert {"library", "alone", "railway", "station"} <= starts.keys()
    assert all(8000 < word.start < word.end < 18_700 or 38_700 < word.start < word.end < 49_800 for word in heard.words)


def test_silence_and_hiss_give_no_words_and_need_no_model(tmp_path):
    hiss = np.random.default_rng(0).normal(0, 0.02, 5 * RATE).astype(np.float32)
    path = write(tmp_path / "a.wav", silence(5), hiss)
    assert recognise_span(path, 0, 10_000, str(tmp_path / "no model"), None).words == []


def test_speech_that_the_voice_detector_misses_is_still_heard(tmp_path, monkeypatch):
    monkeypatch.setattr(sound, "SURELY_VOICED", 2)
    assert "public library" in "".join(word.text for word in hear(write(tmp_path / "a.wav", about_the_seal())).words)


def test_what_is_heard_does_not_depend_on_the_number_of_threads():
    samples = np.random.default_rng(0).normal(0, 0.1, 480_000).astype(np.float32)
    states = []
    for threads in (1, 2):
        with threadpool_limits(threads, "blas"):
            states.append(load(tiny_model()).encode(samples).states)
    assert np.array_equal(*states)


@pytest.mark.parametrize(("tag", "code"), [("de", "de"), ("pt-BR", "pt"), ("nb", "no")])
def test_a_known_language_is_used_without_listening(tag, code):
    assert load(tiny_model()).choose_language(tag, []) == code
