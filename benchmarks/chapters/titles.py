"""Fit the weights that choose a chapter's title, and score titles against an editor's."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.chapters.measures import Known
from castsearch.chapters.boundaries import chapter_starts, fitted_weights
from castsearch.chapters.salience import Salience
from castsearch.chapters.titles import (
    Encode,
    Features,
    Phrases,
    TitleWeights,
    meaning_features,
    shortlist,
    title_chapters,
)
from castsearch.text.languages import is_stop_word, term
from castsearch.text.words import split_words

SHRINKAGE = 0.003

Example = tuple[Features, np.ndarray, float]  # A chapter's phrases, their worth as its title, and its weight.


class TitledSet:
    """The episodes of a set that have titles. The set stands in for the archive that tells which words are usual."""

    def __init__(self, episodes: Sequence[Known]) -> None:
        self.episodes = [each for each in episodes if each.headings]
        self._words = sum(len(each.talk) for each in episodes)
        self._counts: Counter[str] = Counter()
        for talk in (each.talk for each in episodes):
            self._counts.update(dict(zip(talk.term_names, np.bincount(talk.terms + 1)[1:].tolist(), strict=True)))

    def salience(self, episode: Known, starts: Sequence[int]) -> Salience:
        rates = np.array([self._counts[name] for name in episode.talk.term_names]) / self._words
        return Salience(episode.talk, starts, rates)

    def score(self, episode: Known, starts: Sequence[int], encode: Encode | None, weights: TitleWeights) -> list[float]:
        """Each title's overlap with the editor's title at the middle of its chapter."""
        salience = self.salience(episode, starts)
        titles = title_chapters(episode.talk, salience, encode, weights)
        return list(map(overlap, titles, editors_titles(episode, salience)))


def overlap(first: str, second: str) -> float:
    """The F1 between the stems of two titles."""
    a, b = _stems(first), _stems(second)
    return 2 * len(a & b) / max(len(a) + len(b), 1)


def _worth(phrase: str, title: str) -> float:
    """A stray word harms a title more than a missing one."""
    return overlap(phrase, title) ** 2 * (len(_stems(phrase) & _stems(title)) / max(len(_stems(phrase)), 1)) ** 0.5


@cache
def _stems(text: str) -> set[str]:
    return {term(word, "en") for word in split_words(text) if not is_stop_word(word, "en")}


def editors_titles(episode: Known, salience: Salience) -> list[str]:
    times, titles = zip(*episode.headings, strict=True)
    middles = episode.seconds[(salience.bounds[:-1] + salience.bounds[1:]) // 2]
    return [titles[max(at - 1, 0)] for at in np.searchsorted(times, middles, "right")]


def fit_title_weights(sets: Sequence[TitledSet], encode: Encode, left_out: Sequence[Known] = ()) -> TitleWeights:
    """Fit on found chapters, since a title must allow for a start that is a little out. Every set counts equally."""
    chapters = []
    for titled in sets:
        episodes = [each for each in titled.episodes if each not in left_out]
        for episode in episodes:
            salience = titled.salience(episode, chapter_starts(episode.talk, fitted_weights()))
            phrases, weight = Phrases(episode.talk, salience), 1 / sum(len(each.headings) for each in episodes)
            features = phrases.features()
            for at, (span, title) in enumerate(
                zip(salience.chapters(), editors_titles(episode, salience), strict=True)
            ):
                chapters.append((episode.talk, phrases, features, at, span, title, weight))
    examples = []
    for _, phrases, features, at, _, title, weight in chapters:
        own = phrases.of_chapter(at)
        overlaps = np.array([_worth(phrases.text(phrase), title) for phrase in own.tolist()])
        examples.append(({name: values[own] for name, values in features.items()}, overlaps, weight))
    use, examples = _fit(examples), []
    scores_of = {phrases: phrases.scores(TitleWeights(use, {})) for phrases in {each[1] for each in chapters}}
    for talk, phrases, _, at, (first, beyond), title, weight in chapters:
        texts, scores = shortlist(phrases, scores_of[phrases], at, beyond - first)
        if len(texts) > 1:
            overlaps = np.array([_worth(text, title) for text in texts])
            examples.append((meaning_features(talk, first, beyond, scores, list(map(encode, texts))), overlaps, weight))
    return TitleWeights(use, _fit(examples))


def _fit(examples: Sequence[Example]) -> dict[str, float]:
    """Maximise the log of the expected worth, if a phrase is drawn by the softmax of its score."""
    prepared = [
        (np.array(list(features.values()), float), overlaps, weight * overlaps.max())
        for features, overlaps, weight in examples
        if overlaps.any()
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = SHRINKAGE * weights @ weights / 2, SHRINKAGE * weights
        for values, worth, weight in prepared:
            chances = softmax(weights @ values)
            expected = chances @ worth
            total -= weight * np.log(expected)
            gradient += weight * (values @ (chances * (1 - worth / expected)))
        return total, gradient

    names = list(examples[0][0])
    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-6).x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))
