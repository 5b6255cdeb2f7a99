"""Find the noun phrases of a text, such as "heat pump" or "war in Ukraine", from which titles and labels are chosen.

English is tagged. In any other language, a run of words that can carry a subject stands in for a noun phrase.
"""

import re
import struct
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
import regex

from castsearch.text import languages
from castsearch.text.fillers import SMALL_TALK, can_carry_a_subject
from castsearch.text.word_classes import ADJECTIVE, NAME, NOUN, OTHER, word_classes
from castsearch.text.words import is_unspaced, split_words

DASH = re.compile("--+|[—―]|(?<!\\d)–|\\.{3}|…")  # These part words without a space.
# A full stop after one of these seldom ends a sentence.
ABBREVIATION = re.compile(r"(?P<initials>[A-HJ-Z]\.|(?:[A-Z]\.){2,})|(?i:mr|mrs|ms|dr|prof|st|hon|vs|e\.g|i\.e)\.")

_LONGEST_RUN, _LONGEST_LINKED = 4, 5
_SUBJECT, _OPEN_BEFORE, _OPEN_AFTER, _CAPITAL, _NUMBER, _LINK, _ARTICLE = (1 << bit for bit in range(7))
_LINKS, _ARTICLES = ("of", "in", "for", "on", "versus"), ("the", "a")
_EDGES = regex.compile(r"^[^\w#$€£]+|(?:['’]s)?[^\w+#%]*$")  # Its \w takes in vowel signs.
_ADDRESS = re.compile(r"://|\w\.\w+/|\w@\w")
_NUMBERING = re.compile(r"\d[\d.]{0,3}(?:st|nd|rd|th)?\W*")
_CODE = np.dtype([("term", "<u4"), ("flags", "<u4")])
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class NounPhrases:
    """One item for each use of a phrase. A long phrase's parts are listed too."""

    starts: np.ndarray
    stops: np.ndarray
    keys: np.ndarray  # The same for all forms of a phrase, such as "Heat pumps" and "heat pump".
    whole: np.ndarray  # No part of a longer run of nouns and adjectives.
    names: np.ndarray  # It ends in a proper noun.
    linked: np.ndarray  # Two phrases joined by a word such as "of".


def find_noun_phrases(written: Sequence[str], language: str, breaks: np.ndarray | None = None) -> NounPhrases:
    """`written` is a text split at its spaces. `breaks` marks the words, such as a turn's first, that follow a gap."""
    codes = np.frombuffer(b"".join(map(_coder(language), written)), _CODE)
    classes = word_classes(written) if language == "en" else np.full(len(codes), NOUN)

    def flagged(flag: int) -> np.ndarray:
        return codes["flags"] & flag > 0

    joined = flagged(_OPEN_BEFORE) & _shifted(flagged(_OPEN_AFTER), 1)  # To the word before.
    if breaks is not None:
        joined &= ~breaks
    named = (classes == NAME) & flagged(_CAPITAL)
    inside = (flagged(_SUBJECT) & (classes != OTHER)) | (named & _shifted(named & joined, -1))  # "Good Friday"
    numbers = flagged(_NUMBER) & joined & _shifted(named & inside, 1)  # "Apollo 11"
    inside |= named & joined & _shifted(named & inside, 1)
    heads = inside & np.isin(classes, (NOUN, NAME)) | numbers
    anew = (classes == ADJECTIVE) & _shifted(classes == NOUN, 1)  # As in "by definition fewer posts".
    goes_on = np.append((inside | numbers) & joined & _shifted(inside, 1) & ~anew, False)

    starts, stops = _runs(inside, heads, goes_on)
    # A name is not cut, as "York Times" would be, but a surname may stand alone.
    within_name = np.append(named & joined & _shifted(named & inside, 1), False)
    kept = ~within_name[stops] & (~within_name[starts] | (stops - starts == 1))
    starts, stops = starts[kept], stops[kept]
    whole = ~goes_on[starts] & ~goes_on[stops]
    links = flagged(_LINK) & joined & (language == "en")
    firsts, beyonds = _linked(starts[whole], stops[whole], links, flagged(_ARTICLE) & joined, joined)
    linked = np.arange(len(starts) + len(firsts)) >= len(starts)
    starts, stops = np.append(starts, firsts), np.append(stops, beyonds)
    keys = np.zeros(len(starts), np.uint64)
    for step in range(_LONGEST_LINKED):
        within = starts + step < stops
        keys[within] = keys[within] * _MIX + codes["term"][starts[within] + step]
    return NounPhrases(
        starts, stops, keys, np.append(whole, linked[len(whole) :]), (named | numbers)[stops - 1], linked
    )


def phrase_text(words: Sequence[str]) -> str:
    """A phrase without the punctuation around it, or a possessive at its end."""
    return _EDGES.sub("", max(DASH.split(join_words(words)), key=len))


def join_words(words: Sequence[str]) -> str:
    """Join words with spaces. Those of a script without spaces overlap by a character instead."""
    if (text := " ".join(words)).isascii():
        return " ".join(text.split())
    text = words[0]
    for before, word in pairwise(words):
        text += word[1:] if is_unspaced(before[-1:]) and before[-1] == word[:1] else f" {word}"
    return " ".join(text.split())


def _shifted(values: np.ndarray, by: int) -> np.ndarray:
    """What holds of the word before (by 1) or after (by -1) each word."""
    return np.pad(values, 1)[1 - by : len(values) + 1 - by]


def _runs(inside: np.ndarray, heads: np.ndarray, goes_on: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every unbroken run of a few words that ends in a noun."""
    stops = np.flatnonzero(heads) + 1
    found = []
    for length in range(1, _LONGEST_RUN + 1):
        found.append(stops[inside[stops - length]] - np.array([[length], [0]]))
        stops = stops[goes_on[stops - length]]
    starts, stops = np.hstack(found)
    return starts, stops


def _linked(
    starts: np.ndarray, stops: np.ndarray, links: np.ndarray, articles: np.ndarray, joined: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(starts)
    starts, stops = starts[order], stops[order]
    link, right = stops[:-1], starts[1:]
    close = (right == link + 1) | ((right == link + 2) & articles[right - 1])
    chosen = close & links[link] & joined[right] & (stops[1:] - starts[:-1] <= _LONGEST_LINKED)
    return starts[:-1][chosen], stops[1:][chosen]


@cache
def _coder(language: str) -> Callable[[str], bytes]:
    @lru_cache(maxsize=300_000)
    def code(written: str) -> bytes:
        shortened = ABBREVIATION.fullmatch(written)
        is_initial = bool(shortened and shortened["initials"])
        words = (
            [] if _ADDRESS.search(written) or (shortened and not is_initial) else split_words(phrase_text([written]))
        )
        telling = (word for word in words if word not in SMALL_TALK and can_carry_a_subject(word, language))
        unbroken = DASH.search(written) is None
        flags = (
            _SUBJECT * any(not languages.is_stop_word(word, language) for word in telling)
            | _OPEN_BEFORE * (unbroken and written[:1].isalnum())
            | _OPEN_AFTER * (unbroken and (written[-1:].isalnum() or (is_initial and len(written) == 2)))
            | _CAPITAL * (written[:1].isupper() and bool(words) and not languages.is_stop_word(words[0], language))
            | _NUMBER * bool(_NUMBERING.fullmatch(written))
            | _LINK * (written in _LINKS)
            | _ARTICLE * (written in _ARTICLES)
        )
        terms = " ".join(languages.term(word, language) for word in words)
        return struct.pack("<II", zlib.crc32(terms.encode(errors="replace")), flags)

    return code
