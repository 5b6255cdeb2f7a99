"""Ranks the noun phrases of a topic's most typical segments by how well each would name it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from castsearch.text import languages
from castsearch.text.fillers import SMALL_TALK, can_carry_a_subject
from castsearch.text.noun_phrases import find_noun_phrases, phrase_text
from castsearch.text.words import is_unspaced, split_words

MOST_WORDS = 3
LEAST_SEGMENTS = 3  # That must say a phrase of several words.
MOST_FROM_AN_EPISODE = 1.5  # Segments. One guest's pet phrase names no topic.
PART_WEIGHT = 0.4  # Of a use within a longer phrase.
PHRASE_BONUS = 1.6  # "Job search" tells more than either word, as far as both belong to the topic.
PLURAL_SHARE = 0.2  # "Meetings" is a subject, and "meeting" only a word.


class TermWeight(NamedTuple):
    word: str
    salience: float
    exclusivity: float  # The topic's share of the term's salience in all topics.


@dataclass(frozen=True)
class Phrase:
    text: str
    terms: frozenset[str]
    score: float


class _Use(NamedTuple):
    whole: bool  # It is no part of a longer phrase.
    segment: int
    text: str
    opens_sentence: bool


def phrases(leading: Mapping[str, TermWeight], typical: Sequence[tuple[int, str]]) -> list[Phrase]:
    """List the phrases of some (episode, segment's text), best first. The bare terms follow, with no score."""
    language, lines = next(iter(leading)).partition(":")[0], [text for _, text in typical]

    def scored(text: str, terms: frozenset[str], segments: float) -> Phrase:
        known = [leading.get(term, TermWeight("", 0, 0)) for term in terms]
        weight = sum(each.salience * each.exclusivity**0.5 for each in known)
        bonus = PHRASE_BONUS * min(each.exclusivity for each in known) if len(known) > 1 and " " in text else 0
        return Phrase(text, terms, (weight * segments) ** 0.5 * (1 + bonus))

    found = []
    for uses in _uses(lines, language, leading):
        segments = {use.segment: 1 if use.whole else PART_WEIGHT for use in sorted(uses)}
        text = _usual_spelling(uses)
        if " " not in text or len(segments) >= LEAST_SEGMENTS:
            episodes = defaultdict[int, float](float)
            for at, weight in segments.items():
                episodes[typical[at][0]] += weight
            spread = sum(min(weight, MOST_FROM_AN_EPISODE) for weight in episodes.values())
            found.append(scored(text, _terms_in(text, language), spread))
    for term, (word, *_) in leading.items():  # A script without spaces shows no phrases, so its pairs stand alone.
        saying = sum(word in line for line in lines) if len(word) > 1 and is_unspaced(word) else 0
        found.append(scored(word, frozenset({term}), saying))
    return sorted((phrase for phrase in found if phrase.terms), key=lambda phrase: -phrase.score)


def _uses(lines: Sequence[str], language: str, leading: Mapping[str, TermWeight]) -> Iterator[list[_Use]]:
    """Yield the uses of each short noun phrase that holds a leading term."""
    words = [(at, word) for at, line in enumerate(lines) for word in line.split() if not is_unspaced(word)]
    if not words:
        return
    segment_of, written = zip(*words, strict=True)
    opens_segment = np.diff(segment_of, prepend=-1) != 0
    found = find_noun_phrases(written, language, opens_segment)
    with_leading = {word for word in set(written) if not leading.keys().isdisjoint(_terms_in(word, language))}
    before = np.cumsum([0, *map(with_leading.__contains__, written)])
    wanted = (before[found.stops] > before[found.starts]) & (found.stops - found.starts <= MOST_WORDS + found.linked)
    columns, uses = (found.keys, found.starts, found.stops, found.whole), defaultdict(list)
    for key, start, stop, whole in zip(*(column[wanted].tolist() for column in columns), strict=True):
        opens = opens_segment[start] or written[start - 1].endswith((".", "?", "!", ":"))
        uses[key].append(_Use(whole, segment_of[start], phrase_text(written[start:stop]), opens))
    yield from uses.values()


def _usual_spelling(uses: Sequence[_Use]) -> str:
    """Capitals tell nothing where a sentence opens, and only a phrase that stands alone shows its usual number."""
    inner = [use for use in uses if not use.opens_sentence] or uses
    counts = Counter(use.text for use in [use for use in inner if use.whole] or inner)
    text = counts.most_common(1)[0][0]
    if counts[f"{text}s"] >= PLURAL_SHARE * counts.total():
        text += "s"
    return text.lower() if 3 * counts[text.lower()] >= counts[text] else text  # A name is hardly ever written small.


@lru_cache(maxsize=100_000)
def _terms_in(text: str, language: str) -> frozenset[str]:
    """Return the terms of the words that carry a subject."""
    return frozenset(
        languages.term(word, language)
        for word in split_words(text)
        if word not in SMALL_TALK and can_carry_a_subject(word, language) and not languages.is_stop_word(word, language)
    )
