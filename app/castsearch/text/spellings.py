"""Choose one spelling for a word that has several: colour and color, 經濟 and 经济, مصطفى and مصطفي."""

import re
from functools import cache, lru_cache
from typing import Any

import regex
from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS

from castsearch.text.words import fold

# Their American spelling is mostly another word, so that "tyres" would find "tired".
_OTHER_WORDS = re.compile("tyre|draught|philtre|groyne|gryphon|tranquilly|analyses$")
_AMERICAN = {british: word for british, word in BRITISH_ENGLISH_SPELLINGS.items() if not _OTHER_WORDS.match(british)}
# New verbs, such as "containerise", are in no list. The letters before it leave out "promise", "advise" and the like.
_ISE = re.compile(r"(?<=..[aeio][lnrt])(?<!eat)is(?=(?:e[drs]?|ers|ing|ations?|able)$)")
_HAN = regex.compile(r"\p{Han}")
_ARABIC_DIGITS = {first + digit: str(digit) for first in (0x660, 0x6F0) for digit in range(10)}
# Letters that writers use for one another, and the stroke that only stretches a word.
_ARABIC_LETTERS = str.maketrans("أإآٱىیئؤک", "اااايييوك", "ـ") | _ARABIC_DIGITS
_PERSIAN_LETTERS = str.maketrans("أإآٱىيؤكة", "ااااییوکه", "ـ") | _ARABIC_DIGITS


def standard_spelling(word: str, language: str) -> str:
    """Return the spelling that stands for all of a lower-case word's. Accents are kept, since stemmers need them."""
    if word.isascii():
        return (_AMERICAN.get(word) or _american(word)) if language == "en" else word
    if language in ("fa", "ur"):
        return word.translate(_PERSIAN_LETTERS) or word
    word = simplified(word, language).translate(_ARABIC_LETTERS) or word
    return word[:-1] + "ة" if word.endswith("ه") else word


def folded_spelling(word: str, language: str) -> str:
    """Return what a phrase compares: the standard spelling, without accents."""
    return fold(standard_spelling(word, language))


def simplified(word: str, language: str) -> str:
    """Write Chinese characters in their simplified forms. Japanese keeps apart many that Chinese has merged."""
    return word if language == "ja" or word.isascii() else _HAN.sub(lambda found: _simplified(found[0]), word)


def _american(word: str) -> str:
    if word.startswith("o'"):  # O'Brien
        return "o" + word[2:]
    if word.endswith("'s"):
        return _AMERICAN.get(word[:-2], word[:-2]) + "'s"
    return _ISE.sub("iz", word) if "is" in word else word


@lru_cache(maxsize=50_000)
def _simplified(character: str) -> str:
    # One at a time, so that the result never depends on the neighbours. Twice, since some results have variants too.
    return _converter().convert(_converter().convert(character))


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("tw2s")
