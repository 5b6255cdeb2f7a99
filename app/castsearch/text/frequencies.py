"""Tell how common a word is in its language at large. A small archive cannot say, and a large one has its habits."""

import math
from collections.abc import Iterable
from functools import cache

from castsearch.text.spellings import folded_spelling

UNLISTED = 2.0  # What is assumed of any other word. The lists end at 3, which is once in a million words.

_LIST_NAMES = {"no": "nb"}


def commonness(word: str, language: str) -> float:
    """Return a folded word's place on the Zipf scale: log10 of its uses in a billion words. "The" has 7.7."""
    return word_list(language).get(word, UNLISTED)


def commonness_in(typed: str, languages: Iterable[str]) -> float:
    """Return a typed word's commonness in whichever of these languages uses it most."""
    return max((commonness(folded_spelling(typed, each), each) for each in languages), default=UNLISTED)


@cache
def word_list(language: str) -> dict[str, float]:
    """Map a language's everyday words, by their folded spelling, to their commonness. Empty if it has no list."""
    import wordfreq  # Slow to import, and most queries need none of it.

    path = wordfreq.available_languages("small").get(_LIST_NAMES.get(language, language))
    listed: dict[str, float] = {}
    # The list is in bands, each a hundredth of a step rarer than the last.
    for band, words in enumerate(wordfreq.read_cBpack(path) if path else ()):
        for word in words:
            listed.setdefault(folded_spelling(word, language), 9 - band / 100)
    return listed


def commonness_of_count(count: float, total: float) -> float:
    """Put a count from an archive on the same scale."""
    return 9 + math.log10(count / total)
