"""Telling what was said from what Whisper made up.

Two witnesses are heard, the voice detector and Whisper's own confidence, and either one is enough to keep a word.
In each function `voiced` says, for each frame of the window, whether the detector heard a voice.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from castsearch_ingest.speech.pauses import FRAME_MS
from castsearch_ingest.speech.whisper import Guess, Reading
from castsearch_ingest.speech.words import ends_sentence, spelling

SURE = 0.45
UNSURE = 0.25
SOME_DOUBT_OF_SPEECH = 0.2
STRONG_DOUBT_OF_SPEECH = 0.6
STOCK_PHRASE_WORDS = 4  # "Thank you for watching."
BRIEF_VOICE_MS = 5000
SHORTEST_WORD_MS = 80  # On average over a phrase. The fastest speakers need twice this.
SKIPPED_MS = 1300
NEARBY_WORDS = 4
LOOP_REPEATS = 3
LOOP_WORDS = 8
LONGEST_LOOP_WORDS = 30


def is_speech(reading: Reading, voiced: np.ndarray) -> bool:
    sureness = _confidence(reading.guesses)
    if not voiced.any():
        return (
            _runs_like_speech(without_loops(reading))
            and sureness >= SURE
            and reading.no_speech < STRONG_DOUBT_OF_SPEECH
        )
    brief = voiced.sum() * FRAME_MS < BRIEF_VOICE_MS
    return sureness >= UNSURE or reading.no_speech < (SOME_DOUBT_OF_SPEECH if brief else STRONG_DOUBT_OF_SPEECH)


def went_astray(reading: Reading, voiced: np.ndarray) -> bool:
    """Whether Whisper looped, or passed over some speech. Either way it does better on a shorter window."""
    starts = [0, *(guess.start // FRAME_MS for guess in reading.guesses), len(voiced)]
    taken = np.array([voiced[start:stop].sum() * FRAME_MS for start, stop in pairwise(starts)])
    unexplained = (taken - [0, *(longest_ms(guess.text) for guess in reading.guesses)]).clip(0)
    # Alignment spreads a skipped sentence over the words around it.
    return np.convolve(unexplained, np.ones(NEARBY_WORDS)).max() > SKIPPED_MS or has_loop(reading)


def longest_ms(word: str) -> int:
    """How long a slow speaker takes over a word. A digit stands for a word or so."""
    return 250 + sum(300 if character.isdigit() else 70 for character in word)


def has_loop(reading: Reading) -> bool:
    return reading.ran_out or any(_loops(reading.guesses))


def without_loops(reading: Reading) -> list[Guess]:
    """People repeat themselves too, so a repetition stays if it ends and there was time to say it."""
    guesses = reading.guesses
    keep = np.ones(len(guesses), bool)
    for start, stop, period in _loops(guesses):
        endless = reading.ran_out and stop > len(guesses) - period
        for first in range(start + period, stop, period):
            repeat = slice(first, min(first + period, stop))
            keep[repeat] = not (endless or _is_squeezed(guesses[repeat]))
    return [guess for guess, kept in zip(guesses, keep, strict=True) if kept]


def without_stock_phrases(guesses: Sequence[Guess]) -> list[Guess]:
    """`guesses` are all the words between two breaks. Drops what Whisper says to a drum beat or a trailing silence."""
    if len(guesses) <= STOCK_PHRASE_WORDS and _confidence(guesses) < UNSURE / 2:
        return []
    believed = (said for said in sentences(guesses) if not (_is_squeezed(said) and _confidence(said) < SURE))
    return [guess for said in believed for guess in said]


def sentences(guesses: Sequence[Guess]) -> list[Sequence[Guess]]:
    ends = [number for number, guess in enumerate(guesses[:-1], 1) if ends_sentence(guess.text)]
    return [guesses[start:stop] for start, stop in pairwise([0, *ends, len(guesses)]) if stop]


def _confidence(guesses: Sequence[Guess]) -> float:
    """A geometric mean, since an invented phrase has one unlikely word and then a predictable rest."""
    return float(np.exp(np.log([max(guess.probability, 1e-4) for guess in guesses]).mean())) if guesses else 0.0


def _runs_like_speech(guesses: Sequence[Guess]) -> bool:
    """Invented words are few, and alignment either stretches them over the music or gives them no time."""
    paced = sum(SHORTEST_WORD_MS <= guess.end - guess.start <= longest_ms(guess.text) for guess in guesses)
    return paced > max(STOCK_PHRASE_WORDS, len(guesses) / 2)


def _is_squeezed(guesses: Sequence[Guess]) -> bool:
    return guesses[-1].end - guesses[0].start < SHORTEST_WORD_MS * len(guesses)


def _loops(guesses: Sequence[Guess]) -> Iterator[tuple[int, int, int]]:
    """The (start, stop, period) of each stretch in which the same words come round and round."""
    words = [spelling(guess.text) for guess in guesses]
    start = 0
    while start < len(words):
        for period in range(1, LONGEST_LOOP_WORDS + 1):
            stop = start + period
            while stop < len(words) and words[stop] == words[stop - period]:
                stop += 1
            if stop - start >= max(LOOP_REPEATS * period, LOOP_WORDS):
                yield start, stop, period
                start = stop
                break
        else:
            start += 1
