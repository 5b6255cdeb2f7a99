"""Title each chapter in its own words: one noun phrase, or a short question that is asked as it opens.

Fitted weights rank the chapter's noun phrases by how they are used. Where there are embeddings, the best few are
encoded, and ranked again with their closeness to the chapter.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from castsearch.chapters.boundaries import is_introduction
from castsearch.chapters.places import FIRST_WORDS, INTRODUCTION, UNTITLED
from castsearch.chapters.salience import Salience
from castsearch.chapters.talk import ASKS, QUOTES, Talk
from castsearch.text import languages
from castsearch.text.fillers import NO_KEYWORDS
from castsearch.text.noun_phrases import find_noun_phrases, join_words, phrase_text
from castsearch.topics.model import unit_rows

WEIGHTS_FILE = Path(__file__).with_name("title_weights.json")  # benchmarks/chapter_fitting.py writes it.
LONGEST_TITLE = 100

# A chapter has at most one phrase encoded for so many words, so that the cost is a small share of embedding it.
_WORDS_AN_ENCODING, _FEWEST_ENCODED, _MOST_ENCODED = 150, 2, 8
_WITHIN_REACH = 2.5  # Meaning seldom lifts a phrase whose score is further below the best.
_OPENING = 40  # Words. A subject is usually named as it is taken up.
_STRETCHES = 6
# These are set by reading titles, since word overlap with an editor's does not tell whether a title can be understood.
_LONE_WORD, _COMMON_AND_RARE, _MEANING = 5.5, (2.7, 3.9), 2.0
# Added to the fitted weights. Words that meet only once or twice may be no phrase, or a passing detail.
_CAUTION = {
    "uses": 0.3,
    "share of the episode's uses": 0.4,
    "several words, said once": -1,
    "more words": -0.5,
    "whole": 1.0,
}
_USES_READ = 12
_HEADING = re.compile(r"""["“„«] ?(\w[^"“”„«»]{8,90}?)[ ,.]*["”“»]""")
_ANNOUNCING = re.compile(r"(?i)\b(?:titled|entitled|called|item|topic|section|segment|story|question|chapter|next)\b")
_REPORTING = re.compile(r"(?i)\b(?:like|say|says|said|saying|ask|asks|asked|think|thinking|thought|go|goes)\W*$")
_QUESTION = re.compile(r"(?:(?:So|And|But|Now|Well),? )*((?i:what|how|why|when|where|who|which)\b[\w'’ -]+\?)")
_LEANS_ON_CONTEXT = re.compile(
    r"(?i)\b(?:it|its|that|this|these|those|they|them|their|he|his|she|her|there|here|like|else|mean|talking)\b"
)
_LONGEST_QUESTION = 9
# Nouns that frame a subject and are none.
_FRAMING = """advice answer area aspect case chat concept conversation element essence experience insight lesson
    level order piece post question reason role segue side standpoint story term thought thread tip topic type
    version"""
_GENERAL_TERMS = frozenset(languages.term(word, "en") for word in (*_FRAMING.split(), *NO_KEYWORDS))

Encode = Callable[[str], np.ndarray]  # A phrase becomes a unit vector, in the space of the passages' embeddings.
Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class TitleWeights:
    use: dict[str, float]  # By the names in `Phrases.features`.
    meaning: dict[str, float]  # By the names in `meaning_features`.


@cache
def fitted_title_weights() -> TitleWeights:
    return TitleWeights(**json.loads(WEIGHTS_FILE.read_bytes()))


