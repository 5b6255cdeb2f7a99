"""Cues become segments: one speaker's turn, cut so that it stays under about 200 words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import itemgetter

from castsearch_ingest.cues import NOBODY, Cue
from castsearch_ingest.cuts import find_cuts, is_short
from castsearch_ingest.spacing import separator
from castsearch_ingest.time_map import Anchor, interpolate, margin_between, pack
from castsearch_ingest.timing import regular_cues

_LONGEST_PAUSE_MS = 30_000  # No segment spans a longer silence, so that playing one plays speech.


@dataclass(frozen=True, slots=True)
class Segment:
    text: str
    speaker: str | None
    start: int | None
    end: int | None
    time_map: bytes  # See time_map.py; empty when untimed.
    continues: bool  # The same turn goes on in the next segment: the cut was ours.
    margin: int = 0  # How far its start and end may be off, if they are estimates.


@dataclass(frozen=True, slots=True)
class _Speech:
    """The cues of one speaker, joined."""

    text: str
    speaker: str | None
    anchors: list[Anchor]
    pauses: list[tuple[int, int]]  # Each later cue's offset, and the silence before it.
    ends: dict[int, int]  # When each cue ends, by the offset of its end.
    margin: int


def cut_into_segments(cues: Sequence[Cue]) -> list[Segment]:
    """Segments in order of time. Either all of them are timed, or none is."""
    segments: list[Segment] = []
    for turn in _turns(regular_cues(cues)):
        if len(turn) == 1 and is_short(turn[0].text):
            segments.append(_whole(turn[0]))
            continue
        runs = _between_silences(turn)
        for run in runs:
            segments += _cut(_join(run), continues=run is not runs[-1])
    return _in_order(segments)


def _turns(cues: Sequence[Cue]) -> list[list[Cue]]:
    turns: list[list[Cue]] = []
    for cue in cues:
        if turns and cue.speaker == turns[-1][0].speaker:
            turns[-1].append(cue)
        else:
            turns.append([replace(cue, speaker=None) if cue.speaker == NOBODY else cue])
    return turns


def _whole(cue: Cue) -> Segment:
    """Most turns in conversation need no joining or cutting."""
    if cue.start is None or cue.end is None:
        return Segment(cue.text, cue.speaker, None, None, b"", False)
    time_map = pack([(0, cue.start), (len(cue.text), cue.end)])
    return Segment(cue.text, cue.speaker, cue.start, cue.end, time_map, False, cue.margin)


def _between_silences(turn: list[Cue]) -> list[list[Cue]]:
    runs = [turn[:1]]
    for before, cue in pairwise(turn):
        if _pause(before, cue) > _LONGEST_PAUSE_MS:
            runs.append([])
        runs[-1].append(cue)
    return runs


def _pause(before: Cue, after: Cue) -> int:
    return 0 if before.end is None or after.start is None else max(after.start - before.end, 0)


def _join(cues: list[Cue]) -> _Speech:
    first = cues[0]
    parts, length = [first.text], len(first.text)
    anchors = [] if first.start is None else [(0, first.start)]
    pauses, ends = [], {}
    for before, cue in pairwise(cues):
        gap, pause = separator(before.text, cue.text), _pause(before, cue)
        # Captions overlap, or share one span of time: only the times that rise are anchors.
        if before.end is not None and cue.start is not None and cue.start > anchors[-1][1]:
            if pause and before.end >= anchors[-1][1]:
                ends[length] = before.end
                if gap and " " in before.text:
                    anchors.append((length, before.end))
            anchors.append((length + len(gap), cue.start))
        if cue.start is None or cue.start != before.start:  # Else they are rows of one caption.
            pauses.append((length + len(gap), pause))
        parts += (gap, cue.text)
        length += len(gap) + len(cue.text)
    if anchors:
        anchors.append((length, max(anchors[-1][1], cues[-1].end or 0)))
    return _Speech("".join(parts), first.speaker, anchors, pauses, ends, max(cue.margin for cue in cues))


def _cut(speech: _Speech, continues: bool) -> Iterator[Segment]:
    text = speech.text
    cuts = list(find_cuts(text, speech.pauses))
    for begin, stop in pairwise([0, *cuts, len(text)]):
        piece = text[begin:stop].strip()
        anchors = _anchors_of_piece(speech, begin, begin + len(piece), stop) if cuts else speech.anchors
        start, end = (anchors[0][1], anchors[-1][1]) if anchors else (None, None)
        margin = max(speech.margin, margin_between(speech.anchors, begin), margin_between(speech.anchors, stop))
        yield Segment(piece, speech.speaker, start, end, pack(anchors), continues or stop < len(text), margin)


def _anchors_of_piece(speech: _Speech, begin: int, end: int, next_begin: int) -> list[Anchor]:
    anchors, by_offset = speech.anchors, itemgetter(0)
    if not anchors:
        return []
    inner = anchors[bisect_right(anchors, begin, key=by_offset) : bisect_left(anchors, end, key=by_offset)]
    return [
        (0, interpolate(anchors, begin)),
        *((offset - begin, time) for offset, time in inner),
        (end - begin, speech.ends.get(end, interpolate(anchors, next_begin))),
    ]


def _in_order(segments: list[Segment]) -> list[Segment]:
    """A long turn may outlast the start of the next one, as when two people speak on separate channels."""
    starts = [segment.start or 0 for segment in segments]
    if starts == sorted(starts):
        return segments
    order = sorted(range(len(segments)), key=starts.__getitem__)
    return [
        segments[index] if following == index + 1 else replace(segments[index], continues=False)
        for index, following in pairwise([*order, -1])
    ]
