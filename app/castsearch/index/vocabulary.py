"""The catalog's words, each with its language, term and sound, and ways to look them up."""

import bisect
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from castsearch.text import languages
from castsearch.text.numbers import leading_digit, say_number
from castsearch.text.sounds import sound_keys
from castsearch.text.words import fold

_COLUMNS = 5


def describe_words(words: Sequence[str], language: str) -> list[str]:
    """The lines that a vocabulary holds for new words."""
    return [
        f"{word}\t{fold(word)}\t{languages.term(word, language)}\t{sound}\t{languages.is_stop_word(word, language):d}"
        for word, sound in zip(words, sound_keys(words), strict=True)
    ]


class Vocabulary:
    """A word is in lower case with its accents, and stands once for each language that it is said in."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.words: list[str] = []
        self.folded: list[str] = []
        self.word_terms: list[str] = []
        self.sounds: list[str] = []
        self._stop_flags: list[str] = []
        self._numerals: dict[str, dict[str, list[str]]] = {}
        self.extend(lines)

    def extend(self, lines: Sequence[str]) -> None:
        """Add words. For the indexer alone, which uses none of the look-ups below."""
        cells = "\t".join(lines).split("\t") if lines else []
        for at, column in enumerate((self.words, self.folded, self.word_terms, self.sounds, self._stop_flags)):
            column += cells[at::_COLUMNS]

    @cached_property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(self.word_terms))

    @cached_property
    def term_ids(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    @cached_property
    def term_of_word(self) -> np.ndarray:
        return np.fromiter(map(self.term_ids.__getitem__, self.word_terms), np.int32, len(self.words))

    @cached_property
    def is_stop_word(self) -> np.ndarray:
        return np.frombuffer("".join(self._stop_flags).encode(), np.uint8) == ord("1")

    @cached_property
    def languages(self) -> list[str]:
        return sorted({term.partition(":")[0] for term in self.terms})

    def words_spelled(self, word: str) -> list[int]:
        """The words that equal this one but for accents."""
        return self._words_between(fold(word), fold(word) + "\0")

    def words_starting(self, prefix: str) -> list[int]:
        return self._words_between(fold(prefix), fold(prefix) + "\U0010ffff")

    def terms_for(self, word: str) -> list[int]:
        """A typed word's terms in each language. Stemmers need accents, so those of its spellings here count too."""
        stems = [self.term_ids.get(languages.term(word, language)) for language in self.languages]
        spelled = self.term_of_word[self.words_spelled(word)].tolist()
        return sorted({*spelled, *(stem for stem in stems if stem is not None)})

    def numerals_said(self, saying: str) -> list[str]:
        """The numbers here that are read out so: "2015" for "twenty fifteen"."""
        if (digit := leading_digit(saying.partition(" ")[0])) is None:
            return []
        if digit not in self._numerals:  # Reading out every number would take a second, so a tenth is done at a time.
            numerals: dict[str, list[str]] = {}
            for word in dict.fromkeys(self.words[at] for at in self.words_starting(digit)):
                for said in say_number(word):
                    numerals.setdefault(said, []).append(word)
            self._numerals[digit] = numerals
        return self._numerals[digit].get(saying, [])

    def words_of_terms(self, terms: Sequence[int]) -> list[int]:
        words, bounds = self._words_by_term
        return [word for term in terms for word in words[bounds[term] : bounds[term + 1]].tolist()]

    @cached_property
    def _words_by_term(self) -> tuple[np.ndarray, np.ndarray]:
        return np.argsort(self.term_of_word, kind="stable"), np.append(0, np.bincount(self.term_of_word).cumsum())

    @cached_property
    def _alphabetical(self) -> list[int]:
        return sorted(range(len(self.folded)), key=self.folded.__getitem__)

    def _words_between(self, first: str, beyond: str) -> list[int]:
        start, end = (bisect.bisect_left(self._alphabetical, at, key=self.folded.__getitem__) for at in (first, beyond))
        return self._alphabetical[start:end]
