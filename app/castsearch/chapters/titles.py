"""A chapter's title, such as "Time warp attack and testnet4", from its own words."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from castsearch.chapters.talk import DASH, ENDS_SENTENCE, QUOTES, Talk
from castsearch.text.words import is_unspaced
from castsearch.topics.labels import label_from
from castsearch.topics.phrases import Phrase

LONGEST_TITLE = 100

_TERMS_TRIED, _USES_READ, _LONGEST_PHRASE = 7, 12, 3
_OPENING = 40  # Words. A subject is usually named as it is taken up.
_OPENING_BONUS, _PHRASE_BONUS = 1.5, 1.2
_PLAIN_WORD = 0.65  # What it is worth beside a phrase or a name.
_SECOND_PART = 0.45  # Its least score, as a share of the first part's.
_FIRST_WORDS = 8
_EDGES = re.compile(r"^[^\w#$€£]+|(?:['’]s)?[^\w+#%]*$")
_HEADING = re.compile(r"""["“„«] ?(\w[^"“”„«»]{8,90}?)[ ,.]*["”“»]""")
_ANNOUNCING = re.compile(r"(?i)\b(?:titled|entitled|called|item|topic|section|segment|story|question|chapter|next)\b")
# With no tagger, these tell English nouns from the verbs and adjectives that make poor titles.
_BEFORE_A_NOUN = re.compile(
    "the|an?|of|in|on|for|with|about|from|by|at|into|this|these|those|my|our|your|their|his|its|some|any|no|new"
)
_BEFORE_NO_NOUN = re.compile(
    r"i|you|we|they|he|she|it|to|can|could|will|would|should|be|been|is|are|was|very|\w+['’]\w+"
)
_NO_NOUN = re.compile(r"\w{2,}(?:[^e]ed|[^ip]ly)")


def title_chapters(talk: Talk, starts: Sequence[int], usual_rates: np.ndarray, names: Collection[str]) -> list[str]:
    """`usual_rates` is each term's share of the words elsewhere. `names` are the terms in the speakers' names."""
    said = talk.subject_places
    in_episode = np.bincount(talk.terms[said], minlength=len(talk.term_names))
    expected = usual_rates + 0.1 * in_episode / len(talk)
    interest = np.array([0.2 if term in names else 1 for term in talk.term_names])
    titles: list[str] = []
    for first, beyond in pairwise([*starts, len(talk)]):
        places = said[slice(*np.searchsorted(said, [first, beyond]))]
        terms = talk.terms[places]
        counts = np.bincount(terms, minlength=len(in_episode))
        salience = np.sqrt(counts) * np.log1p(counts / (beyond - first) / expected) * (counts / in_episode) ** 0.3
        salience[terms[places < first + _OPENING]] *= _OPENING_BONUS
        salience *= interest * np.where(counts > 1, 1, 0.6)
        present = np.flatnonzero(counts)
        phrases = [
            _best_phrase(talk, places[terms == term][:_USES_READ].tolist(), salience, range(first, beyond))
            for term in present[np.argsort(-salience[present], kind="stable")[:_TERMS_TRIED]].tolist()
        ]
        heading = _heading(talk, first, beyond)
        if heading is None or heading in titles:
            ranked = sorted(map(_discounted, phrases), key=lambda phrase: -phrase.score)
            heading = (
                label_from(ranked, titles, _least_shares(ranked[0])) if ranked else _first_words(talk, first, beyond)
            )
        titles.append(heading if len(heading) <= LONGEST_TITLE else heading[: LONGEST_TITLE - 1] + "…")
    return titles


def _is_plain_word(phrase: Phrase) -> bool:
    return phrase.text.isalpha() and phrase.text.islower()


def _discounted(phrase: Phrase) -> Phrase:
    return replace(phrase, score=_PLAIN_WORD * phrase.score) if _is_plain_word(phrase) else phrase


def _least_shares(first: Phrase) -> tuple[float, ...]:
    """A phrase can stand alone, but one word is glad of a second. A third part is too often a stray."""
    return (_SECOND_PART / (1 if " " in first.text else 2),)


