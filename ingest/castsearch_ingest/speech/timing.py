"""When each word is said. Whisper's alignment is on the window's clock, which skips breaks, and is rough at pauses."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from castsearch_ingest.speech.guards import longest_ms, without_stock_phrases
from castsearch_ingest.speech.pauses import FRAME_MS
from castsearch_ingest.speech.sound import Sound
from castsearch_ingest.speech.whisper import Guess
from castsearch_ingest.speech.words import Word

DRAWL_MS = 250
AUDIBLE_RANGE_DB = 30
EARLIER_FRAMES, LATER_FRAMES = 5, 12  # How far a word beside a pause may reach beyond its alignment.


def place_words(guesses: Sequence[Guess], sound: Sound, window: np.ndarray) -> list[Word]:
    """Words timed from the start of the span."""
    skipped = window - np.arange(len(window))
    places = {id(guess): _locate(guess, sound, window) for guess in guesses}
    kept = [
        guess
        for _, between_breaks in groupby(guesses, lambda guess: skipped[places[id(guess)][0]])
        for guess in without_stock_phrases(list(between_breaks))
    ]
    bounds = [window[list(places[id(guess)])].tolist() for guess in kept]
    words, free_from = [], int(window[0])
    for number, (guess, (first, last)) in enumerate(zip(kept, bounds, strict=True), 1):
        free_until = bounds[number][0] if number < len(bounds) else int(window[-1]) + 1
        floor = sound.loudness[first : last + 1].max() - AUDIBLE_RANGE_DB
        first -= _reach(sound.loudness[max(first - EARLIER_FRAMES, free_from) : first][::-1], floor)
        free_from = last + 1 + _reach(sound.loudness[last + 1 : min(last + 1 + LATER_FRAMES, free_until)], floor)
        words.append(Word(guess.text, first * FRAME_MS, free_from * FRAME_MS, round(float(guess.probability), 2)))
    return words


def _reach(loudness: np.ndarray, floor: float) -> int:
    """How many frames the sound goes on for. It may dip on the way, as it does before the t of "act"."""
    quiet = np.append(loudness < floor, [True] * 3)
    return int(np.argmax(quiet[:-2] & quiet[1:-1] & quiet[2:]))


def _locate(guess: Guess, sound: Sound, window: np.ndarray) -> tuple[int, int]:
    """The word's first and last place in the window. Alignment gives each word the pause or music before it too."""
    first = min(guess.start // FRAME_MS, len(window) - 1)
    stop = min(max(guess.end // FRAME_MS, first + 1), len(window))
    places = np.arange(first, stop)
    if (voiced := sound.voiced[window[places]]).any():
        last_voiced = places[voiced][-1]
        same_side = window[places] - places == window[last_voiced] - last_voiced
        places = places[same_side & (places <= last_voiced + 1)]
    places = places[-(longest_ms(guess.text) + DRAWL_MS) // FRAME_MS :]
    loudness = sound.loudness[window[places]]
    return int(places[np.argmax(loudness >= loudness.max() - AUDIBLE_RANGE_DB)]), int(places[-1])