class Phrases:
    """Each distinct noun phrase of each chapter, in the order of the chapters."""

    def __init__(self, talk: Talk, salience: Salience) -> None:
        self._talk, self._salience = talk, salience
        self._uses = uses = find_noun_phrases(talk.written, talk.language, talk.sentence_starts)
        chapters = np.searchsorted(salience.bounds, uses.starts, "right") - 1
        self._order = order = np.lexsort((uses.starts, uses.keys, chapters))
        keys = uses.keys[order]
        self._firsts = np.flatnonzero((np.diff(chapters[order], prepend=-1) != 0) | (keys != np.roll(keys, 1)))
        self._counts = np.diff(self._firsts, append=len(order))
        self._chapters = chapters[order][self._firsts]

    def of_chapter(self, chapter: int) -> np.ndarray:
        return np.arange(*np.searchsorted(self._chapters, [chapter, chapter + 1]))

    def text(self, phrase: int) -> str:
        """Its commonest spelling. A capital letter that opens a sentence says little."""
        uses = self._order[self._firsts[phrase] :][: min(self._counts[phrase], _USES_READ)]
        spellings: Counter[str] = Counter()
        for start, stop in zip(self._uses.starts[uses].tolist(), self._uses.stops[uses].tolist(), strict=True):
            spellings[phrase_text(self._talk.written[start:stop])] += 1 if self._talk.sentence_starts[start] else 10
        return spellings.most_common(1)[0][0]

    def scores(self, weights: TitleWeights) -> np.ndarray:
        """Score each phrase. A lone common word is marked down, since it seldom tells a reader the subject."""
        features = self.features()
        common = np.interp(features["rarity"], _COMMON_AND_RARE, (1, 0.3))
        alone = ~(features["two words"] | features["more words"])
        empty = (features["a speaker"] == 1) | (features["a general word"] & alone)
        doubt = _LONE_WORD * (alone * common * (1 - 0.45 * features["name"]) + empty)
        return weighed(features, {name: own + _CAUTION.get(name, 0) for name, own in weights.use.items()}) - doubt

    def features(self) -> Features:
        talk, salience, uses, order, counts = self._talk, self._salience, self._uses, self._order, self._counts
        chapters, first, starts = self._chapters, order[self._firsts], uses.starts[order]

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(np.repeat(np.arange(len(counts)), counts), values, len(counts))

        def changes(values: np.ndarray) -> np.ndarray:
            changed = np.diff(values, prepend=0) != 0
            changed[self._firsts] = False
            return total(changed)

        lengths = (uses.stops - uses.starts)[first]
        places = np.minimum(uses.starts[first] + np.arange(5)[:, None], uses.stops[first] - 1)
        terms = talk.terms[places]  # Shape (5, phrases), with the last word repeated.
        counted = (np.arange(5)[:, None] < lengths) & (terms >= 0)
        weights, rarities = salience.in_chapters[chapters, terms], salience.rarity[terms]
        words = np.maximum(counted.sum(axis=0), 1)
        _, same, in_episode = np.unique(uses.keys, return_inverse=True, return_counts=True)
        into = starts - np.repeat(salience.bounds[chapters], counts)
        stretches = into * _STRETCHES // np.repeat(np.diff(salience.bounds)[chapters], counts)
        sentences = np.cumsum(talk.sentence_starts)
        asked = np.isin(sentences[starts], sentences[talk.marks & ASKS > 0])
        after_about = np.array([talk.written[at - 1] == "about" for at in starts.tolist()], bool)
        names = total(uses.names[order]) / counts
        general = np.array([*(term in _GENERAL_TERMS for term in talk.term_names), False])
        return {
            "uses": np.log(counts),
            "said once": counts == 1,
            "several words, said once": (counts == 1) & (lengths > 1),
            "several words, uses": np.log(counts) * (lengths > 1),
            "share of the episode's uses": np.log(counts / in_episode[same[first]]),
            "spread": np.log1p(changes(stretches)),
            "said by several": changes(talk.speakers[starts]) > 0,
            "opens": np.exp(-into[self._firsts] / _OPENING),
            "comes early": np.exp(-into[self._firsts] / (5 * _OPENING)),
            "asked about": total(asked & (into < 4 * _OPENING)) > 0,
            "talked about": np.log1p(total(after_about)),
            "whole": total(uses.whole[order]) / counts,
            "name": names,
            "full name": names * (lengths > 1),
            "two words": words == 2,
            "more words": words > 2,
            "linked": uses.linked[first],
            "most salient word": (weights * counted).max(axis=0),
            "mean salience": (weights * counted).sum(axis=0) / words,
            "least salient word": np.where(counted, weights, 1).min(axis=0),
            "a general word": (general[terms] & counted).any(axis=0),
            "rarity": (rarities * counted).sum(axis=0) / words / 3,
            "a speaker": (salience.speakers[terms] & counted).sum(axis=0) / words,
        }


def meaning_features(talk: Talk, first: int, beyond: int, scores: np.ndarray, vectors: list[np.ndarray]) -> Features:
    """Of a chapter's best phrases. Cosines are standardised among them, since each model has its own range."""
    assert talk.meanings is not None
    sizes = np.diff(np.clip(talk.segment_bounds, first, beyond)).astype(np.float32)
    start, opened, end = talk.drift(np.array([first, min(first + 4 * _OPENING, beyond), beyond]))
    cosines = unit_rows(np.array([sizes @ talk.meanings, end - start, opened - start])) @ np.array(vectors).T
    cosines = (cosines - cosines.mean(axis=1, keepdims=True)) / (cosines.std(axis=1, keepdims=True) + 1e-6)
    return {"use": scores, **dict(zip(("chapter", "what sets it apart", "opening"), cosines, strict=True))}


