"""Recognised words, and the cues that they make."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from castsearch_ingest.cues import Cue
from castsearch_ingest.spacing import separator

SENTENCE_ENDS = tuple(".?!…。？！؟।")
LONG_PAUSE_MS = 1000


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # It starts with a space if one comes before it, which in Chinese or Thai is rare.
    start: int
    end: int
    probability: float = 1.0  # The recogniser's own.


@dataclass(frozen=True, slots=True)
class Heard:
    """The words of one span."""

    words: list[Word]
    language: str | None  # None when nobody speaks.


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’»)").endswith(SENTENCE_ENDS)


def spelling(text: str) -> str:
    """The same for two hearings of a word that differ in case or punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


def to_cues(words: Sequence[Word], speakers: Sequence[int] | None = None) -> list[Cue]:
    """One cue a sentence, cut also at a long pause and where `speakers` (a number for each word) changes."""
    labels = [None] * len(words) if speakers is None else [f"Speaker {number + 1}" for number in speakers]
    cues = []
    for speaker, turn in groupby(zip(words, labels, strict=True), lambda pair: pair[1]):
        sentence: list[Word] = []
        for word, _ in turn:
            if sentence and _starts_a_cue(word, sentence[-1]):
                cues.append(_cue(sentence, speaker))
                sentence = []
            sentence.append(word)
        cues.append(_cue(sentence, speaker))
    return cues


def _starts_a_cue(word: Word, last: Word) -> bool:
    """A cue times only what follows a space, so in a script without spaces each word needs a cue of its own."""
    unspaced = not separator(last.text, word.text)
    return unspaced or ends_sentence(last.text) or word.start - last.end >= LONG_PAUSE_MS


def _cue(words: list[Word], speaker: str | None) -> Cue:
    text = ""
    starts: list[int] = []
    for word in words:
        text += word.text
        starts += [word.start] * (len(text.split()) - len(starts))
    return Cue(" ".join(text.split()), words[0].start, words[-1].end, speaker, tuple(starts))
