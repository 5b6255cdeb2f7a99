"""Where to cut a long turn: into pieces of like size, at the most natural break near each ideal place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import ceil
from operator import itemgetter

from castsearch_ingest.spacing import count_words

MOST_WORDS = 200
_AIMED_WORDS = 180  # Below the limit, which leaves room to reach a sentence end.
_LONGEST_MEAN_WORD = 15  # Characters. Text with no spaces at all is cut too.
_SHORTEST_SHARE = 0.5  # Of an even piece: neither a piece nor what remains is shorter.

# What a break is worth, against a cost of 1 for lying half a piece away from the ideal place.
_SENTENCE_WORTH, _CLAUSE_WORTH, _CUE_WORTH, _WORTH_PER_SECOND, _MOST_PAUSE_WORTH = 2.0, 0.6, 1.0, 1.5, 2.0
_CLAUSE_MARKS, _WIDE_MARKS = ",;:—–،，、；", "。！？，、；"
_SENTENCE_MARKS = ".!?…؟।。！？"
_AFTER_MARK = rf"(?:[\"'”’»)\]]* |(?<=[{_WIDE_MARKS}])[」』”）]* ?)"
_BREAK = re.compile(f"[{_SENTENCE_MARKS}{_CLAUSE_MARKS}]{_AFTER_MARK}")
_SENTENCE_BREAK = re.compile(f"[{_SENTENCE_MARKS}]{_AFTER_MARK}")
_ABBREVIATIONS = {"Mr", "Mrs", "Ms", "Dr", "Prof", "St", "vs", "e.g", "i.e", "U.S", *"ABCDEFGHJKLMNOPQRSTUVWXYZ"}


def is_short(text: str) -> bool:
    return len(text) <= 2 * MOST_WORDS - 1 or _size(text) <= MOST_WORDS


def _size(text: str) -> int:
    return max(count_words(text), len(text) // _LONGEST_MEAN_WORD)


def find_cuts(text: str, pauses: Sequence[tuple[int, int]]) -> Iterator[int]:
    """The offset at which each later piece begins. `pauses` has each cue's offset and the silence before it."""
    size = _size(text)
    longest = len(text) * MOST_WORDS // size
    begin = 0
    while (limit := _reach(text, begin, longest)) < len(text):
        left = len(text) - begin
        even = left // max(2, ceil(left * size / len(text) / _AIMED_WORDS))
        ideal = min(begin + even, limit)
        shortest = max(1, int((ideal - begin) * _SHORTEST_SHARE))
        last = min(limit, len(text) - shortest)
        if left <= 2 * longest * _AIMED_WORDS // MOST_WORDS:
            shortest = max(shortest, min(left - longest, ideal - begin))  # So that two pieces are enough.
        begin = _best_break(text, pauses, begin + shortest, last, ideal, even)
        yield begin


def _reach(text: str, begin: int, longest: int) -> int:
    """The furthest offset at which a piece that starts at `begin` may end."""
    window = text[begin : begin + longest]
    surplus = window.count(" ") + 1 - MOST_WORDS
    return begin + (len(window.rsplit(" ", surplus)[0]) + 1 if surplus > 0 else len(window))


def _best_break(text: str, pauses: Sequence[tuple[int, int]], first: int, last: int, ideal: int, even: int) -> int:
    worth: dict[int, float] = {}
    for found in _BREAK.finditer(text, first, last):
        mark, after = found.span()
        if text[mark] in _CLAUSE_MARKS:
            worth[after] = _CLAUSE_WORTH
        elif not _ends_abbreviation(text, mark):
            worth[after] = _SENTENCE_WORTH
    by_offset = itemgetter(0)
    for offset, pause in pauses[bisect_left(pauses, first, key=by_offset) : bisect_right(pauses, last, key=by_offset)]:
        worth[offset] = worth.get(offset, 0) + _CUE_WORTH + min(pause / 1000 * _WORTH_PER_SECOND, _MOST_PAUSE_WORTH)
    if worth:
        return max(worth, key=lambda offset: worth[offset] - 2 * abs(offset - ideal) / even)
    return text.rfind(" ", first - 1, ideal) + 1 or text.find(" ", ideal, last) + 1 or ideal


def sentence_starts(text: str) -> list[int]:
    """Return the offset at which each sentence after the first begins."""
    return [found.end() for found in _SENTENCE_BREAK.finditer(text) if not _ends_abbreviation(text, found.start())]


def _ends_abbreviation(text: str, mark: int) -> bool:
    return text[mark] == "." and text[max(mark - 5, 0) : mark].rpartition(" ")[2] in _ABBREVIATIONS
