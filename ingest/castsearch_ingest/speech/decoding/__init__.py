"""Any audio or video file as mono samples, a piece at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np

from castsearch_ingest.errors import BadInput
from castsearch_ingest.speech.decoding.files import opened, read_track, read_track_span
from castsearch_ingest.speech.decoding.tracks import Tracks, choose_tracks

SPEECH_RATE = 16_000
LATEST_START_MS = 24 * 3_600_000


def tracks_of(path: Path) -> Tracks:
    """Choose the tracks that make up a file's sound. Where there are several, each is decoded."""
    return choose_tracks(path, lambda track, delay: _delayed(path, track, delay, SPEECH_RATE))


def read_whole(path: Path, rate: int, tracks: Tracks | None = None) -> Iterator[np.ndarray]:
    """The file as float32 pieces. Raises BadInput, after the last piece, if the file was cut short."""
    delays = (tracks or tracks_of(path)).delays
    yield from _summed(_delayed(path, track, delay, rate) for track, delay in delays.items())


def read_span(path: Path, start: int, end: int, rate: int = SPEECH_RATE) -> np.ndarray:
    """Return the float32 samples from `start` to `end` (ms), or fewer where the file ends first."""
    return np.concatenate([np.empty(0, np.float32), *stream_span(path, start, end, rate)])


def stream_span(path: Path, start: int, end: int, rate: int) -> Iterator[np.ndarray]:
    """Yield the samples of `read_span` a piece at a time. Tracks are chosen by this span alone."""

    def read(track: int, delay: int, rate: int = SPEECH_RATE) -> Iterator[np.ndarray]:
        return read_track_span(path, track, start - delay, end - delay, rate)

    yield from _summed(read(track, delay, rate) for track, delay in choose_tracks(path, read).delays.items())


def stated_length(path: Path) -> int:
    """The length in ms that the file's header states or its size suggests, or 0. Nothing is decoded."""
    with opened(path) as container:
        return max(container.duration or 0, 0) * 1000 // av.time_base


def _delayed(path: Path, track: int, delay: int, rate: int) -> Iterator[np.ndarray]:
    if delay > LATEST_START_MS:
        raise BadInput("one of its tracks begins more than a day after another")
    length = delay * rate // 1000
    yield from (np.zeros(min(rate, length - done), np.float32) for done in range(0, length, rate))
    yield from read_track(path, track, rate)


def _summed(tracks: Iterable[Iterator[np.ndarray]]) -> Iterator[np.ndarray]:
    """Add tracks up, holding one piece of each. Each has its own reader, however the file interleaves them."""
    held = dict.fromkeys(tracks, np.zeros(0, np.float32))
    while True:
        topped_up = {track: piece if len(piece) else next(filter(len, track), None) for track, piece in held.items()}
        if not (held := {track: piece for track, piece in topped_up.items() if piece is not None}):
            return
        length = min(map(len, held.values()))
        first, *others = (piece[:length] for piece in held.values())
        yield sum(others, first)
        held = {track: piece[length:] for track, piece in held.items()}
