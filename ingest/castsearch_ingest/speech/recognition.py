"""The two jobs that turn a recording into words: plan its spans, and recognise one span."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from castsearch_ingest.speech import guards
from castsearch_ingest.speech.decoding import SPEECH_RATE, read_span, read_whole
from castsearch_ingest.speech.names import with_names
from castsearch_ingest.speech.pauses import FRAME_MS, cut_at_pauses, stream_levels
from castsearch_ingest.speech.sound import Sound, listen
from castsearch_ingest.speech.timing import place_words
from castsearch_ingest.speech.whisper import Encoded, Reading, Whisper, load
from castsearch_ingest.speech.words import Word

BATCH_WINDOWS = 3  # Each takes about 70 MB with whisper-base, and a larger batch is hardly faster.
BASE_WIDTH = 512  # Wider models get smaller batches, since a window's memory grows with about the square of this.
SPAN_FRAMES = 84_000 // FRAME_MS  # Its speech fits in BATCH_WINDOWS.
SHORTEST_RETRIED_FRAMES = 3500 // FRAME_MS


@dataclass(frozen=True, slots=True)
class Heard:
    words: list[Word]
    language: str | None  # None when nobody speaks.


def plan_spans(path: Path) -> list[tuple[int, int]]:
    """(start, end) in ms of spans that cover the recording and meet in pauses."""
    loudness = stream_levels(read_whole(path, SPEECH_RATE))
    return [(start * FRAME_MS, stop * FRAME_MS) for start, stop in cut_at_pauses(loudness, SPAN_FRAMES)]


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


def _encode(whisper: Whisper, sound: Sound, windows: Sequence[np.ndarray]) -> list[Encoded]:
    return [whisper.encode(sound.frames[window].ravel()) for window in windows]


def _read(whisper: Whisper, encoded: Sequence[Encoded], language: str, names: Sequence[str]) -> list[Reading]:
    width = max(encoded[0].states.shape[1], BASE_WIDTH)
    size = max(BATCH_WINDOWS * BASE_WIDTH**2 // width**2, 1)
    batches = (encoded[first : first + size] for first in range(0, len(encoded), size))
    readings = [reading for batch in batches for reading in whisper.read(batch, language)]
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
