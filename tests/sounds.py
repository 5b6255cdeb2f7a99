"""Sound for the tests: stretches of the demo's bulletins, and made-up signals."""

import io
import os
from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest

import castsearch
from castsearch_ingest.errors import Unavailable
from castsearch_ingest.speech.decoding import read_span, read_whole
from castsearch_ingest.speech.models import model_folder

RATE = 24_000
TINY = "openai/whisper-tiny"
MORNING, MIDDAY, EVENING = sorted((Path(castsearch.__file__).parent / "demo_audio").glob("*.mp3"))


def tiny_model():
    try:
        model_folder(TINY)
    except Unavailable as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return TINY


@cache
def about_the_seal():
    """Ten seconds: "And finally, a seal that swam into the public library ... and left the books alone."."""
    return read_span(EVENING, 25_800, 36_500, RATE)


@cache
def about_the_doctors():
    """Eleven seconds: "Doctors have postponed all routine operations ... at the railway station."."""
    return read_span(MIDDAY, 13_700, 24_800, RATE)


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def sweep(seconds, rate=RATE):
    """A rising tone. No stretch of it is like another, so a cut that is off by one sample shows."""
    time = np.arange(int(seconds * rate)) / rate
    return (0.4 * np.sin(2 * np.pi * (200 * time + 1500 * time**2 / seconds))).astype(np.float32)


def tune(seconds):
    """Plucked notes, over which Whisper left to itself says "Thank you"."""
    notes = 220 * 2 ** (np.random.default_rng(0).integers(0, 13, seconds * 4) / 12)
    phase = 2 * np.pi * np.repeat(notes, RATE // 4).cumsum() / RATE
    fading = np.exp(-6 * (np.arange(len(phase)) / RATE % 0.25))
    return (0.1 * fading * sum(np.sin(k * phase) / k for k in (1, 2, 3, 4))).astype(np.float32)


def encoded(samples, container="wav", codec="pcm_s16le", *, rate=RATE, layout="mono", video=0, options=None):
    file = io.BytesIO()
    with av.open(file, "w", format=container, options=options) as output:
        sound = output.add_stream(codec, rate, layout=layout)
        if video:
            picture = output.add_stream("mpeg4", 1, width=32, height=32)
            for _ in range(video):  # Seconds.
                output.mux(picture.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))))
            output.mux(picture.encode())
        frame = av.AudioFrame.from_ndarray(samples[np.newaxis], format="flt", layout="mono")
        frame.sample_rate, frame.pts = RATE, 0
        output.mux(sound.encode(frame) + sound.encode())
    return file.getvalue()


def with_channels(*channels, codec="pcm_s16le"):
    file, layout = io.BytesIO(), f"{len(channels)}c"
    with av.open(file, "w", format="matroska") as output:
        sound = output.add_stream(codec, RATE, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.stack(channels, 1).reshape(1, -1), format="flt", layout=layout)
        frame.sample_rate, frame.pts = RATE, 0
        output.mux(sound.encode(frame) + sound.encode())
    return file.getvalue()


def with_tracks(*tracks, starts=None, languages=None, marks=None):
    """A Matroska file. The options are by a track's number, and `starts` are in seconds."""
    file = io.BytesIO()
    with av.open(file, "w", format="matroska") as output:
        streams = [output.add_stream("flac", RATE, layout="mono") for _ in tracks]
        for number, stream in enumerate(streams):
            stream.metadata["language"] = (languages or {}).get(number, "und")
            stream.disposition = (marks or {}).get(number, 0)
        for number, (stream, samples) in enumerate(zip(streams, tracks, strict=True)):
            frame = av.AudioFrame.from_ndarray(samples[np.newaxis], format="flt", layout="mono")
            frame.sample_rate, frame.pts = RATE, (starts or {}).get(number, 0) * RATE
            output.mux(stream.encode(frame) + stream.encode())
    return file.getvalue()


def write(path, *pieces):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(np.concatenate(pieces)))
    return path


def decoded(data, folder):
    (folder / "decoded").write_bytes(data)
    return np.concatenate(list(read_whole(folder / "decoded", RATE)))


def likeness(one, other):
    length = min(len(one), len(other))
    return np.corrcoef(one[:length], other[:length])[0, 1]
