"""Times in brackets inside a paragraph: timestamps, or else part of what was said, as in "we met at [14:30]"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from castsearch_ingest.cues import Cue
from castsearch_ingest.spacing import count_words
from castsearch_ingest.transcripts.clock import SPAN, milliseconds

_TIME = re.compile(rf"\[{SPAN}\]|\((?P<round>\d{{1,2}}:\d\d:\d\d(?:[.,]\d+)?)\)|#(?P<f4>\d\d:\d\d:\d\d-\d)#")
_NEVER_SAID = re.compile(r"#|.0?0:\d\d:\d\d")
_FASTEST_WORD_MS = 100
_SLOWEST_WORD_MS = 2000
_ROUNDING_MS = 1000
_LONGEST_PAUSE_MS = 120_000


@dataclass(frozen=True, slots=True)
class _Mark:
    time: int
    words_before: int
    is_sure: bool = True
    place: tuple[int, int] | None = None  # The index of its cue and its offset there, if it is inside the text.


def split_at_times(cues: Sequence[Cue]) -> list[Cue]:
    if not any(_TIME.search(cue.text) for cue in cues):
        return list(cues)
    places = {mark.place for mark in _believed(list(_marks(cues)))}
    pieces = []
    for index, cue in enumerate(cues):
        position, start, end = 0, cue.start, None
        for found in _TIME.finditer(cue.text):
            if (index, found.start()) in places:
                pieces.append(Cue(cue.text[position : found.start()].strip(), start, end, cue.speaker))
                position, start, end = found.end(), _start(found), milliseconds(found["end"])
        pieces.append(Cue(cue.text[position:].strip(), start, end or cue.end, cue.speaker))
    return pieces


def _start(found: re.Match[str]) -> int:
    return milliseconds(found["start"] or found["round"] or found["f4"].replace("-", ".")) or 0


def _marks(cues: Sequence[Cue]) -> Iterator[_Mark]:
    words = 0
    for index, cue in enumerate(cues):
        if cue.start is not None:
            yield _Mark(cue.start, words)
        position = 0
        for found in _TIME.finditer(cue.text):
            before, position = cue.text[position : found.start()].strip(), found.end()
            words += count_words(before)
            stands_apart = found.start() == 0 or (position == len(cue.text) and not before[-1:].isalnum())
            is_sure = stands_apart or bool(_NEVER_SAID.match(found[0]))
            yield _Mark(_start(found), words, is_sure, (index, found.start()))
        words += count_words(cue.text[position:])


def _believed(marks: Sequence[_Mark]) -> list[_Mark]:
    """A doubtful time must lie between its neighbours, and fit the pace of speech on one side of it."""
    believed = [_Mark(0, 0)]
    sure_ahead = [mark for mark in reversed(marks) if mark.is_sure]
    for index, mark in enumerate(marks):
        if mark.is_sure:
            believed.append(sure_ahead.pop())
        elif believed[-1].time <= mark.time and (not sure_ahead or mark.time <= sure_ahead[-1].time):
            # After a long break only later times can vouch for it, and two said in one breath must not.
            later = marks[index + 1 : index + 3]
            is_vouched_for = (len(later) > 1 or (later and later[0].is_sure)) and all(_fits(mark, m) for m in later)
            if _fits(believed[-1], mark) or is_vouched_for:
                believed.append(mark)
    return believed if len(believed) > 2 else [mark for mark in believed if mark.is_sure]


def _fits(before: _Mark, after: _Mark) -> bool:
    words = after.words_before - before.words_before
    elapsed = after.time - before.time
    return words * _FASTEST_WORD_MS - _ROUNDING_MS <= elapsed <= words * _SLOWEST_WORD_MS + _LONGEST_PAUSE_MS
