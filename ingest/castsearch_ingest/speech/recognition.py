"""The two jobs that turn a recording into words: plan its spans, and recognise one span."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from castsearch_ingest.speech import guards
from castsearch_ingest.speech.decoding import read_span, stated_length
from castsearch_ingest.speech.names import with_names
from castsearch_ingest.speech.pauses import FRAME_MS, PAUSE_FRAMES, SEARCHED_FRAMES, as_frames, levels, quietest
from castsearch_ingest.speech.sound import WINDOW_FRAMES, Sound, listen
from castsearch_ingest.speech.timing import place_words
from castsearch_ingest.speech.whisper import Encoded, Reading, Whisper, load
from castsearch_ingest.speech.words import Heard, Word

SPAN_WINDOWS = 6  # They are decoded in one batch, which reads the model's weights once for all of them.
SHORTEST_RETRIED_FRAMES = 3500 // FRAME_MS


def plan_spans(path: Path) -> list[tuple[int, int]]:
    """(start, end) in ms of spans that cover a copy of a recording and meet in pauses.

    A window costs the same however little it holds, so each span is as long as a whole number of them can be.
    """
    length = stated_length(path)
    windows = math.ceil(length / ((WINDOW_FRAMES - SEARCHED_FRAMES) * FRAME_MS))
    spans = 1 if windows < 4 else 2 * math.ceil(windows / (2 * SPAN_WINDOWS))  # Even, so that no core waits for one.
    cuts = [_pause_near(path, length * (windows * span // spans) // windows) for span in range(1, spans)]
    return list(pairwise([0, *cuts, length])) if length else []


def recognise_span(
    path: Path, start: int, end: int, model: str, language: str | None, names: Sequence[str] = ()
) -> Heard:
    """The words said from `start` to `end` (ms), timed from the start of the recording. `names` may be among them."""
    sound = listen(read_span(path, start, end))
    speech = sound.speech_windows()
    windows = speech + sound.doubtful_windows()
    if not windows:
        return Heard([], None)
    whisper = load(model)
    encoded = _encode(whisper, sound, windows)
    language = whisper.choose_language(language, encoded[: len(speech)] or encoded)
    words = []
    for window, reading in zip(windows, _read(whisper, encoded, language, names), strict=True):
        words += _best_words(whisper, sound, window, reading, language, names)
    words.sort(key=lambda word: word.start)
    timed = [replace(word, start=start + word.start, end=start + word.end) for word in words]
    return Heard(timed, language if timed else None)


def _pause_near(path: Path, time: int) -> int:
    first = (time // FRAME_MS - SEARCHED_FRAMES // 2 - PAUSE_FRAMES) * FRAME_MS
    samples = read_span(path, first, first + (SEARCHED_FRAMES + 2 * PAUSE_FRAMES) * FRAME_MS)
    if not len(samples):
        return time
    return first + quietest(levels(as_frames(samples)), PAUSE_FRAMES + 1, SEARCHED_FRAMES + PAUSE_FRAMES - 1) * FRAME_MS


def _encode(whisper: Whisper, sound: Sound, windows: Sequence[np.ndarray]) -> list[Encoded]:
    return [whisper.encode(sound.frames[window].ravel()) for window in windows]


def _read(whisper: Whisper, encoded: Sequence[Encoded], language: str, names: Sequence[str]) -> list[Reading]:
    readings = whisper.read(encoded, language)
    return [with_names(whisper, *read, language, names) for read in zip(encoded, readings, strict=True)]


def _best_words(
    whisper: Whisper, sound: Sound, window: np.ndarray, reading: Reading, language: str, names: Sequence[str]
) -> list[Word]:
    """A window that went astray is heard again in halves, for as long as that helps."""
    words, voiced = _believed_words(sound, window, reading), sound.voiced[window]
    if len(window) < SHORTEST_RETRIED_FRAMES or not (words or voiced.any()) or not guards.went_astray(reading, voiced):
        return words
    halves = sound.halves(window)
    again = list(zip(halves, _read(whisper, _encode(whisper, sound, halves), language, names), strict=True))
    found = sum(len(_believed_words(sound, *half)) for half in again)
    if found <= len(words) and not guards.has_loop(reading):
        return words
    return [word for half in again for word in _best_words(whisper, sound, *half, language, names)]


def _believed_words(sound: Sound, window: np.ndarray, reading: Reading) -> list[Word]:
    is_speech = guards.is_speech(reading, sound.voiced[window])
    return place_words(guards.without_loops(reading), sound, window) if is_speech else []
