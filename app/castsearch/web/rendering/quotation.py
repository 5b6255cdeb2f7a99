"""Find the words that a link quotes. It gives how they open, how long they are, and about where they lie."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from castsearch.search.answer import Span, seconds
from castsearch.store.segments import StoredSegment
from castsearch.text.words import count_words
from castsearch_ingest.time_map import interpolate, time_at, unpack

_FURTHEST = 120  # Seconds or words. A new transcript may have moved them so far.
_PRINTED = re.compile(r"\S")


@dataclass(frozen=True)
class Quotation:
    spans: list[tuple[int, Span]]  # A segment's position, and a span of its text.
    text: str
    start: float | None
    end: float | None


def find_quotation(
    segments: Sequence[StoredSegment], opening: str, length: int, time: float | None, word: int | None
) -> Quotation | None:
    """Return the `length` characters, not counting spaces, from the nearest place that says `opening`."""
    distance, position, start = min(_places(segments, opening, time, word), default=(None, 0, 0))
    if distance is None or distance > _FURTHEST:
        return None
    spans: list[tuple[int, Span]] = []
    for at in range(position, len(segments)):
        offset = start if at == position else 0
        if ends := [each.end() for each in islice(_PRINTED.finditer(segments[at].text, offset), length)]:
            spans.append((at, (offset, ends[-1])))
        if not (length := length - len(ends)):
            break
    first, last = segments[position], segments[spans[-1][0]]
    return Quotation(
        spans=spans,
        text=" ".join(segments[at].text[slice(*span)] for at, span in spans),
        start=seconds(time_at(first.text, first.time_map, start)),
        end=seconds(interpolate(unpack(last.time_map), spans[-1][1][1])) if last.time_map else None,
    )


def distance_to(segment: StoredSegment, offset: int, time: float | None, word: int | None) -> float:
    """Say how far a place in a segment is from the one that a link names, in seconds or else in words."""
    said_at = seconds(time_at(segment.text, segment.time_map, offset))
    if time is not None and said_at is not None:
        return abs(said_at - time)
    return abs(segment.word_offset + count_words(segment.text[:offset]) - (word or 0))


def _places(
    segments: Sequence[StoredSegment], opening: str, time: float | None, word: int | None
) -> Iterator[tuple[float, int, int]]:
    for position, segment in enumerate(segments):
        # Only the segments within reach are looked through, since an opening may be a single letter.
        if opening in segment.text and _is_within_reach(segment, time, word):
            for found in re.finditer(f"(?={re.escape(opening)})", segment.text):
                yield distance_to(segment, found.start(), time, word), position, found.start()


def _is_within_reach(segment: StoredSegment, time: float | None, word: int | None) -> bool:
    if time is not None and segment.start is not None:
        return segment.start / 1000 - _FURTHEST <= time <= (segment.end or segment.start) / 1000 + _FURTHEST
    return -_FURTHEST <= (word or 0) - segment.word_offset <= count_words(segment.text) + _FURTHEST
