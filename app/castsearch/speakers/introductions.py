"""Suggest names for an episode's unnamed voices, from its feed's people and from how people are introduced."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import regex

from castsearch.chapters.talk import Said
from castsearch.text.names import is_name, name_parts
from castsearch.text.word_classes import NAME, word_classes

_OPENING = 1_000  # Words. People are introduced within so many.
LEAST_SHARE = 0.02  # Of the words. A voice with less may be an advertisement or a clip.
_ENOUGH, _CLEAR_LEAD = 2.0, 1.0
_QUOTED = 110  # Characters.

_WORD = r"\p{Lu}[\p{L}-]*(?:['’]\p{Lu}\p{L}+)?(?<=\p{Ll})"
_LATER_WORD = rf" (?:\p{{Lu}}\. |(?:de|van|von|der|al) )?{_WORD}"
_NAME = rf"(?:(?:Dr|Prof|Mr|Mrs|Ms)\.? )?(?P<name>{_WORD}(?:{_LATER_WORD}){{0,2}}+)(?![\w'’])"
_ONESELF = regex.compile(
    rf"\b(?i:i['’]m|i am|my name(?: is|['’]s)|je m['’]appelle|je suis|ich bin|mein name ist|me llamo|mi chiamo|ik ben)"
    rf"(?: your (?:co-?)?host)?,? {_NAME}"
)
_ANOTHER = regex.compile(
    r"\b(?i:guests? (?:today |this week |tonight )?is|joined (?:today )?by|joining (?:me|us) (?:today |now )?is"
    r"|(?:conversation|interview|talking|speaking|talk|speak|chatting|chat|here) with|(?:talking|speaking) to"
    rf"|with (?:me|us) (?:today |now )?is|welcome|we have|we['’]ve got|here['’]s|i bring you),? {_NAME}"
)
_ADDRESSED = regex.compile(
    rf"(?:^|[.?!] )(?:(?:So|And|Now|Well|Okay),? )?{_NAME}, (?=(?:welcome|thank|you|what|how|why|can|do|tell)\b)"
    rf"|(?:, |\b(?i:thanks|thank you|hi|hello|hey),? ){_NAME}[.?!]"
)


@dataclass(frozen=True)
class NameGuess:
    label: str
    name: str
    reason: str


class _Turn(NamedTuple):
    speaker: str
    text: str
    words_before: int


class _Clue(NamedTuple):
    speaker: str
    name: str
    weight: float  # Below zero where it says that the speaker is someone else.
    reason: str


def guess_names(segments: Sequence[Said], people: Mapping[str, str | None]) -> list[NameGuess]:
    """`people` are the feed's, with their roles. A name is offered only where one voice clearly fits it best."""
    turns = list(_turns(segments))
    words = Counter[str]()
    for turn in turns:
        words[turn.speaker] += turn.text.count(" ") + 1
    voices = [speaker for speaker, count in words.most_common() if count >= LEAST_SHARE * words.total()]
    turns = [turn for turn in turns if turn.speaker in voices]
    clues = [*_introductions(turns, voices), *_roles(turns, voices, people)]
    introduced = [*people, *filter(is_name, words), *(clue.name for clue in clues)]
    clues += _addresses(turns)
    scores, reasons = defaultdict[tuple[str, str], float](float), dict[tuple[str, str], str]()
    for clue in sorted(clues, key=lambda clue: -clue.weight):
        if name := _in_full(clue.name, introduced, people):
            scores[clue.speaker, name] += clue.weight
            reasons.setdefault((clue.speaker, name), clue.reason)
    taken = {name_parts(speaker) for speaker in words if is_name(speaker)}
    left = {pair: score for pair, score in scores.items() if not is_name(pair[0]) and name_parts(pair[1]) not in taken}
    guesses = []
    while left:
        (label, name), score = max(left.items(), key=lambda each: each[1])
        rivals = {pair: left.pop(pair) for pair in list(left) if label == pair[0] or name == pair[1]}
        del rivals[label, name]
        if score >= max(_ENOUGH, max(rivals.values(), default=0) + _CLEAR_LEAD):
            guesses.append(NameGuess(label, name, reasons[label, name]))
    return sorted(guesses, key=lambda guess: guess.label)


