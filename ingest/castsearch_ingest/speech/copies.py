"""The compact copy that is transcribed and played, and clips of it.

It is MP3, which every browser plays, at a constant bitrate, which every browser seeks in exactly.
"""

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

import av
import numpy as np

from castsearch_ingest.errors import BadInput
from castsearch_ingest.files import move
from castsearch_ingest.speech.decoding import read_whole, stream_span
from castsearch_ingest.speech.decoding.tracks import Tracks

RATE = 24_000
BITS_A_SECOND = 48_000  # At this rate every frame has 144 bytes, so a time is a byte offset.
LAME_EFFORT = "7"  # 0 is the slowest. At a fixed bitrate, more effort changes little that speech needs.
LONGEST_HOURS = 24


def make_copy(source: Path, target: Path, tracks: Tracks | None = None) -> int:
    """Writes `target` whole or not at all, and returns its length in ms."""
    partial = target.with_name(f"{target.name}.{uuid4().hex}.part")
    try:
        with partial.open("wb") as file:
            samples = write_mp3(read_whole(source, RATE, tracks), file)
            file.flush()
            os.fsync(file.fileno())
        move(partial, target)
    finally:
        partial.unlink(missing_ok=True)
    return samples * 1000 // RATE


def cut_clip(path: Path, start: int, end: int) -> bytes:
    """An MP3 of exactly the samples from `start` to `end` (ms)."""
    clip = io.BytesIO()
    if not write_mp3(stream_span(path, start, end, RATE), clip):
        raise BadInput("the recording ends before that time")
    return clip.getvalue()


def write_mp3(pieces: Iterable[np.ndarray], file: BinaryIO) -> int:
    """Encodes mono float32 pieces at RATE, and returns the number of samples."""
    written = 0
    with av.open(file, "w", format="mp3") as container:
        stream = container.add_stream("libmp3lame", RATE, {"compression_level": LAME_EFFORT}, layout="mono")
        stream.bit_rate = BITS_A_SECOND
        for piece in pieces:
            frame = av.AudioFrame.from_ndarray(piece[np.newaxis].clip(-1, 1), format="fltp", layout="mono")
            frame.sample_rate, frame.pts = RATE, written
            container.mux(stream.encode(frame))
            written += len(piece)
            if written > LONGEST_HOURS * 3600 * RATE:
                raise BadInput(f"the audio is longer than the limit of {LONGEST_HOURS} hours")
        container.mux(stream.encode(None))
    return written
