"""Cut a segment's text into sentences, and into the runs of them that fit a snippet."""

import re
from itertools import accumulate, pairwise

from castsearch.search.answer import Span
from castsearch.text.words import count_words
from castsearch_ingest.cuts import sentence_starts

MOST_SHOWN_WORDS = 70

_SPACE = re.compile(r"\s+")
_QUESTION_END = re.compile(r"[?？؟][\"'”’»)\]」』]*\s*$")
_PIECE_WORDS = 14
_LONGEST_WORD = 12  # Characters, on average. It bounds a text that has no spaces.


def sentences(text: str, most_words: int) -> list[Span]:
    """Split a text. A sentence too long to show, as in text with no punctuation, is split into even pieces."""
    spans: list[Span] = []
    for start, end in pairwise([0, *sentence_starts(text), len(text)]):
        sentence = text[start:end].rstrip()
        if len(sentence) >= 2 * most_words and size(sentence) > most_words:
            spans += _pieces(text, start, start + len(sentence))
        elif sentence:
            spans.append((start, start + len(sentence)))
    return spans or [(0, len(text))]


def windows(text: str, spans: list[Span], most_words: int) -> list[tuple[int, int]]:
    """List the longest runs of sentences that have at most this many words, each as its first and the one beyond."""
    before, found, beyond = [0, *accumulate(size(text[start:end]) for start, end in spans)], [], 0
    for first in range(len(spans)):
        reached = beyond
        while beyond <= first or (beyond < len(spans) and before[beyond + 1] - before[first] <= most_words):
            beyond += 1
        if beyond > reached:
            found.append((first, beyond))
    return found


def is_question(text: str) -> bool:
    return _QUESTION_END.search(text[-8:]) is not None


def size(text: str) -> int:
    return max(count_words(text), len(text) // _LONGEST_WORD)


def _pieces(text: str, start: int, end: int) -> list[Span]:
    """Halve a stretch, at a space if there is one near its middle, until each piece is short."""
    if size(text[start:end]) <= _PIECE_WORDS:
        return [(start, end)]
    middle = (start + end) // 2
    gap = _SPACE.search(text, middle, min(middle + 2 * _LONGEST_WORD, end - 1))
    return _pieces(text, start, gap.start() if gap else middle) + _pieces(text, gap.end() if gap else middle, end)