def _turns(segments: Sequence[Said]) -> Iterator[_Turn]:
    words = 0
    for speaker, own in groupby(segments, lambda segment: segment.speaker):
        text = " ".join(segment.text for segment in own)
        if speaker:
            yield _Turn(speaker, text, words)
        words += text.count(" ") + 1


def _introductions(turns: Sequence[_Turn], voices: Sequence[str]) -> Iterator[_Clue]:
    for at, turn in enumerate(turns):
        if turn.words_before > _OPENING:
            return
        for name, said in _names_in(_ONESELF, turn.text):
            yield _Clue(turn.speaker, name, 4, f"Says “{said}”")
        presented = list(_names_in(_ANOTHER, turn.text))
        others = [voice for voice in voices if voice != turn.speaker]
        for name, said in presented:
            reason = f"{turn.speaker} says “{said}”"
            yield _Clue(turn.speaker, name, -4, reason)
            if len(others) == 1:
                yield _Clue(others[0], name, 2.5 if " " in name else 1, reason)
            elif name == presented[-1][0] and at + 1 < len(turns):
                yield _Clue(turns[at + 1].speaker, name, 1.5, reason)


def _roles(turns: Sequence[_Turn], voices: Sequence[str], people: Mapping[str, str | None]) -> Iterator[_Clue]:
    """A feed's one host is the voice that asks most, and its one guest is the other of two."""
    asked, spoken = Counter[str](), Counter[str]()
    for turn in turns:
        asked[turn.speaker] += len(re.findall("[?？؟]", turn.text))
        spoken[turn.speaker] += len(turn.text)
    askers = sorted(voices, key=lambda voice: -asked[voice] / spoken[voice])
    rates = [asked[voice] / spoken[voice] for voice in askers]
    hosts, guests = ([name for name, role in people.items() if role == wanted] for wanted in ("host", "guest"))
    if len(voices) == len(people) == 1:
        yield _Clue(voices[0], next(iter(people)), 2, "The feed names one person, and there is one voice.")
    if len(voices) > 1 and rates[0] > 1.5 * rates[1]:
        if len(hosts) == 1:
            yield _Clue(askers[0], hosts[0], 2, "The feed names one host, and this voice asks the questions.")
        if len(guests) == 1 and len(voices) == 2:
            yield _Clue(askers[1], guests[0], 2, "The feed names one guest, and this voice answers the questions.")


def _addresses(turns: Sequence[_Turn]) -> Iterator[_Clue]:
    """Someone who is called by name speaks next, or has just spoken if the name opens a turn."""
    for at, turn in enumerate(turns):
        for match in _ADDRESSED.finditer(turn.text):
            reason = f"{turn.speaker} says “{_around(match)}”"
            yield _Clue(turn.speaker, match["name"], -1, reason)
            answers = match.end() < _QUOTED / 2 and "?" not in turn.text
            if 0 <= (other := at - 1 if answers else at + 1) < len(turns):
                yield _Clue(turns[other].speaker, match["name"], 0.75, reason)


def _names_in(pattern: regex.Pattern, text: str) -> Iterator[tuple[str, str]]:
    """Yield each name that a pattern finds, with the words around it. "I'm American" has none."""
    for match in pattern.finditer(text):
        before = text[: match.end("name")].split()[-8:]
        if word_classes([*before, *text[match.end("name") :].split(" ")[1:3]])[len(before) - 1] == NAME:
            yield match["name"], _around(match)


def _around(match: regex.Match) -> str:
    text = match.string
    start = max(text.rfind(mark, 0, match.start("name")) for mark in (". ", "? ", "! "))
    said = text[start + 1 : match.end()].strip(" .")
    return said if len(said) <= _QUOTED else "…" + said[-_QUOTED:].partition(" ")[2]


def _in_full(name: str, introduced: Sequence[str], people: Mapping[str, str | None]) -> str | None:
    """Return the fullest form of a name, in the feed's spelling if it has one. None if nobody or several have it."""
    parts = name_parts(name)
    fits = {each: own for each in introduced if parts and (own := name_parts(each))[: len(parts)] == parts}
    fullest = max(fits, key=lambda each: (each in people, len(fits[each])), default=None)
    one = fullest and all(
        own == fits[fullest][: len(own)] or own[: len(fits[fullest])] == fits[fullest] for own in fits.values()
    )
    return fullest if one else None
