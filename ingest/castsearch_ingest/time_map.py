"""A time map tells when each place in a segment's text is said.

It holds anchors of (character offset, milliseconds), both rising: one for each word where the transcript times
its words, else one at each edge of a cue. It is packed as little-endian uint32, and empty for untimed text.

A margin is how far an estimated time may be off, and is 0 for a time that can be trusted. A time is an estimate if it
lies between two distant anchors, or if its segment has a margin of its own because the anchors are estimates too.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise, starmap
from operator import itemgetter
from typing import NamedTuple, Protocol

from castsearch_ingest.spacing import UNSPACED

Anchor = tuple[int, int]
LATEST_TIME = 2**31 - 1  # About 24 days: the most that an SQL integer holds.
LONGEST_MARGIN_MS = 120_000

_LONGEST_CUE_MS = 12_000  # In a longer one, words stray from an even pace by more than a second or so.
_LONGEST_PHRASE = 30  # Characters. When fewer take that long, the time is a pause.
_STRAYING = 0.2  # Of a stretch: how far its words may be from an even pace.
_ANCHOR = struct.Struct("<II")
_WORD = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})\S)+")


class Times(NamedTuple):
    time_map: bytes
    margin: int


class TimedText(Protocol):
    """A segment."""

    @property
    def text(self) -> str: ...
    @property
    def time_map(self) -> bytes: ...
    @property
    def margin(self) -> int: ...


def pack(anchors: Sequence[Anchor]) -> bytes:
    return b"".join(starmap(_ANCHOR.pack, anchors))


def unpack(time_map: bytes) -> list[Anchor]:
    return list(_ANCHOR.iter_unpack(time_map))


def time_at(text: str, time_map: bytes, offset: int) -> int | None:
    """When the word at this character offset of a segment's text begins. None when the text is untimed."""
    if not time_map:
        return None
    anchors = unpack(time_map)
    if offset < len(text) and not UNSPACED.match(text, offset):
        anchor_offset = anchors[_anchor_before(anchors, offset)][0]
        offset = max(anchor_offset, text.rfind(" ", 0, offset) + 1)
    return interpolate(anchors, offset)


def interpolate(anchors: Sequence[Anchor], offset: int) -> int:
    index = _anchor_before(anchors, offset)
    left_offset, left_time = anchors[index]
    if index + 1 == len(anchors) or offset <= left_offset:
        return left_time
    right_offset, right_time = anchors[index + 1]
    return left_time + (right_time - left_time) * (offset - left_offset) // (right_offset - left_offset)


def margin_at(segment: TimedText, offset: int) -> int:
    """Return how far the time of a character offset may be off."""
    return max(segment.margin, margin_between(unpack(segment.time_map), offset))


def widest_margin(segment: TimedText) -> int:
    """Return how far the time of any of a segment's words may be off."""
    anchors = unpack(segment.time_map)
    if not anchors or not gap_margin(anchors[0], anchors[-1]):
        return segment.margin
    return max(segment.margin, *starmap(gap_margin, pairwise(anchors)))


def margin_between(anchors: Sequence[Anchor], offset: int) -> int:
    """Return the margin that comes of interpolating."""
    index = _anchor_before(anchors, offset)
    return gap_margin(*anchors[index : index + 2]) if index + 1 < len(anchors) and offset > anchors[index][0] else 0


def gap_margin(left: Anchor, right: Anchor) -> int:
    """Return the margin of the words between two neighbouring anchors."""
    length = right[1] - left[1]
    return margin_over(length) if length > _LONGEST_CUE_MS and right[0] - left[0] > _LONGEST_PHRASE else 0


def margin_over(length: int) -> int:
    """Return the margin of words that are spread evenly over this many ms."""
    return min(round(_STRAYING * max(length, _LONGEST_CUE_MS)), LONGEST_MARGIN_MS)


def carry_over(time_map: bytes, old_text: str, new_text: str) -> bytes:
    """The time map of a corrected text. Words that stay keep their times, and a replacement takes its place's."""
    if not time_map:
        return b""
    anchors = unpack(time_map)
    moved = _moved_edges(old_text, new_text)
    kept = {0: anchors[0][1]}
    for offset, time in anchors[1:-1]:
        if 0 < moved.get(offset, 0) < len(new_text):
            kept[moved[offset]] = time
    return pack([*sorted(kept.items()), (len(new_text), anchors[-1][1])])


def _anchor_before(anchors: Sequence[Anchor], offset: int) -> int:
    return max(bisect_right(anchors, offset, key=itemgetter(0)) - 1, 0)


def _moved_edges(old_text: str, new_text: str) -> dict[int, int]:
    """Where the edges of the old words lie in the new text."""
    old, new = list(_WORD.finditer(old_text)), list(_WORD.finditer(new_text))
    matcher = SequenceMatcher(None, [word[0] for word in old], [word[0] for word in new], autojunk=False)
    moved = {}
    for _, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        pairs = list(zip(old[old_from:old_to], new[new_from:new_to], strict=False))
        moved.update({before.start(): after.start() for before, after in pairs})
        moved.update({before.end(): after.end() for before, after in pairs})
    return moved
