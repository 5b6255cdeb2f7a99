"""Tell whether FFmpeg's plain mix of a file's first track lacks some of its speech. Version 0.1 made copies so."""

from itertools import chain, islice
from pathlib import Path

import av
import numpy as np

from castsearch_ingest.speech.decoding import SPEECH_RATE, tracks_of
from castsearch_ingest.speech.decoding.channels import FRAMES_A_PIECE, to_mono
from castsearch_ingest.speech.decoding.files import frames_from, opened

PLACES = 12
SHORTEST_STEP_MS = 2000
LOST_SHARE = 0.25  # Of the energy. Where nothing cancels, the plain mix is the louder.
SILENT_POWER = 1e-5


def loses_speech(path: Path) -> bool:
    """A single track is judged by a second or two at each of a few places."""
    if list(tracks_of(path).delays) != [0]:
        return True
    with opened(path) as container:
        stream, length = container.streams.audio[0], max(container.duration or 0, 0) * 1000 // av.time_base
        places = range(0, length, max(length // PLACES, SHORTEST_STEP_MS)) if stream.channels > 1 else ()
        return any(_cancels(list(islice(frames_from(container, stream, place), FRAMES_A_PIECE))) for place in places)


def _cancels(frames: list[av.AudioFrame]) -> bool:
    mixed = (av.AudioResampler("flt", "mono").resample(frame) for frame in frames)
    plain = [frame.to_ndarray()[0] for frame in chain.from_iterable(mixed)]
    if not (ours := list(to_mono(frames, SPEECH_RATE))):
        return False
    return bool(max(np.concatenate(plain).var(), SILENT_POWER) < LOST_SHARE * np.concatenate(ours).var())
