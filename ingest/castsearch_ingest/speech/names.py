"""Spell names as we know them.

A prompt makes Whisper skip speech and write the prompt's words where nobody said them. So a window is first read
without one. If something in it sounds like a known name, it is read again with that name as the prompt. Only the name
is taken from the second reading, and only in place of words that sound like it.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import regex
from rapidfuzz import fuzz, process

from castsearch_ingest.speech.guards import has_loop
from castsearch_ingest.speech.whisper import Encoded, Guess, Reading, Whisper
from castsearch_ingest.speech.words import spelling

MOST_PROMPTED = 8
MOST_WORDS = 5  # That a name is misheard as.
DOUBTED = 0.7  # A word's probability.
# How alike, out of 100, words must sound to a name. Whisper gives a capital to what it takes for one.
ALIKE_DOUBTED_NAME, ALIKE_DOUBTED_WORDS, ALIKE_SURE_NAME = 62, 75, 100
ALIKE_REPLACED, ALIKE_SPELLING = 55, 85
LEAST_ODDS = 0.25  # Of a name against the words that it replaces, unless it only spells them otherwise.
DOUBTED_WORD_FIT = 10  # A doubted word during a name is likely a piece of it, even if it sounds unlike.

_SOUNDS = [
    (regex.compile(letters), sound)
    for letters, sound in (
        ("ph", "f"), ("c(?=[eiy])|z", "s"), ("[cq]", "k"), ("x", "ks"), ("w", "v"), ("h", ""),
        ("[eiy]", "i"), ("u", "o"), (r"(.)\1+", r"\1"),
    )
]  # fmt: skip
_POSSESSIVE = regex.compile(r"['’]s\b")
_WORD = regex.compile(r"\w+")
_MARKED = regex.compile(r"(\W*)(.*?)(\W*)$", regex.DOTALL)


def with_names(whisper: Whisper, window: Encoded, reading: Reading, language: str, names: Sequence[str]) -> Reading:
    """Return the reading, with each of `names` that is said in the window spelled as given."""
    if not (suspected := suspected_names(reading.guesses, names)):
        return reading
    prompted = whisper.read([window], language, f"{', '.join(suspected)}.")[0]
    if has_loop(prompted):  # It only recited the prompt.
        return reading
    return replace(reading, guesses=take_names(reading.guesses, prompted.guesses, suspected))


def suspected_names(guesses: Sequence[Guess], names: Sequence[str]) -> list[str]:
    """List the names that may have been misheard in these words, the likeliest first."""
    if not (names and guesses):
        return []
    stretches = _stretches(0, len(guesses))
    likeness = process.cdist(names, [_text(guesses[each]) for each in stretches], scorer=fuzz.ratio, processor=_sound)
    margins = likeness - [_likeness_needed(guesses[each]) for each in stretches]
    for row in np.flatnonzero(margins.max(axis=1) >= 0).tolist():
        for right in _places_of(names[row], guesses):
            margins[row, [each.start < right.stop and right.start < each.stop for each in stretches]] = -1
    best = margins.max(axis=1)
    found = [names[row] for row in np.argsort(-best, kind="stable") if best[row] >= 0]
    return found[:MOST_PROMPTED]


def take_names(plain: Sequence[Guess], prompted: Sequence[Guess], names: Sequence[str]) -> list[Guess]:
    """Put each name of the prompted reading in place of the plain words at that time, if they sound like it."""
    guesses = list(plain)
    for name in sorted(names, key=len, reverse=True):  # A whole name goes before its parts.
        for place in _places_of(name, prompted):
            new = prompted[place]
            during = [at for at, old in enumerate(guesses) if new[0].start <= (old.start + old.end) / 2 <= new[-1].end]
            if not during or any(_places_of(name, guesses[during[0] : during[-1] + 1])):
                continue
            # A reading that skipped some words stretches the name over them.
            stretches = _stretches(during[0], during[-1] + 1)
            old = stretches[int(np.argmax([_fit(name, guesses[each]) for each in stretches]))]
            if _may_replace(name, guesses[old], new):
                guesses[old] = _in_place_of(guesses[old], new)
    return guesses


def _may_replace(name: str, old: Sequence[Guess], new: Sequence[Guess]) -> bool:
    """A prompt can turn words into any similar name. Their probabilities are taken without it, so they are a check."""
    likeness = fuzz.ratio(name, _text(old), processor=_sound)
    is_a_spelling = likeness >= ALIKE_SPELLING and any(map(_has_capital, old))
    return is_a_spelling or (likeness >= ALIKE_REPLACED and _probability(new) >= LEAST_ODDS * _probability(old))


def _probability(words: Sequence[Guess]) -> float:
    return float(np.mean([guess.probability for guess in words]))


def _stretches(start: int, stop: int) -> list[slice]:
    return [slice(at, at + size) for size in range(1, MOST_WORDS + 1) for at in range(start, stop - size + 1)]


def _fit(name: str, words: Sequence[Guess]) -> float:
    doubted = sum(guess.probability < DOUBTED for guess in words)
    return fuzz.ratio(name, _text(words), processor=_sound) + DOUBTED_WORD_FIT * doubted


def _text(guesses: Sequence[Guess]) -> str:
    return "".join(guess.text for guess in guesses)


def _places_of(name: str, guesses: Sequence[Guess]) -> Iterator[slice]:
    """Find the whole words that spell a name."""
    wanted = _bare(name)
    for start in range(len(guesses)):
        text = ""
        for stop in range(start + 1, len(guesses) + 1):
            text += guesses[stop - 1].text
            if _bare(text) == wanted:
                yield slice(start, stop)
            if _bare(text) == wanted or not wanted.startswith(_bare(text)):
                break


def _in_place_of(old: Sequence[Guess], new: Sequence[Guess]) -> list[Guess]:
    """Give the new words the time and probability of the old ones, and the spaces and marks around them."""
    opening, _, closing = _parts(_text(old))
    texts = [guess.text for guess in new]
    texts[0] = opening + "".join(_parts(texts[0])[1:])
    texts[-1] = "".join(_parts(texts[-1])[:2]) + closing
    edges = np.clip(
        [old[0].start, *(guess.start for guess in new[1:]), old[-1].end], old[0].start, old[-1].end
    ).tolist()
    return [Guess(text, edges[at], edges[at + 1], _probability(old)) for at, text in enumerate(texts)]


def _parts(text: str) -> tuple[str, str, str]:
    """Split words into the marks before them, themselves, and the marks after them."""
    opening, words, closing = _MARKED.findall(text)[0]
    return opening, words, closing


@lru_cache(maxsize=2000)
def _bare(text: str) -> str:
    return " ".join(_WORD.findall(_POSSESSIVE.sub("", text).casefold()))


def _likeness_needed(words: Sequence[Guess]) -> float:
    doubted = [guess for guess in words if guess.probability < DOUBTED]
    if any(map(_has_capital, doubted)):
        return ALIKE_DOUBTED_NAME
    return ALIKE_DOUBTED_WORDS if doubted else ALIKE_SURE_NAME if any(map(_has_capital, words)) else np.inf


def _has_capital(guess: Guess) -> bool:
    return guess.text != guess.text.lower()


@lru_cache(maxsize=2000)
def _sound(text: str) -> str:
    """Reduce text to letters, with one for those that often stand for the same sound. It is rough, for any language."""
    key = spelling(unicodedata.normalize("NFKD", text))
    for letters, sound in _SOUNDS:
        key = letters.sub(sound, key)
    return key
