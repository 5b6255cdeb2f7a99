"""Written and recognised text as tokens that can be compared: words, or characters where a script has no spaces."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from statistics import median
from typing import NamedTuple

from castsearch_ingest.spacing import UNSPACED
from castsearch_ingest.speech.words import Word, ends_sentence, spelling

_TOKEN = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\s\-–—/])+[-–—/]*|[-–—/]+")
_NOTE = re.compile(r"\[[^\]]{0,80}\]|<[^>]{0,80}>")  # Such as [laughs], which takes no time to say.
_DIGIT_LETTERS, _CHARACTER_LETTERS = 5, 2  # What a digit, and a character of an unspaced script, take to say.
_TURN_BREAK, _SENTENCE_BREAK, _CLAUSE_BREAK = 1.0, 0.8, 0.3
_DRAWL, _STRAY_MS = 1.5, 200  # A word may take this many times its usual length, and this much more.
_FADING_MS = 400  # The last word of a phrase is slower, and its sound dies away.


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
    """Return tokens in order of time, none of which overlaps the next.

    Whisper gives a word the pause or the "uh" before it too, so one that is far too long keeps only its last part.
    """
    keyed = [(word, keys) for word in words if (keys := list(filter(None, map(_key, _TOKEN.findall(word.text)))))]
    pace = median((word.end - word.start) / sum(map(_letters, keys)) for word, keys in keyed) if keyed else 0
    tokens, free_from = list[Spoken](), 0
    for word, keys in keyed:
        longest = round(_DRAWL * pace * sum(map(_letters, keys))) + _FADING_MS * (not word.text[-1].isalnum())
        start = max(word.start if word.end - word.start < longest + _STRAY_MS else word.end - longest, free_from)
        free_from = max(word.end, start)
        tokens += _shared_out(keys, start, free_from)
    return tokens


def _shared_out(keys: list[str], start: int, end: int) -> Iterator[Spoken]:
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
