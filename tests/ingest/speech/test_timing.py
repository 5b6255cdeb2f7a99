import numpy as np
import pytest

from castsearch_ingest.speech.pauses import FRAME_MS
from castsearch_ingest.speech.sound import Sound
from castsearch_ingest.speech.timing import place_words
from castsearch_ingest.speech.whisper import Guess

MUSIC_DB, SILENCE_DB, VOICE_DB = -22, -70, -15


def starts(words, voiced, background):
    """Seconds at which the words start. Each is (text, the frame of the recording at which alignment ends it)."""
    is_voiced = np.zeros(2000, bool)
    for start, stop in voiced:
        is_voiced[start:stop] = True
    sound = Sound(np.zeros(0), np.where(is_voiced, VOICE_DB, background), is_voiced)
    window = np.concatenate([np.arange(start - 12, stop + 12) for start, stop in voiced])
    edges = [0, *(int(np.searchsorted(window, end)) * FRAME_MS for _, end in words)]
    guesses = [Guess(f" {text}", edges[n], edges[n + 1], 0.9) for n, (text, _) in enumerate(words)]
    placed = place_words(guesses, sound, window)
    assert [word.text for word in placed] == [guess.text for guess in guesses]
    assert all(word.start < word.end for word in placed)
    return [word.start / 1000 for word in placed]


FERRY = [("ferry", 1012), ("leaves", 1024), ("at", 1030), ("nine.", 1040)]  # Said from 32 s.


@pytest.mark.parametrize("blips", [[(100, 106)], [(20, 26), (100, 106)]])
def test_first_words_aligned_with_notes_of_music_join_their_sentence(blips):
    strays = [("The", stop + 12) for _, stop in blips]
    found = starts(strays + FERRY, [*blips, (1000, 1040)], MUSIC_DB)
    assert found == sorted(found)
    assert found[0] == pytest.approx(32, abs=0.6)


def test_a_last_word_aligned_with_later_music_joins_its_sentence():
    found = starts([*FERRY[:3], ("about", 1052), ("nine.", 1506)], [(1000, 1040), (1500, 1506)], MUSIC_DB)
    assert 32.9 < found[-1] < 33.4


def test_a_first_word_aligned_with_the_end_of_the_speech_before_the_music_joins_its_sentence():
    found = starts([("Good", 110), ("night.", 118), ("The", 995), *FERRY], [(100, 120), (1000, 1040)], MUSIC_DB)
    assert found[1] < 4
    assert found[2] == pytest.approx(32, abs=0.6)


def test_a_word_really_said_before_a_long_pause_stays_there():
    assert starts([("The", 118), *FERRY], [(100, 106), (1000, 1040)], SILENCE_DB)[0] == pytest.approx(3.2, abs=0.1)


def test_a_sentence_of_its_own_stays_in_the_music():
    assert starts([("Hello!", 118), *FERRY], [(100, 106), (1000, 1040)], MUSIC_DB)[0] < 4
