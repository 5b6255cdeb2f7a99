"""Open an audio or video file, and decode one of its tracks."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Discard

from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.dates import read_duration
from castsearch_ingest.speech.decoding.channels import to_mono

RUN_UP_MS = 500  # A decoder needs the frames before a seek point to give the right samples.
MOST_DAMAGED_SHARE = 0.1
MISSING_SECONDS_ALLOWED = 1.0
MISSING_SHARE_ALLOWED = 0.02
OPEN_ENDED_WAV_BYTES = 0x7FFF_0000  # A recorder that cannot know the length writes a size above this.
ID3_HEADER_BYTES = 10
MOST_ID3_TAGS = 16

# Playlists are left out, because they make FFmpeg open whatever other files they name.
CONTAINERS = "aac,ac3,aiff,amr,ape,asf,au,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,nistsphere,ogg,w64,wav,wv"


def read_track(path: Path, track: int, rate: int) -> Iterator[np.ndarray]:
    """Yield a track as float32 pieces. Raises BadInput, after the last piece, if it was cut short."""
    with opened(path) as container:
        yield from to_mono(_checked_frames(container, _only(container, track), path), rate)


def read_track_span(path: Path, track: int, start: int, end: int, rate: int) -> Iterator[np.ndarray]:
    """Yield a track's samples from `start` to `end`, in ms from its own beginning. `start` may be negative."""
    with opened(path) as container:
        stream = _only(container, track)
        tick, origin = stream.time_base or 1, stream.start_time or 0
        frames = frames_from(container, stream, start)
        first, length = next(frames, None), (end - start) * rate // 1000
        if first is None:
            return
        position = round(((first.pts or 0) - origin) * tick * rate) - start * rate // 1000
        if position > 0:  # The first frame that could be decoded comes after the start.
            yield np.zeros(min(position, length), np.float32)
        for piece in to_mono(chain([first], frames), rate):
            if len(wanted := piece[max(-position, 0) : max(length - position, 0)]):
                yield wanted
            position += len(piece)
            if position >= length:
                break


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    """Open a file for its sound. FFmpeg's errors, also those of the caller's block, become BadInput."""
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "subfile,file"}
    try:
        # FFmpeg finds only MP3 behind a large ID3 tag, and podcast hosts put one before any format.
        skipped = _id3_bytes(path)
        address = f"subfile,,start,{skipped},end,0,,:file:{path}" if skipped else f"file:{path}"
        with av.open(address, container_options=options, metadata_errors="replace") as container:
            if not container.streams.audio:
                raise BadInput("the file has no audio track")
            yield container
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise BadInput(f"the audio cannot be read: {error.strerror}") from error
    except av.FFmpegError as error:
        raise BadInput(f"the file cannot be decoded as audio: {error.strerror}") from error


def frames_from(container: InputContainer, stream: av.AudioStream, start: int) -> Iterator[av.AudioFrame]:
    """Decode a track from a little before `start` (ms), passing over damaged packets."""
    if start > RUN_UP_MS:
        ticks = int((start - RUN_UP_MS) / 1000 / (stream.time_base or 1))
        container.seek((stream.start_time or 0) + ticks, stream=stream)
    return chain.from_iterable(_decoded(packet) or () for packet in container.demux(stream))


def start_seconds(stream: av.AudioStream) -> float:
    return float((stream.start_time or 0) * (stream.time_base or 0))


def _id3_bytes(path: Path) -> int:
    """Measure the ID3v2 tags at the start of a file (ID3v2.4 structure, sections 3.1 and 3.4)."""
    length = 0
    with path.open("rb") as file:
        for _ in range(MOST_ID3_TAGS):
            file.seek(length)
            header = file.read(ID3_HEADER_BYTES)
            if len(header) < ID3_HEADER_BYTES or not header.startswith(b"ID3") or max(header[6:]) > 127:
                break
            has_footer = header[3] == 4 and bool(header[5] & 0x10)
            size = sum(byte << 7 * place for place, byte in enumerate(reversed(header[6:])))
            length += size + ID3_HEADER_BYTES * (1 + has_footer)
    return length


def _only(container: InputContainer, track: int) -> av.AudioStream:
    """Return a track, and spare FFmpeg the reading of the others."""
    wanted = container.streams.audio[track]
    for stream in container.streams:
        if stream.index != wanted.index:
            stream.discard = Discard.all
    return wanted


def _decoded(packet: av.Packet) -> list[av.AudioFrame] | None:
    """None for a damaged packet. Tags left in mid-stream by ad insertion look like one, and players skip them."""
    try:
        return packet.decode()
    except av.InvalidDataError:
        return None


def _checked_frames(container: InputContainer, stream: av.AudioStream, path: Path) -> Iterator[av.AudioFrame]:
    seconds, packets, damaged = 0.0, 0, 0
    for packet in container.demux(stream):
        frames = _decoded(packet)
        packets += 1
        damaged += frames is None
        for frame in frames or ():
            seconds += frame.samples / frame.sample_rate
            yield frame
    promised = _promised_seconds(container, stream, path)
    if promised - seconds > max(MISSING_SECONDS_ALLOWED, MISSING_SHARE_ALLOWED * promised):
        raise BadInput(f"the audio is truncated: it ends after {seconds:.0f} of {promised:.0f} seconds")
    if not seconds or damaged > max(1, MOST_DAMAGED_SHARE * packets):
        raise BadInput("the file cannot be decoded as audio: it is empty or damaged")


def _promised_seconds(container: InputContainer, stream: av.AudioStream, path: Path) -> float:
    """The length that the file's header states, or 0 if it states none."""
    has_company = bool(container.streams.video) or len(container.streams.audio) > 1
    if has_company and "matroska" in container.format.name:  # Its header has only the longest track's.
        seconds = (read_duration(stream.metadata.get("DURATION", "")) or 0) / 1000 - start_seconds(stream)
    elif stream.duration and stream.time_base:
        seconds = float(stream.duration * stream.time_base)
    else:
        seconds = 0 if has_company else (container.duration or 0) / av.time_base
    size = path.stat().st_size - _id3_bytes(path)
    if container.format.name == "wav":  # FFmpeg reports what is left of a WAV file, not what its header says.
        with path.open("rb") as file:
            file.seek(_id3_bytes(path))
            stated_bytes = int.from_bytes(file.read(8)[4:], "little")
        return seconds * stated_bytes / size if stated_bytes < OPEN_ENDED_WAV_BYTES else 0
    # With no header, FFmpeg guesses the length from the size and the first frames' bitrate.
    guessed = container.format.name in ("mp3", "aac") and size * 8 >= seconds * (stream.bit_rate or 0)
    return 0 if guessed else seconds
