"""When each word is said. Whisper's alignment is on the window's clock, which skips breaks, and is rough at pauses."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from castsearch_ingest.speech.guards import longest_ms, sentences, without_stock_phrases
from castsearch_ingest.speech.pauses import FRAME_MS
from castsearch_ingest.speech.sound import Sound
from castsearch_ingest.speech.whisper import Guess
from castsearch_ingest.speech.words import Word

DRAWL_MS = 250
AUDIBLE_RANGE_DB = 30
EARLIER_FRAMES, LATER_FRAMES = 5, 12  # How far a word beside a pause may reach beyond its alignment.
MOST_STRAY_WORDS = 3
FEWEST_VOICED_FRAMES = 3
AROUND_FRAMES = 1200 // FRAME_MS
STANDS_OUT_DB = 15  # A voice is louder than what is around it by more than this, and a note of music by less.

Place = tuple[int, int]  # A word's first and last frame, counted in the window.


def place_words(guesses: Sequence[Guess], sound: Sound, window: np.ndarray) -> list[Word]:
    """Words timed from the start of the span."""
    skipped = window - np.arange(len(window))
    openers = {id(sentence[0]) for sentence in sentences(guesses) if len(sentence) > 1}
    places = {id(guess): _locate(guess, sound, window, id(guess) in openers) for guess in guesses}
    kept = [
        guess
        for _, between_breaks in groupby(guesses, lambda guess: skipped[places[id(guess)][0]])
        for guess in without_stock_phrases(list(between_breaks))
    ]
    bounds = [
        window[list(place)].tolist()
        for sentence in sentences(kept)
        for place in _gathered([places[id(guess)] for guess in sentence], sound, window)
    ]
    words, free_from = [], int(window[0])
    for number, (guess, (first, last)) in enumerate(zip(kept, bounds, strict=True), 1):
        free_until = bounds[number][0] if number < len(bounds) else int(window[-1]) + 1
        floor = sound.loudness[first : last + 1].max() - AUDIBLE_RANGE_DB
        first -= _reach(sound.loudness[max(first - EARLIER_FRAMES, free_from) : first][::-1], floor)
        free_from = last + 1 + _reach(sound.loudness[last + 1 : min(last + 1 + LATER_FRAMES, free_until)], floor)
        words.append(Word(guess.text, first * FRAME_MS, free_from * FRAME_MS, round(float(guess.probability), 2)))
    return words


def _gathered(places: list[Place], sound: Sound, window: np.ndarray) -> list[Place]:
    """Bring a sentence's first or last words back to it, from across a break where nobody speaks.

    The voice detector fires on a note of music now and then, and alignment is apt to put a word there.
    """
    sides = [list(side) for _, side in groupby(places, lambda place: window[place[0]] - place[0])]
    spoken = [n for n, side in enumerate(sides) if len(side) > MOST_STRAY_WORDS or _is_a_voice(side, sound, window)]
    if not spoken:
        return places
    early, late = (sum(map(len, strays)) for strays in (sides[: spoken[0]], sides[spoken[-1] + 1 :]))
    places = places[early : len(places) - late]
    places[:1] = _shared(places[0], early + 1)
    places[-1:] = _shared(places[-1], late + 1)
    return places


def _is_a_voice(places: list[Place], sound: Sound, window: np.ndarray) -> bool:
    first, last = window[places[0][0]], window[places[-1][1]]
    voice = sound.loudness[first : last + 1][sound.voiced[first : last + 1]]
    around = slice(max(first - AROUND_FRAMES, 0), last + AROUND_FRAMES)
    background = sound.loudness[around][~sound.voiced[around]]
    if len(voice) < FEWEST_VOICED_FRAMES:
        return False
    return not len(background) or bool(voice.max() - np.median(background) > STANDS_OUT_DB)


def _shared(place: Place, words: int) -> list[Place]:
    """Divide a word's time among several words."""
    edges = np.linspace(place[0], place[1] + 1, words + 1).astype(int).tolist()
    return [(first, max(first, stop - 1)) for first, stop in pairwise(edges)]


def _reach(loudness: np.ndarray, floor: float) -> int:
    """How many frames the sound goes on for. It may dip on the way, as it does before the t of "act"."""
    quiet = np.append(loudness < floor, [True] * 3)
    return int(np.argmax(quiet[:-2] & quiet[1:-1] & quiet[2:]))


def _locate(guess: Guess, sound: Sound, window: np.ndarray, opens_sentence: bool) -> Place:
    """The word's first and last place in the window. Alignment gives each word the pause or music before it too."""
    first = min(guess.start // FRAME_MS, len(window) - 1)
    stop = min(max(guess.end // FRAME_MS, first + 1), len(window))
    places = np.arange(first, stop)
    sides, voiced = window[places] - places, sound.voiced[window[places]]
    side = sides[voiced][-1] if voiced.any() and not opens_sentence else sides[-1]
    places, voiced = places[sides == side], voiced[sides == side]
    if voiced.any():
        places = places[places <= places[voiced][-1] + 1]
    places = places[-(longest_ms(guess.text) + DRAWL_MS) // FRAME_MS :]
    loudness = sound.loudness[window[places]]
    return int(places[np.argmax(loudness >= loudness.max() - AUDIBLE_RANGE_DB)]), int(places[-1])
