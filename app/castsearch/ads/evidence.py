"""The evidence that a sentence lies in a sponsor read, and for each place where that read might start or end.

An anchor is a sentence that credits a sponsor, gives an address or makes an offer. A read is grown from it to the left
and to the right. Each side's evidence is a row of numbers for every sentence at which it could stop.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from castsearch.ads.sentences import Said, Sentence, runs, sentences_of
from castsearch.ads.wording import CLUES, PHRASES, WORD_KINDS, spoken
from castsearch.text.fillers import SMALL_TALK, can_carry_a_subject
from castsearch.text.languages import DEFAULT_LANGUAGE, is_stop_word
from castsearch.text.words import fold

REACH = 2_400  # Characters on each side of an anchor: nearly three minutes.
MOST_SENTENCES = 48  # On each side.
USUAL_WORDS = 180
AROUND = 80  # Words after an opener, or before a closer, that are nearly always part of its read.
LAST_MINUTES = 2_000  # Characters. Guests say there where to find them.

_OPENERS, _CLOSERS = ("credit", "lead_in"), ("address", "offer")
_SIGNS = (*PHRASES, "sponsor", "repeated", "opens_turn", "closes_turn", "asks", "pitched", "chatty")
_SUMS = (*WORD_KINDS, "words", "repeated_words", "sponsor", "opens_turn", "credit", "return", "own_plug", "asks")
_HELD = ("credit", "lead_in", "address", "path", "offer", "call", "sign_off", "sponsor", "own_plug")
_SETTING = (
    "sponsor_uses",
    "sponsor_elsewhere",
    "at_the_end",
    "repeated_around",
    "pitch_around",
    "chat_around",
    "turns_around",
)
_LENGTHS = ("none", "log", "excess")
# The order of the numbers in a row.
SIDE = (
    *(f"{where}:{name}" for where in ("edge", "beyond") for name in _SIGNS),
    *(f"{anchor}:{name}" for anchor in ("opener", "closer") for name in (*_HELD, *_LENGTHS)),
)
FEATURES = (
    *(f"anchor:{name}" for name in ("opener", "closer", *_SIGNS, *_SETTING)),
    *(f"sum:{name}" for name in _SUMS),
    *(f"{side}:{name}" for side in ("left", "right") for name in SIDE),
)


@dataclass(frozen=True)
class Anchor:
    sentence: int
    own: np.ndarray  # The "anchor:" features.
    left: np.ndarray  # Row k holds the "sum:" and "left:" features of a read that starts k sentences earlier.
    right: np.ndarray


def excerpts(segments: Sequence[Said]) -> list[list[Sentence]]:
    """The parts of an episode that lie within reach of an anchor."""
    ends = np.cumsum([len(segment.text) for segment in segments])
    near = np.zeros(len(segments), bool)
    for position, segment in enumerate(segments):
        if CLUES.search(segment.text.lower()) and _may_hold_anchor(segment.text):
            first, last = np.searchsorted(ends, [ends[position] - len(segment.text) - REACH, ends[position] + REACH])
            near[first : last + 1] = True
    return [sentences_of(segments, range(first, beyond)) for first, beyond in runs(near)]


def _may_hold_anchor(text: str) -> bool:
    said = f" {' '.join(spoken(text))} "
    return any(PHRASES[name].search(said) for name in (*_OPENERS, *_CLOSERS))


class Evidence:
    """What each sentence of an excerpt shows. `repeated` is the share of each that other episodes say."""

    def __init__(self, segments: Sequence[Said], excerpt: Sequence[Sentence], repeated: np.ndarray) -> None:
        self._episode = " ".join(fold(segment.text) for segment in segments)
        left = np.cumsum([len(segment.text) for segment in segments][::-1])[::-1]
        self._at_the_end = [left[each.end.position] - each.end.offset < LAST_MINUTES for each in excerpt]
        self._said = "".join(f" {word}" for sentence in excerpt for word in sentence.words) + " "
        self._ends = np.cumsum([sum(map(len, sentence.words)) + len(sentence.words) for sentence in excerpt])
        self._matches = {name: list(pattern.finditer(self._said)) for name, pattern in PHRASES.items()}
        words = np.array([len(sentence.words) for sentence in excerpt])
        kinds = {
            name: np.array([sum(map(kind.__contains__, sentence.words)) for sentence in excerpt])
            for name, kind in WORD_KINDS.items()
        }
        opens_turn = np.array([sentence.opens_turn for sentence in excerpt])
        self.columns: dict[str, np.ndarray] = {
            **{
                name: self._sentences_with(found, name in (*_OPENERS, "full_credit"))
                for name, found in self._matches.items()
            },
            **{name: counts / 4 for name, counts in kinds.items()},
            "words": words / 20,
            "repeated": repeated,
            "repeated_words": repeated * words / 20,
            "opens_turn": opens_turn,
            "closes_turn": np.append(opens_turn[1:], False),
            "asks": np.array([sentence.asks for sentence in excerpt]),
            "pitched": kinds["pitch"] > 0,
            "chatty": kinds["chat"] + kinds["story"] + kinds["i"] > words / 8,
        }

    def anchors(self) -> Iterator[Anchor]:
        opens = np.any([self.columns[name] for name in _OPENERS], axis=0)
        closes = np.any([self.columns[name] for name in _CLOSERS], axis=0)
        for at in np.flatnonzero(opens | closes).tolist():
            mentions, elsewhere = self._sponsor(at, bool(opens[at]))
            columns = self.columns | {"sponsor": mentions}
            signs, sums, held = (np.array([columns[n] for n in names], float).T for names in (_SIGNS, _SUMS, _HELD))
            signs = np.vstack([signs, np.zeros(len(_SIGNS))])  # What lies beyond either end.
            sides = []
            for step in (-1, 1):
                rows = np.arange(at, len(mentions) if step > 0 else -1, step)[:MOST_SENTENCES]
                total = sums[rows].cumsum(axis=0) - sums[at]
                words = 20 * total[:, _SUMS.index("words")]
                lengths = [words == 0, np.log1p(words / 20), np.maximum(words / USUAL_WORDS - 1, 0)]
                whole = np.column_stack([np.maximum.accumulate(held[rows] * (rows != at)[:, None]), *lengths])
                by_anchor = [whole * opens[at], whole * ~opens[at]]
                sides.append(np.hstack([total, signs[rows], signs[rows + step], *by_anchor]))
            inward = sides[int(opens[at])]
            near = inward[:, _SUMS.index("words")] <= AROUND / 20
            around = dict(zip(_SUMS, inward[near][-1, : len(_SUMS)] + sums[at], strict=True))
            rates = [
                around[name] / max(around["words"], 1) for name in ("repeated_words", "pitch", "chat", "opens_turn")
            ]
            uses = np.log1p(mentions[max(at - 12, 0) : at + 12].sum())
            own = [opens[at], not opens[at], *signs[at], uses, elsewhere, self._at_the_end[at], *rates]
            yield Anchor(at, np.array(own), *sides)

    def _sentences_with(self, matches: Sequence[re.Match[str]], by_start: bool) -> np.ndarray:
        """A phrase that straddles two pieces of text belongs to the one that keeps it within the read."""
        found = np.zeros(len(self._ends), bool)
        found[np.searchsorted(self._ends, [m.start() + 1 if by_start else m.end() for m in matches])] = True
        return found

    def _sponsor(self, at: int, opens: bool) -> tuple[np.ndarray, float]:
        """Which sentences say the name that an anchor gives, and the share of its uses that lie outside the excerpt.

        A guest's own company is named all through an episode; a sponsor, in its read alone.
        """
        name = self._name_after_opener(at) if opens else self._name_in_address(at)
        if not name:
            return np.zeros(len(self._ends), bool), 0.0
        uses = list(re.finditer(f" {' ?'.join(name)}s?(?= )", self._said))
        near = sum(abs(use.start() - self._ends[at]) < REACH / 2 for use in uses)
        in_episode = len(re.findall(rf"{name}(?<!\w{name})s?\b", self._episode))
        return self._sentences_with(uses, by_start=False), max(in_episode - near, 0) / (in_episode + 4)

    def _name_after_opener(self, at: int) -> str | None:
        start = self._ends[at - 1] if at else 0
        openers = [m for name in _OPENERS for m in self._matches[name] if start <= m.start() < self._ends[at]]
        following = self._said[openers[0].end() : openers[0].end() + 80].split()[:6]
        names = [word for word in following if _can_be_a_name(word)]
        # The word that the read goes on to use most, with a lean towards the first.
        ahead = self._said[start : start + REACH // 2]
        return max(names, key=lambda word: ahead.count(f" {word} ") - names.index(word), default=None)

    def _name_in_address(self, at: int) -> str | None:
        """The nearest address's domain, or the word in it that is said most: "acme" for "tryacme dot com"."""
        end = self._ends[at]
        address = min(self._matches["address"], key=lambda match: abs(match.end() - end), default=None)
        if address is None or abs(address.end() - end) > REACH / 6:
            return None
        domain = address[0].split()[0]
        before = self._said[max(address.start() - REACH // 2, 0) : address.start()].split()
        parts = [word for word in before if word in domain and 3 * len(word) > len(domain) and _can_be_a_name(word)]
        if len(domain) == 1:  # Spelt out.
            return next(
                (match[0].split()[0] for match in self._matches["address"][::-1] if match.end() < address.end()), None
            )
        return domain if before.count(domain) > 1 else max(parts, key=parts.count, default=domain)


def _can_be_a_name(word: str) -> bool:
    plain = is_stop_word(word, DEFAULT_LANGUAGE) or word in SMALL_TALK or word in ("friends", "dot", "slash")
    return not plain and can_carry_a_subject(word, DEFAULT_LANGUAGE)