def _heading(talk: Talk, first: int, beyond: int) -> str | None:
    """A heading that is read out, as in: our next item is "Rates rise again"."""
    if not (talk.marks[first : first + _OPENING // 2] & QUOTES).any():
        return None
    opening = " ".join(talk.written[first : min(first + _OPENING, beyond)])
    quoted = _HEADING.search(opening)
    if quoted and " " in quoted[1] and _ANNOUNCING.search(opening, 0, quoted.start()):
        return _without_dashes(quoted[1][0].upper() + quoted[1][1:])
    return None


def _first_words(talk: Talk, first: int, beyond: int) -> str:
    return _without_dashes(_joined(talk.written[first : min(first + _FIRST_WORDS, beyond)])) or "Untitled"


def _without_dashes(text: str) -> str:
    return re.sub(r" ?--+ ?", " – ", text).strip(" ,.–")


def _best_phrase(talk: Talk, places: list[int], salience: np.ndarray, chapter: range) -> Phrase:
    """A term as it is really said: alone, or in the phrase that it usually stands in."""
    uses: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for place in places:
        for start, terms in _runs_around(talk, place, chapter):
            uses[terms].append(start)
    best = Phrase("", frozenset(), -1)
    for terms, starts in uses.items():
        if len(starts) == 1 and len(terms) > 1 and (len(places) > 2 or starts[0] > chapter.start + _OPENING):
            continue
        strengths = [salience.item(term) for term in terms]
        score = (max(strengths) + sum(strengths)) / 2 * (len(starts) / len(places)) ** 0.4 * _PHRASE_BONUS ** len(terms)
        if score > best.score:
            text, nouniness = _as_written(talk, starts, len(terms))
            if score * nouniness > best.score:
                best = Phrase(text, frozenset(talk.term_names[term] for term in terms), score * nouniness)
    return best


def _runs_around(talk: Talk, place: int, chapter: range) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each run of different subject words, with no punctuation inside, that holds this place."""
    first = last = place
    while place - first < _LONGEST_PHRASE - 1 and first > chapter.start and talk.joins_next[first - 1]:
        first -= 1
    while last - place < _LONGEST_PHRASE - 1 and last + 1 < chapter.stop and talk.joins_next[last]:
        last += 1
    terms = talk.terms[first : last + 1].tolist()
    for start in range(first, place + 1):
        for end in range(place, min(last + 1, start + _LONGEST_PHRASE)):
            if len(set(run := terms[start - first : end + 1 - first])) == len(run):
                yield start, tuple(run)


def _as_written(talk: Talk, starts: list[int], length: int) -> tuple[str, float]:
    """The commonest spelling among the uses as a noun, and how sure it is that this is one."""
    spellings: dict[str, float] = defaultdict(float)
    votes = [0, 0]  # Against, and for.
    for start in starts:
        text = _trimmed(*talk.written[start : start + length])
        opens = start == 0 or talk.marks.item(start - 1) & ENDS_SENTENCE  # Then a capital letter means nothing.
        noun = None if opens else text != text.lower() or _heralds_noun(talk.written[start - 1])
        spellings[text] += 0.1 if opens else 1 + bool(noun)
        if noun is not None:
            votes[noun] += 1
    text = max(spellings, key=spellings.__getitem__)
    nouniness = (votes[True] + 0.5) / (sum(votes) + 1)
    return text, nouniness * (0.4 if _NO_NOUN.fullmatch(text.rpartition(" ")[2]) else 1)


@lru_cache(maxsize=50_000)
def _trimmed(*words: str) -> str:
    return _EDGES.sub("", max(DASH.split(_joined(words)), key=len))


@lru_cache(maxsize=50_000)
def _heralds_noun(written: str) -> bool | None:
    word = written.lower()
    return True if _BEFORE_A_NOUN.fullmatch(word) else False if _BEFORE_NO_NOUN.fullmatch(word) else None


def _joined(words: Sequence[str]) -> str:
    """Words of a script without spaces overlap by a character."""
    if (text := " ".join(words)).isascii():
        return " ".join(text.split())
    text = words[0]
    for before, word in pairwise(words):
        text += word[1:] if is_unspaced(before[-1:]) and before[-1] == word[:1] else f" {word}"
    return " ".join(text.split())
