"""Find the other ways in which a query's words may be written: 50 and fifty, NFL and n f l, wifi and Wi-Fi."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from castsearch.index.vocabulary import Vocabulary, cached_per_word
from castsearch.text.numbers import leading_digit, say_number
from castsearch.text.words import is_unspaced

LONGEST_FORM = 8  # Words.
_LONGEST_INITIALS = 5
_PIECE = re.compile(r"\d+|[^\W\d]+")


class Rewording(NamedTuple):
    """Words that may stand for those from `start` up to `end`."""

    start: int
    end: int
    words: tuple[str, ...]
    is_spoken: bool = False  # It differs in its letters, and not only in its spaces.
    is_tied: bool = False  # It counts only with a hyphen or dot: "to-day" is today, and "to day" is not.


def rewordings(vocabulary: Vocabulary, words: Sequence[str], *, are_tied: bool) -> list[Rewording]:
    """List those whose words are all in the vocabulary. `are_tied` says that these were typed with hyphens or dots."""
    found = [each for at in range(len(words)) for each in _of_word(vocabulary, words[at], at)]
    found += _of_runs(vocabulary, words, are_tied)
    return [
        each
        for each in dict.fromkeys(found)
        if len(each.words) <= LONGEST_FORM and all(map(vocabulary.has, each.words[:-1]))
        if vocabulary.terms_for(each.words[-1])
    ]


def are_words_too(letters: Sequence[str]) -> bool:
    """Say whether initials often meet by chance, as in "it was a, I think"."""
    return set(letters) <= {"a", "i"}


def _of_word(vocabulary: Vocabulary, word: str, at: int) -> Iterator[Rewording]:
    if word.isalpha():
        yield from (Rewording(at, at + 1, parts, False, is_tied) for parts, is_tied in _splits(vocabulary, word))
    elif (sayings := say_number(word)) != (word,):
        yield from (Rewording(at, at + 1, tuple(saying.split()), is_spoken=True) for saying in sayings)
    elif word.isalnum() and len(parts := _PIECE.findall(word)) > 1:  # mp3, bech32
        yield Rewording(at, at + 1, tuple(parts))
        yield Rewording(at, at + 1, tuple(said for part in parts for said in say_number(part)[0].split()), True)


@cached_per_word
def _splits(vocabulary: Vocabulary, word: str) -> list[tuple[tuple[str, ...], bool]]:
    """List a word letter by letter and in two parts, and whether each needs a hyphen or dot to be more than chance."""
    if is_unspaced(word):
        return []
    found = []
    if 1 < len(word) <= _LONGEST_INITIALS and word.isascii():
        found.append((tuple(word), are_words_too(word) or vocabulary.is_stop(word)))
    for cut in range(1, len(word) if len(word) > 2 else 0):
        first, last = word[:cut], word[cut:]
        if vocabulary.has(first) and vocabulary.has(last):
            found.append(((first, last), len(last) == 1 or vocabulary.is_stop(first) or vocabulary.is_stop(last)))
    return found


def _of_runs(vocabulary: Vocabulary, words: Sequence[str], are_tied: bool) -> Iterator[Rewording]:
    for start in range(len(words)):
        last = min(start + LONGEST_FORM, len(words))
        for end in range(start + 1, last + 1) if leading_digit(words[start]) else ():
            numerals = vocabulary.numerals_said(" ".join(words[start:end]))
            yield from (Rewording(start, end, (numeral,), is_spoken=True) for numeral in numerals)
        for end in range(start + 2, last + 1):
            run = words[start:end]
            are_initials = all(len(word) == 1 for word in run) and not are_words_too(run)
            if is_unspaced(run[-1]):
                break
            if are_tied or are_initials or (len(run) == 2 and not any(map(vocabulary.is_stop, run))):
                yield Rewording(start, end, ("".join(run),))
            else:
                break
