"""An episode as arrays with one item a word: the form in which chapters are found and titled."""

import re
import struct
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, compress, pairwise
from typing import Protocol

import numpy as np

from castsearch.chapters.phrasing import WORD_NUMBERS, find_phrasing
from castsearch.text import languages
from castsearch.text.fillers import SMALL_TALK, can_carry_a_subject
from castsearch.text.noun_phrases import ABBREVIATION, DASH
from castsearch.text.words import find_words, is_unspaced, split_words
from castsearch.topics.model import unit_rows

ENDS_SENTENCE, ASKS, NUMBER, QUOTES, BROKEN = (1 << bit for bit in range(5))

_GAP = re.compile(" (?![.,?!;:])")  # Some transcripts set punctuation apart. Splitting so is slower.
_BROKEN = re.compile(rf"{DASH.pattern}|[][{{}}<>]|://|-$")  # Speech that breaks off, or a transcriber's note.
_DIGIT = re.compile(r"\d")
_CLOSERS = "\"'”’»)]」』"
_OPENING_QUOTES = tuple('"“„«「『')
_SENTENCE_ENDS = tuple(".?!…。？！؟।")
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
    language: str
    written: list[str]  # Each word with its punctuation.
    terms: np.ndarray  # Numbered within the episode; -1 for a word that carries no subject.
    term_names: list[str]
    phrasing: np.ndarray  # See phrasing.WORD_NUMBERS.
    marks: np.ndarray
    offsets: np.ndarray  # In characters, with the segments joined by spaces.
    positions: np.ndarray  # Of each word's segment.
    segment_offsets: np.ndarray  # One a segment.
    speakers: np.ndarray  # Numbered in order of appearance.
    speaker_names: list[str | None]
    anchors: np.ndarray  # The (offset, milliseconds) of every time map; see castsearch_ingest.time_map.
    meanings: np.ndarray | None = None  # For each segment, the embedding of its passage.

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def subject_places(self) -> np.ndarray:
        return np.flatnonzero(self.terms >= 0)

    @cached_property
    def phrases(self) -> dict[str, np.ndarray]:
        """For each kind of phrasing, where it is said."""
        return find_phrasing(self.phrasing)

    @cached_property
    def turn_starts(self) -> np.ndarray:
        return np.diff(self.speakers, prepend=-1) != 0

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        return np.append(True, self.marks[:-1] & ENDS_SENTENCE > 0) | self.turn_starts

    @cached_property
    def segment_bounds(self) -> np.ndarray:
        """Each segment's first word, and the number of words."""
        return np.searchsorted(self.positions, np.arange(len(self.segment_offsets) + 1))

    @cached_property
    def cue_starts(self) -> np.ndarray:
        return np.isin(self.offsets, self.anchors[:, 0], kind="table") | (np.diff(self.positions, prepend=-1) > 0)

    def locate(self, word: int) -> tuple[int, int]:
        """The position of a word's segment, and the word's offset in that segment's text."""
        position = self.positions.item(word)
        return position, self.offsets.item(word) - self.segment_offsets.item(position)

    def word_at(self, position: int, offset: int) -> int:
        """The first word at or after an offset in a segment's text."""
        return int(np.searchsorted(self.offsets, self.segment_offsets[position] + offset))

    def drift(self, words: np.ndarray) -> np.ndarray:
        """For each of these words, the sum over all earlier words of how their embedding differs from the mean.

        Less the episode's mean and scaled to length 1, the embeddings of different models behave much alike.
        """
        own, sums = self._differences
        words = np.clip(words, 0, len(self))
        positions = self.positions[np.minimum(words, len(self) - 1)]
        to_come = (self.segment_bounds[positions + 1] - words).astype(np.float32)
        return sums[positions] - own[positions] * to_come[..., None]

    @cached_property
    def _differences(self) -> tuple[np.ndarray, np.ndarray]:
        assert self.meanings is not None
        sizes = np.diff(self.segment_bounds).astype(np.float32)
        own = unit_rows(self.meanings - sizes @ self.meanings / len(self))
        return own, np.cumsum(own * sizes[:, None], axis=0)

    def only(self, kept: np.ndarray) -> "Talk":
        """The talk as if no other words had been said. Those that are kept can still be located."""
        arrays = ("terms", "phrasing", "marks", "offsets", "positions", "speakers")
        return replace(
            self, written=list(compress(self.written, kept)), **{name: getattr(self, name)[kept] for name in arrays}
        )


class TalkReader(dict[str, int]):
    """Reads episodes in one language, and analyses each distinct written word once. Threads may share one."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._term_numbers: dict[str, int] = {}
        self._term_names: list[str] = []
        self._term_number = cache(self._number_term)
        self._numbering = threading.Lock()

    def read(self, segments: Sequence[Said], meanings: np.ndarray | None = None) -> Talk:
        pieces, widths = zip(*(_pieces(segment.text) for segment in segments), strict=True)
        written, sizes = list(chain.from_iterable(pieces)), np.array(list(map(len, pieces)))
        with self._numbering:
            codes = np.fromiter(map(self.__getitem__, written), "<u8", len(written)).view(_CODE)
        starts = np.cumsum(sizes) - sizes
        steps = codes["length"].astype(int) + 1
        for at in np.flatnonzero(steps > _LONG_WORD):
            steps[at] = len(written[at]) + 1
        for start, own in zip(starts.tolist(), widths, strict=True):
            if own:
                steps[start : start + len(own)] = own
        offsets = np.cumsum(steps) - steps
        terms, term_names = self._renumbered(codes["term"])
        names: dict[str | None, int] = {}
        speakers = np.repeat([names.setdefault(segment.speaker, len(names)) for segment in segments], sizes)
        anchors = np.frombuffer(b"".join(segment.time_map for segment in segments), "<u4").reshape(-1, 2).astype(int)
        anchors[:, 0] += np.repeat(offsets[starts], [len(segment.time_map) // 8 for segment in segments])
        positions = np.repeat(np.arange(len(segments)), sizes)
        words = (written, terms, term_names, codes["phrasing"], codes["marks"].copy(), offsets, positions)
        return Talk(self._language, *words, offsets[starts], speakers, list(names), anchors, meanings)

    def _renumbered(self, numbers: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """Number an episode's terms as it first says them, so that nothing depends on what was read before it."""
        terms, subjects = np.full(len(numbers), -1), numbers >= 0
        known, firsts, inverse = np.unique(numbers[subjects], return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        terms[subjects] = np.argsort(order)[inverse]
        return terms, list(map(self._term_names.__getitem__, known[order].tolist()))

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
    ends = inner.endswith(_SENTENCE_ENDS) and not ABBREVIATION.fullmatch(inner)
    return (
        ENDS_SENTENCE * ends
        | ASKS * inner.endswith(("?", "？", "؟"))
        | NUMBER * (_DIGIT.search(written) is not None)
        | BROKEN * (_BROKEN.search(written) is not None)
        | QUOTES * written.startswith(_OPENING_QUOTES)
    )
