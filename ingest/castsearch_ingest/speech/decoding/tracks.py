"""Choose which of a file's audio tracks make up its sound.

The default track is always heard. Another joins it if someone speaks there while the tracks so far are quiet, as with
a microphone on each track. That leaves out a silent track, the same sound again, and a dub.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import av
import numpy as np
from av.stream import Disposition

from castsearch_ingest.details.languages import language_tag
from castsearch_ingest.errors import BadInput
from castsearch_ingest.speech.decoding.files import opened, start_seconds
from castsearch_ingest.speech.pauses import FRAME_MS, FRAME_SAMPLES, as_frames, levels

MOST_TRACKS = 64
BLOCK_SAMPLES = 30_000 // FRAME_MS * FRAME_SAMPLES
ALTERNATIVES = Disposition.dub | Disposition.comment | Disposition.visual_impaired | Disposition.hearing_impaired
AUDIBLE_DB = -60
BLEED_DB = 10  # A voice this far below a track's own has come from across the room.
NEARBY_FRAMES = 1000 // FRAME_MS  # A dub pauses at slightly other times.
LEAST_SHARE_ALONE = 0.25
LEAST_SHARE_DUBBED = 0.5  # A main track with less speech than this, beside its alternative, is not the original.
LONG_ALONE_FRAMES = 10_000 // FRAME_MS  # So much in twice the time is enough, whatever the rest of the track holds.
SAME_SOUND = 0.8  # The correlation of two tracks' loudness.

ReadTrack = Callable[[int, int], Iterable[np.ndarray]]  # From a track and its delay in ms, to samples at 16 kHz.


@dataclass(frozen=True, slots=True)
class Tracks:
    """Tracks are numbered from 0, among the file's audio tracks."""

    delays: dict[int, int]  # For each chosen track, how many ms after the earliest it begins.
    left_out: dict[int, str] = field(default_factory=dict)  # Why, for each that has a sound of its own.


@dataclass(frozen=True, slots=True)
class _Activity:
    loudness: np.ndarray  # Of each frame, in dB.
    voice: np.ndarray  # The same against the track's loud speech, and minus infinity where nobody speaks.

    @property
    def speaking(self) -> np.ndarray:
        return self.voice > -BLEED_DB


def choose_tracks(path: Path, read: ReadTrack) -> Tracks:
    """Choose by listening to what `read` gives. A file with one track is not decoded."""
    with opened(path) as container:
        streams = container.streams.audio
        if len(streams) > MOST_TRACKS:
            raise BadInput(f"it has {len(streams)} audio tracks, and the limit is {MOST_TRACKS}")
        decodable = [number for number, stream in enumerate(streams) if stream.codec_context]
        if not decodable:
            raise BadInput("the file cannot be decoded as audio: its codec is unknown")
        left_out = {number: "its codec is unknown" for number in range(len(streams)) if number not in decodable}
        main, *others = sorted(decodable, key=lambda number: not streams[number].disposition & Disposition.default)
        alternatives = {number for number in others if _is_alternative(streams[number], streams[main])}
        starts = {number: round(1000 * start_seconds(streams[number])) for number in decodable}
    chosen = {main: _activity(read(main, starts[main] - min(starts.values())))} if others else {}
    for number in others:
        try:
            track = _activity(read(number, starts[number] - min(starts.values())))
        except BadInput as error:
            left_out[number] = str(error)
            continue
        is_needless = number in alternatives and chosen[main].speaking.sum() > LEAST_SHARE_DUBBED * track.speaking.sum()
        if not is_needless and _speaks_alone(track, chosen.values()):
            chosen[number] = track
        elif reason := _what_is_lost(track, chosen.values(), is_needless):
            left_out[number] = reason
    earliest = min(starts[number] for number in chosen or [main])
    return Tracks({number: starts[number] - earliest for number in chosen or [main]}, left_out)


def _is_alternative(track: av.AudioStream, main: av.AudioStream) -> bool:
    """Say whether the file marks a track as one to play instead of the main one."""
    languages = {(language_tag(each.metadata.get("language", "")) or "")[:2].lower() for each in (track, main)}
    return bool(track.disposition & ALTERNATIVES) or len(languages - {""}) > 1


def _activity(pieces: Iterable[np.ndarray]) -> _Activity:
    from castsearch_ingest.speech.sound import listen

    loud, voiced = [np.zeros(0)], [np.zeros(0, bool)]
    for block in _blocks(pieces):
        loud.append(levels(as_frames(block)))
        voiced.append(listen(block).voiced)
    loudness, is_voiced = np.concatenate(loud), np.concatenate(voiced)
    usual = np.percentile(loudness[is_voiced], 90) if is_voiced.any() else 0
    return _Activity(loudness, np.where(is_voiced, loudness - usual, -np.inf))


def _blocks(pieces: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    held = np.zeros(0, np.float32)
    for piece in pieces:
        held = np.concatenate([held, piece])
        while len(held) >= BLOCK_SAMPLES:
            block, held = np.split(held, [BLOCK_SAMPLES])
            yield block
    if len(held):
        yield held


def _speaks_alone(track: _Activity, chosen: Iterable[_Activity]) -> bool:
    from scipy.ndimage import maximum_filter1d

    if not track.speaking.any():
        return False
    heard = np.max([_fitted(each.voice, len(track.voice), -np.inf) for each in chosen], axis=0)
    alone = track.speaking & (track.voice > maximum_filter1d(heard, NEARBY_FRAMES) + BLEED_DB)
    at_a_stretch = np.convolve(alone, np.ones(2 * LONG_ALONE_FRAMES)).max()
    return bool(alone.sum() >= LEAST_SHARE_ALONE * track.speaking.sum() or at_a_stretch >= LONG_ALONE_FRAMES)


def _what_is_lost(track: _Activity, chosen: Iterable[_Activity], is_alternative: bool) -> str | None:
    """Say why a track was left out, unless it is silent or a chosen track has its sound."""
    sounding = track.loudness > AUDIBLE_DB
    if not sounding.any():
        return None
    for each in chosen:
        both = track.loudness[sounding], _fitted(each.loudness, len(sounding), AUDIBLE_DB)[sounding]
        if all(np.ptp(loudness) for loudness in both) and np.corrcoef(*both)[0, 1] > SAME_SOUND:
            return None
    if not track.speaking.any():
        return "no speech was found in it"
    return "it is marked as another language or a commentary" if is_alternative else "it speaks over another track"


def _fitted(values: np.ndarray, length: int, filler: float) -> np.ndarray:
    return np.pad(values[:length], (0, max(length - len(values), 0)), constant_values=filler)
