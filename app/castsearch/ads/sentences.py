"""Cuts segments into sentences, the unit in which ads are found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from castsearch.ads.wording import spoken
from castsearch.store.derived.ads import Kind

LONGEST_SENTENCE = 70  # Words. Anything longer is taken for text without punctuation,
PIECE = 8  # and is cut into pieces of this many.

_SENTENCE_END = re.compile(r"[.?!…؟।](?<!\b[A-Z].)(?<!\b[DM][rs].)(?<!\bMrs.)[\"'”’»)*]* +|[。？！] *")
_PIECE = re.compile(rf"(?:\S+\s*){{1,{PIECE}}}")


class Said(Protocol):
    """A segment."""

    @property
    def text(self) -> str: ...
    @property
    def speaker(self) -> str | None: ...


class Place(NamedTuple):
    position: int  # Of a segment in its episode.
    offset: int  # Of a character in that segment's text.


@dataclass(frozen=True)
class Span:
    kind: Kind
    start: Place
    end: Place  # Just after its last character.


@dataclass(frozen=True, slots=True)
class Sentence:
    start: Place
    end: Place
    words: list[str]  # See wording.spoken.
    opens_turn: bool
    asks: bool


def sentences_of(segments: Sequence[Said], positions: range) -> list[Sentence]:
    found = []
    for position in positions:
        text, speaker = segments[position].text, segments[position].speaker
        new_speaker = position > 0 and speaker != segments[position - 1].speaker
        for start, end in sentence_bounds(text):
            written = text[start:end]
            place = Place(position, start), Place(position, end)
            found.append(Sentence(*place, spoken(written), new_speaker and not start, written.endswith("?")))
    return found


def sentence_bounds(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, in characters."""
    for start, end in pairwise([0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]):
        is_long = text.count(" ", start, end) > LONGEST_SENTENCE
        pieces = [piece.span() for piece in _PIECE.finditer(text, start, end)] if is_long else [(start, end)]
        yield from ((first, first + len(text[first:last].rstrip())) for first, last in pieces if first < last)


def runs(marked: np.ndarray) -> list[list[int]]:
    """Return where each run of marked items starts and stops."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).tolist()
