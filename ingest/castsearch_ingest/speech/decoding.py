"""Any audio or video file as mono samples, a piece at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.dates import read_duration

SPEECH_RATE = 16_000
RUN_UP_MS = 500  # A decoder needs the frames before a seek point to give the right samples.
FRAMES_A_PIECE = 64
MOST_DAMAGED_SHARE = 0.1
MISSING_SECONDS_ALLOWED = 1.0
MISSING_SHARE_ALLOWED = 0.02
OPEN_ENDED_WAV_BYTES = 0x7FFF_0000  # A recorder that cannot know the length writes a size above this.

# Playlists are left out, because they make FFmpeg open whatever other files they name.
CONTAINERS = "aac,ac3,aiff,amr,ape,asf,au,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,nistsphere,ogg,w64,wav,wv"


def read_whole(path: Path, rate: int) -> Iterator[np.ndarray]:
    """The file as float32 pieces. Raises BadInput, after the last piece, if the file was cut short."""
    with _opened(path) as container:
        yield from _mono(_checked_frames(container, path), rate)


def read_span(path: Path, start: int, end: int, rate: int = SPEECH_RATE) -> np.ndarray:
    """Return the float32 samples from `start` to `end` (ms), or fewer where the file ends first."""
    return np.concatenate([np.empty(0, np.float32), *stream_span(path, start, end, rate)])


def stream_span(path: Path, start: int, end: int, rate: int) -> Iterator[np.ndarray]:
    """Yield the samples of `read_span` a piece at a time."""
    with _opened(path) as container:
        stream = container.streams.audio[0]
        tick = stream.time_base or 1
        origin = stream.start_time or 0
        if start > RUN_UP_MS:
            container.seek(origin + int((start - RUN_UP_MS) / 1000 / tick), stream=stream)
        frames = chain.from_iterable(_decoded(packet) or () for packet in container.demux(stream))
        first, length = next(frames, None), (end - start) * rate // 1000
        if first is None:
            return
        position = round(((first.pts or 0) - origin) * tick * rate) - start * rate // 1000
        if position > 0:  # The first frame that could be decoded comes after the start.
            yield np.zeros(min(position, length), np.float32)
        for piece in _mono(chain([first], frames), rate):
            if len(wanted := piece[max(-position, 0) : max(length - position, 0)]):
                yield wanted
            position += len(piece)
            if position >= length:
                break


def stated_length(path: Path) -> int:
    """The length in ms that the file's header states or its size suggests, or 0. Nothing is decoded."""
    with _opened(path) as container:
        return max(container.duration or 0, 0) * 1000 // av.time_base


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file"}
    try:
        with av.open(f"file:{path}", container_options=options, metadata_errors="replace") as container:
            if not container.streams.audio:
                raise BadInput("the file has no audio track")
            yield container
    except (FileNotFoundError, PermissionError) as error:
        raise BadInput(f"the audio cannot be read: {error.strerror}") from error
    except av.FFmpegError as error:
        raise BadInput(f"the file cannot be decoded as audio: {error.strerror}") from error


def _decoded(packet: av.Packet) -> list[av.AudioFrame] | None:
    """None for a damaged packet. Tags left in mid-stream by ad insertion look like one, and players skip them."""
    try:
        return packet.decode()
    except av.InvalidDataError:
        return None


def _checked_frames(container: InputContainer, path: Path) -> Iterator[av.AudioFrame]:
    stream = container.streams.audio[0]
    seconds, packets, damaged = 0.0, 0, 0
    for packet in container.demux(stream):
        frames = _decoded(packet)
        packets += 1
        damaged += frames is None
        for frame in frames or ():
            seconds += frame.samples / frame.sample_rate
            yield frame
    promised = _promised_seconds(container, path)
    if promised - seconds > max(MISSING_SECONDS_ALLOWED, MISSING_SHARE_ALLOWED * promised):
        raise BadInput(f"the audio is truncated: it ends after {seconds:.0f} of {promised:.0f} seconds")
    if not seconds or damaged > max(1, MOST_DAMAGED_SHARE * packets):
        raise BadInput("the file cannot be decoded as audio: it is empty or damaged")


def _promised_seconds(container: InputContainer, path: Path) -> float:
    """The length that the file's header states, or 0 if it states none."""
    stream = container.streams.audio[0]
    if container.streams.video and "matroska" in container.format.name:  # Its header has only the longest track's.
        seconds = (read_duration(stream.metadata.get("DURATION", "")) or 0) / 1000
    elif stream.duration and stream.time_base:
        seconds = float(stream.duration * stream.time_base)
    else:
        seconds = 0 if container.streams.video else (container.duration or 0) / av.time_base
    size = path.stat().st_size
    if container.format.name == "wav":  # FFmpeg reports what is left of a WAV file, not what its header says.
        with path.open("rb") as file:
            stated_bytes = int.from_bytes(file.read(8)[4:], "little")
        return seconds * stated_bytes / size if stated_bytes < OPEN_ENDED_WAV_BYTES else 0
    # With no header, FFmpeg guesses the length from the size and the first frames' bitrate.
    guessed = container.format.name in ("mp3", "aac") and size * 8 >= seconds * (stream.bit_rate or 0)
    return 0 if guessed else seconds


def _mono(frames: Iterable[av.AudioFrame], rate: int) -> Iterator[np.ndarray]:
    # Inserted ads may have another sample rate or channel count, and a resampler takes only one.
    for _, run in groupby(frames, lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("flt", "mono", rate)
        for joined in chain(_joined(run), [None]):
            for frame in resampler.resample(joined):
                yield np.nan_to_num(frame.to_ndarray()[0], copy=False, posinf=0, neginf=0)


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
