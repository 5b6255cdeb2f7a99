"""An episode as arrays with one item a word: the form in which chapters are found and titled."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Protocol

import numpy as np

from castsearch.chapters.phrasing import WORD_NUMBERS
from castsearch.text import languages
from castsearch.text.fillers import SMALL_TALK, can_carry_a_subject
from castsearch.text.words import find_words, is_unspaced, split_words

ENDS_SENTENCE, ASKS, NUMBER, QUOTES, BARE_START, BARE_END = (1 << bit for bit in range(6))

_GAP = re.compile(" (?![.,?!;:])")  # Some transcripts set punctuation apart. Splitting so is slower.
DASH = re.compile("--+|[—―]|(?<!\\d)–|\\.{3}|…")  # These part words without a space.
_DIGIT = re.compile(r"\d")
_CLOSERS = "\"'”’»)]」』"
_OPENING_QUOTES = tuple('"“„«「『')
_SENTENCE_ENDS = tuple(".?!…。？！؟।")
_TITLES = frozenset(["mr.", "mrs.", "ms.", "dr.", "prof.", "st.", "hon.", "vs.", "e.g.", "i.e."])
_CODE = np.dtype([("term", "<i4"), ("phrasing", "<u2"), ("marks", "u1"), ("length", "u1")])
_PACK_CODE = struct.Struct("<iHBB").pack
_LONG_WORD = 255
_MOST_REMEMBERED = 1_000_000


class Said(Protocol):
    """A segment."""

    @property
    def text(self) -> str: ...
    @property
    def speaker(self) -> str | None: ...
    @property
    def time_map(self) -> bytes: ...


@dataclass(frozen=True, eq=False)
class Talk:
    written: list[str]  # Each word with its punctuation.
    terms: np.ndarray  # Numbered within the episode; -1 for a word that carries no subject.
    term_names: list[str]
    phrasing: np.ndarray  # See chapter_phrasing.WORD_NUMBERS.
    marks: np.ndarray
    offsets: np.ndarray  # In characters, with the segments joined by spaces.
    segment_starts: np.ndarray  # Each segment's first word.
    speakers: np.ndarray  # Numbered in order of appearance.
    anchors: np.ndarray  # The (offset, milliseconds) of every time map; see castsearch_ingest.time_map.

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def subject_places(self) -> np.ndarray:
        return np.flatnonzero(self.terms >= 0)

    @cached_property
    def turn_starts(self) -> np.ndarray:
        return np.diff(self.speakers, prepend=-1) != 0

    @cached_property
    def cue_starts(self) -> np.ndarray:
        starts = np.isin(self.offsets, self.anchors[:, 0], kind="table")
        starts[self.segment_starts] = True
        return starts

    @cached_property
    def joins_next(self) -> bytes:
        """Whether a word and the next both carry a subject, with no punctuation or new turn between them."""
        left = (self.terms >= 0) & (self.marks & BARE_END > 0)
        right = (self.terms >= 0) & (self.marks & BARE_START > 0) & ~self.turn_starts
        return (left[:-1] & right[1:]).tobytes()

    def locate(self, word: int) -> tuple[int, int]:
        """The position of a word's segment, and the word's offset in that segment's text."""
        position = int(np.searchsorted(self.segment_starts, word, "right")) - 1
        return position, int(self.offsets[word] - self.offsets[self.segment_starts[position]])


class TalkReader(dict[str, int]):
    """Reads episodes in one language, and analyses each distinct written word once."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._term_numbers: dict[str, int] = {}
        self._term_names: list[str] = []
        self._term_number = cache(self._number_term)

    def read(self, segments: Sequence[Said]) -> Talk:
        pieces, widths = zip(*(_pieces(segment.text) for segment in segments), strict=True)
        written, sizes = list(chain.from_iterable(pieces)), np.array(list(map(len, pieces)))
        codes = np.fromiter(map(self.__getitem__, written), "<u8", len(written)).view(_CODE)
        starts = np.cumsum(sizes) - sizes
        steps = codes["length"].astype(int) + 1
        for at in np.flatnonzero(steps > _LONG_WORD):
            steps[at] = len(written[at]) + 1
        for start, own in zip(starts.tolist(), widths, strict=True):
            if own:
                steps[start : start + len(own)] = own
        offsets = np.cumsum(steps) - steps
        terms, subjects = np.full(len(codes), -1), codes["term"] >= 0
        known, terms[subjects] = np.unique(codes["term"][subjects], return_inverse=True)
        names: dict[str | None, int] = {}
        speakers = np.repeat([names.setdefault(segment.speaker, len(names)) for segment in segments], sizes)
        anchors = np.frombuffer(b"".join(segment.time_map for segment in segments), "<u4").reshape(-1, 2).astype(int)
        anchors[:, 0] += np.repeat(offsets[starts], [len(segment.time_map) // 8 for segment in segments])
        term_names = list(map(self._term_names.__getitem__, known.tolist()))
        return Talk(
            written, terms, term_names, codes["phrasing"], codes["marks"].copy(), offsets, starts, speakers, anchors
        )

    def __missing__(self, written: str) -> int:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        bare = written.rstrip(" .,?")
        if bare.isascii() and bare.isalpha():
            words = [bare.lower()]
        else:
            words = [] if "://" in written else split_words(written)
        terms = (self._term_number(word) for word in sorted(words, key=len, reverse=True))
        term, phrasing = next((term for term in terms if term >= 0), -1), WORD_NUMBERS.get("".join(words[:1]), 0)
        packed = _PACK_CODE(term, phrasing, _marks(written), min(len(written), _LONG_WORD))
        self[written] = code = int.from_bytes(packed, "little")
        return code

    def _number_term(self, word: str) -> int:
        empty = languages.is_stop_word(word, self._language) or word in SMALL_TALK
        if empty or not can_carry_a_subject(word, self._language):
            return -1
        term = languages.term(word, self._language)
        if term not in self._term_numbers:
            self._term_numbers[term] = len(self._term_names)
            self._term_names.append(term)
        return self._term_numbers[term]


def _pieces(text: str) -> tuple[list[str], list[int] | None]:
    """A text's words with their punctuation. Words overlap in a script without spaces, so each step is given too."""
    if not is_unspaced(text):
        return (_GAP.split(text) if " ." in text or " ," in text else text.split(" ")), None
    found = list(find_words(text))
    starts = [0, *(start for _, start, _ in found[1:]), len(text) + 1]
    written = [word + text[end:following].strip() for (word, _, end), following in zip(found, starts[1:], strict=True)]
    return written, [following - start for start, following in pairwise(starts)]


def _marks(written: str) -> int:
    inner = written.rstrip(_CLOSERS)
    ends = inner.endswith(_SENTENCE_ENDS) and inner.lower() not in _TITLES
    whole = DASH.search(written) is None
    return (
        ENDS_SENTENCE * ends
        | ASKS * inner.endswith(("?", "？", "؟"))
        | NUMBER * (_DIGIT.search(written) is not None)
        | BARE_START * (whole and written[:1].isalnum())
        | BARE_END * (whole and written[-1:].isalnum())
        | QUOTES * written.startswith(_OPENING_QUOTES)
    )