def shortlist(
    phrases: Phrases, scores: np.ndarray, chapter: int, words: int, taken: Sequence[str] = ()
) -> tuple[list[str], np.ndarray]:
    """The text and the score of a chapter's best phrases, best first."""
    own = phrases.of_chapter(chapter)
    most = min(max(words // _WORDS_AN_ENCODING, _FEWEST_ENCODED), _MOST_ENCODED)
    texts: dict[int, str] = {}
    for phrase in own[np.argsort(-scores[own], kind="stable")].tolist():
        if len(texts) == most or (texts and scores[phrase] < scores[next(iter(texts))] - _WITHIN_REACH):
            break
        if (text := phrases.text(phrase)) and not _is_taken(text, taken):
            texts[phrase] = text
    return list(texts.values()), scores[list(texts)]


def weighed(features: Features, weights: dict[str, float]) -> np.ndarray:
    return np.asarray(sum(weights[name] * feature for name, feature in features.items()))


def title_chapters(talk: Talk, salience: Salience, encode: Encode | None, weights: TitleWeights) -> list[str]:
    phrases = Phrases(talk, salience)
    all_scores = phrases.scores(weights)
    titles: list[str] = []
    for chapter, (first, beyond) in enumerate(salience.chapters()):
        if first == 0 and is_introduction(talk, beyond):
            titles.append(INTRODUCTION)
            continue
        texts, scores = shortlist(phrases, all_scores, chapter, beyond - first, titles)
        if encode and talk.meanings is not None and len(texts) > 1:
            features = meaning_features(talk, first, beyond, scores, list(map(encode, texts)))
            scores = weighed(features | {"use": scores / _MEANING}, weights.meaning)
        ranked = [texts[at] for at in np.argsort(-scores, kind="stable")]
        choices = [_heading(talk, first, beyond), _question(talk, first, beyond, ranked[:1]), *ranked]
        unused = (choice for choice in choices if choice and not _is_taken(choice, titles))
        titles.append(_tidied(next(unused, None) or _first_words(talk, first, beyond)))
    return titles


def _is_taken(text: str, titles: Sequence[str]) -> bool:
    """Whether an earlier title is the same, or this is only a word of the last one."""
    own, *others = ([word.rstrip("s") for word in each.lower().split()] for each in (text, *titles))
    return own in others or (len(own) == 1 and any(own[0] in other for other in others[-1:]))


def _tidied(text: str) -> str:
    text = re.sub(r" ?--+ ?", " – ", text).strip(" ,.–") or UNTITLED
    if text.partition(" ")[0].partition("-")[0].islower():  # "iPhone" keeps its spelling.
        text = text[0].upper() + text[1:]
    return text if len(text) <= LONGEST_TITLE else text[: LONGEST_TITLE - 1] + "…"


def _heading(talk: Talk, first: int, beyond: int) -> str | None:
    """A heading that is read out, as in: our next item is "Rates rise again"."""
    if not (talk.marks[first : first + _OPENING // 2] & QUOTES).any():
        return None
    opening = " ".join(talk.written[first : min(first + _OPENING, beyond)])
    quoted = _HEADING.search(opening)
    if not quoted or " " not in quoted[1] or _REPORTING.search(opening, 0, quoted.start()):
        return None
    return quoted[1] if _ANNOUNCING.search(opening, 0, quoted.start()) else None


def _question(talk: Talk, first: int, beyond: int, subjects: Sequence[str]) -> str | None:
    """A short question, early in the chapter, that names its subject and can be understood alone."""
    for last in (first + np.flatnonzero(talk.marks[first : min(first + 3 * _OPENING, beyond)] & ASKS)).tolist():
        start = first + int(np.flatnonzero(np.append(True, talk.sentence_starts[first + 1 : last + 1]))[-1])
        asked = _QUESTION.fullmatch(" ".join(talk.written[start : last + 1]))
        plain = asked and len(asked[1].split()) <= _LONGEST_QUESTION and not _LEANS_ON_CONTEXT.search(asked[1])
        if asked and plain and any(subject.lower() in asked[1].lower() for subject in subjects):
            return asked[1]
    return None


def _first_words(talk: Talk, first: int, beyond: int) -> str:
    return join_words(talk.written[first : min(first + FIRST_WORDS, beyond)])
