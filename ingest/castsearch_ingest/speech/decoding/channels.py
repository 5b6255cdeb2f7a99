"""Mix a track's channels into one, so that none is dropped and none cancels another."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any

import av
import numpy as np
from av.audio.plane import AudioPlane

FRAMES_A_PIECE = 64
BLOCK_SECONDS = 0.1  # Polarity is judged this often, since an edit or an inserted ad may change it.
OPPOSED = 0.5  # Two channels are opposed when their sum has less than this share of their energy.


def to_mono(frames: Iterable[av.AudioFrame], rate: int) -> Iterator[np.ndarray]:
    """Yield decoded frames as mono float32 pieces at `rate`."""
    # Inserted ads may have another sample rate or channel count, and a resampler takes only one.
    for _, run in groupby(frames, lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("flt", "mono", rate)
        for mixed in chain(_mixed(_joined(run)), [None]):
            for frame in resampler.resample(mixed):
                yield np.nan_to_num(frame.to_ndarray()[0], copy=False, posinf=0, neginf=0)


def downmix(channels: Sequence[np.ndarray], rate: int) -> np.ndarray:
    """Mix channels. FFmpeg's own mix drops what it takes for a bass channel, and overloads on stereo."""
    mix, block = channels[0].copy(), max(round(BLOCK_SECONDS * rate), 1)
    with np.errstate(all="ignore"):  # A damaged file of floats may hold anything.
        for channel in channels[1:]:
            if (opposed := _opposed(mix, channel, block)).any():
                middles = (np.arange(len(opposed)) + 0.5) * block
                mix += channel * np.interp(np.arange(len(mix)), middles, np.where(opposed, -1, 1))  # A step clicks.
            else:
                mix += channel
        mix *= (2 * len(channels)) ** -0.5  # The mean of two. Of many, usually few sound at once.
    return mix


def _opposed(one: np.ndarray, other: np.ndarray, block: int) -> np.ndarray:
    """Say for each whole block whether the two would cancel. What is left over goes with the last."""
    count = max(len(one) // block, 1)
    one, other = (each[: count * block].reshape(count, -1) for each in (one, other))
    energy = np.vecdot(one, one) + np.vecdot(other, other)
    return energy + 2 * np.vecdot(one, other) < OPPOSED * energy


def _mixed(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    to_floats = av.AudioResampler("fltp")
    for frame in frames:
        if frame.layout.nb_channels == 1:
            yield frame
            continue
        for floats in to_floats.resample(frame):
            # Older versions of PyAV list too many planes where there are eight or more.
            planes: list[Any] = [AudioPlane(floats, number) for number in range(frame.layout.nb_channels)]
            mix = downmix([np.frombuffer(plane, np.float32, floats.samples) for plane in planes], frame.sample_rate)
            mono = av.AudioFrame.from_ndarray(mix[np.newaxis], format="flt", layout="mono")
            mono.sample_rate = frame.sample_rate
            yield mono


def _joined(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Codec frames last about 20 ms, and handling each alone costs more than decoding it."""
    queue = av.AudioFifo()
    for count, frame in enumerate(frames, 1):
        frame.pts = None
        queue.write(frame)
        if count % FRAMES_A_PIECE == 0 and (joined := queue.read()):
            yield joined
    if joined := queue.read():
        yield joined
