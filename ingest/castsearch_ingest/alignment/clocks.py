"""Carry a time from the clock of a transcript's source to that of the recording which it was aligned to."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from castsearch_ingest.alignment.tokens import written_tokens
from castsearch_ingest.time_map import interpolate, unpack

_LEAST_SHIFT_MS = 3000  # Less is the roughness of the source's times, and no ad.
_LINK_ROUNDING_MS = 10


class AlignedText(Protocol):
    """A stored segment."""

    @property
    def text(self) -> str: ...
    @property
    def time_map(self) -> bytes: ...
    @property
    def source_time_map(self) -> bytes | None: ...
    @property
    def source_margin(self) -> int | None: ...


def from_source(segments: Sequence[AlignedText], time: int) -> int:
    """Move a time, such as a publisher's chapter's, as far as the cue that begins nearest to it was moved."""
    cues = (
        (abs(given - time), interpolate(unpack(segment.time_map), offset) - given)
        for segment in segments
        if segment.source_time_map and not segment.source_margin
        for offset, given in unpack(segment.source_time_map)
        if segment.text[offset : offset + 1].strip()
    )
    _, shift = min(cues, default=(0, 0))
    return max(time + shift, 0) if time and abs(shift) >= _LEAST_SHIFT_MS else time


def from_old_link(segments: Sequence[AlignedText], time: int) -> int:
    """Move the time of a link that was made before the alignment. It gives a word's old time to the millisecond.

    A whole second may have been typed from the player, so it is moved only a little.
    """
    moved = next((new for old, new in _words_around(segments, time) if old == time), time)
    is_typed = time % 1000 == 0 and abs(moved - time) >= _LEAST_SHIFT_MS
    is_new = any(0 <= time - new <= _LINK_ROUNDING_MS for _, new in _words_around(segments, time))
    return time if is_typed or is_new else moved


def _words_around(segments: Sequence[AlignedText], time: int) -> Iterator[tuple[int, int]]:
    """Yield the old and new time of each word in the segments that hold a time on either clock."""
    for segment in segments:
        if segment.source_time_map:
            old, new = unpack(segment.source_time_map), unpack(segment.time_map)
            if any(anchors[0][1] <= time <= anchors[-1][1] for anchors in (old, new)):
                for token in written_tokens([segment.text]):
                    yield interpolate(old, token.start), interpolate(new, token.start)
