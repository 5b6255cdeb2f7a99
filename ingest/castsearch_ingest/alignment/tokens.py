"""Written and recognised text as tokens that can be compared: words, or characters where a script has no spaces."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from castsearch_ingest.spacing import UNSPACED
from castsearch_ingest.speech.words import Word, ends_sentence, spelling

_TOKEN = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\s\-–—/])+[-–—/]*|[-–—/]+")
_NOTE = re.compile(r"\[[^\]]{0,80}\]|<[^>]{0,80}>")  # Such as [laughs], which takes no time to say.
_DIGIT_LETTERS, _CHARACTER_LETTERS = 5, 2  # What a digit, and a character of an unspaced script, take to say.
_TURN_BREAK, _SENTENCE_BREAK, _CLAUSE_BREAK = 1.0, 0.8, 0.3


class Written(NamedTuple):
    key: str  # Empty for mere punctuation.
    segment: int
    start: int  # Offsets in its segment's text.
    end: int
    letters: int  # How long it takes to say.
    break_before: float  # From 0 to 1: how natural a place this is for something else to come between.


class Spoken(NamedTuple):
    key: str
    start: int  # Milliseconds.
    end: int


def written_tokens(texts: Iterable[str]) -> list[Written]:
    tokens = []
    for segment, text in enumerate(texts):
        notes, before = [note.span() for note in _NOTE.finditer(text)], _TURN_BREAK
        for found in _TOKEN.finditer(text):
            key, is_note = _key(found[0]), any(start <= found.start() < end for start, end in notes)
            tokens.append(Written(key, segment, *found.span(), 0 if is_note else _letters(key), before))
            before = _SENTENCE_BREAK if ends_sentence(found[0]) else _CLAUSE_BREAK * (not found[0][-1].isalnum())
    return tokens


def spoken_tokens(words: Iterable[Word]) -> list[Spoken]:
    """Tokens in order of time, none of which overlaps the next."""
    tokens, free_from = list[Spoken](), 0
    for word in words:
        start = max(word.start, free_from)
        free_from = max(word.end, start)
        tokens += _shared_out(word.text, start, free_from)
    return tokens


def _shared_out(text: str, start: int, end: int) -> Iterator[Spoken]:
    keys = list(filter(None, map(_key, _TOKEN.findall(text))))
    total, done = sum(map(_letters, keys)), 0
    for key in keys:
        begins, done = start + (end - start) * done // total, done + _letters(key)
        yield Spoken(key, begins, start + (end - start) * done // total)


def _key(token: str) -> str:
    """Without case, punctuation or accents."""
    return spelling(unicodedata.normalize("NFKD", token))


def _letters(key: str) -> int:
    if UNSPACED.match(key):
        return _CHARACTER_LETTERS + 1
    return len(key) + (_DIGIT_LETTERS - 1) * sum(map(str.isdigit, key)) + 2 * bool(key)
