"""The catalog's words, each with its language, term and sound, and ways to look them up."""

import bisect
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from castsearch.text import compounds, languages
from castsearch.text.frequencies import word_list
from castsearch.text.numbers import leading_digit, say_number
from castsearch.text.prefixes import with_other_prefixes
from castsearch.text.sounds import sound_keys
from castsearch.text.spellings import folded_spelling
from castsearch.text.words import fold

_COLUMNS = 6
_MOST_REMEMBERED = 20_000
_MOST_COMPOUNDS = 5_000  # That are examined for one word.

Found = TypeVar("Found")


def describe_words(words: Sequence[str], language: str) -> list[str]:
    """The lines that a vocabulary holds for new words."""
    return [
        f"{word}\t{fold(word)}\t{folded_spelling(word, language)}\t{languages.term(word, language)}\t{sound}\t"
        f"{languages.is_stop_word(word, language):d}"
        for word, sound in zip(words, sound_keys(words), strict=True)
    ]


def cached_per_word(look_up: Callable[["Vocabulary", str], Found]) -> Callable[["Vocabulary", str], Found]:
    """Keep a look-up's answers with the vocabulary. One search asks about each of its words many times."""

    @wraps(look_up)
    def recall(vocabulary: "Vocabulary", word: str) -> Found:
        answers = vocabulary._answers[look_up]
        if (found := answers.get(word)) is None:
            if len(answers) >= _MOST_REMEMBERED:
                answers.clear()
            answers[word] = found = look_up(vocabulary, word)
        return found

    return recall


class Vocabulary:
    """A word is in lower case with its accents, and stands once for each language that it is said in."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.words: list[str] = []
        self.folded: list[str] = []
        self.spellings: list[str] = []  # Folded, and the same for colour and color.
        self.word_terms: list[str] = []
        self.sounds: list[str] = []
        self._stop_flags: list[str] = []
        self._numerals: dict[str, dict[str, list[str]]] = {}
        self._answers: dict[Callable, dict[str, Any]] = defaultdict(dict)
        self.extend(lines)

    def extend(self, lines: Sequence[str]) -> None:
        """Add words. For the indexer alone, which uses none of the look-ups below."""
        cells = "\t".join(lines).split("\t") if lines else []
        columns = (self.words, self.folded, self.spellings, self.word_terms, self.sounds, self._stop_flags)
        for at, column in enumerate(columns):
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

    def phrase_spellings(self, words: Sequence[str]) -> list[tuple[str, ...]]:
        """Return a phrase's folded spelling in each language here, without repeats."""
        spelled = (tuple(folded_spelling(word, language) for word in words) for language in self.languages)
        return list(dict.fromkeys(spelled))

    def has(self, word: str) -> bool:
        """Say whether some word is written so, but for accents. Much quicker than `words_spelled`."""
        return fold(word) in self._written

    @cached_per_word
    def is_stop(self, word: str) -> bool:
        """Say whether a typed word is a stop word in every language here that has it."""
        if spelled := self.words_spelled(word):
            return all(self._stop_flags[each] == "1" for each in spelled)
        return languages.is_stop_word(word, languages.DEFAULT_LANGUAGE)

    @cached_per_word
    def words_spelled(self, word: str) -> list[int]:
        """Return the words that equal this one but for accents and variant spellings."""
        return self._words_from(word, "\0")

    def words_starting(self, prefix: str) -> list[int]:
        return self._words_from(prefix, "\U0010ffff")

    @cached_per_word
    def terms_for(self, word: str) -> list[int]:
        """A typed word's terms in each language. Stemmers need accents, so those of its spellings here count too."""
        stems = [self.term_ids.get(languages.term(word, language)) for language in self.languages]
        spelled = self.term_of_word[self.words_spelled(word)].tolist()
        return sorted({*spelled, *(stem for stem in stems if stem is not None)})

    @cached_per_word
    def terms_holding(self, word: str) -> list[int]:
        """Return the further terms that say a typed word: compounds with it as a part, and it with other prefixes."""
        if word.isascii() and not self._compound_text:
            return []
        prefixed = [other for (spelling,) in self.phrase_spellings([word]) for other in with_other_prefixes(spelling)]
        words = [each for other in prefixed for each in self.words_spelled(other)]
        words += [each for language in self._compound_text for each in self._compounds_with(word, language)]
        return sorted(set(self.term_of_word[words].tolist()) - set(self.terms_for(word))) if words else []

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
    def _written(self) -> frozenset[str]:
        return frozenset(self._alphabetical[0])

    @cached_property
    def _alphabetical(self) -> tuple[list[str], list[int]]:
        """Each word as it is written, and again under its standard spelling if that differs; and the words' numbers."""
        respelled = [at for at, spelling in enumerate(self.spellings) if spelling != self.folded[at]]
        keys, words = self.folded + [self.spellings[at] for at in respelled], [*range(len(self.folded)), *respelled]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        return [keys[at] for at in order], [words[at] for at in order]

    def _words_from(self, start: str, last_ending: str) -> list[int]:
        (keys, words), found = self._alphabetical, []
        for key in {fold(start), *(folded_spelling(start, language) for language in self.languages)}:
            found += words[bisect.bisect_left(keys, key) : bisect.bisect_left(keys, key + last_ending)]
        return sorted(set(found))

    @cached_property
    def _compound_text(self) -> dict[str, str]:
        """For each language with compounds, its words as lines of one text, which is quick to search."""
        found = {}
        for language in compounds.COMPOUNDING_LANGUAGES.intersection(self.languages):
            words = [at for at, term in enumerate(self.word_terms) if term.startswith(f"{language}:")]
            found[language] = "".join(f"{self.folded[at]}\n" for at in words)
        return found

    def _compounds_with(self, word: str, language: str) -> list[int]:
        stem, text = languages.term(word, language).partition(":")[2], self._compound_text[language]
        # A plural is looked for by its stem too, if that is a word.
        bases = {fold(word), *([stem] if self.has(stem) or stem in word_list(language) else [])}

        found = []
        for base in (base for base in bases if compounds.can_be_part(base, language)):
            places = islice(re.finditer(f"{re.escape(compounds.first_part_forms(base)[-1])}.*", text), _MOST_COMPOUNDS)
            holders = (text[text.rfind("\n", 0, place.start()) + 1 : place.end()] for place in places)
            found += [each for each in holders if compounds.is_part(base, each, language, self.has)]
        return [word for each in found for word in self.words_spelled(each)]
