"""Choose the sentences that tell what a chapter and an episode are about: its gist, and its summary.

A sentence is worth the salience of its terms, less whatever makes it hard to read alone. The weights are set by
judgement, since no set says which sentences are right.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from castsearch.chapters.evidence import possible_starts
from castsearch.chapters.salience import Salience
from castsearch.chapters.talk import ASKS, BROKEN, ENDS_SENTENCE, QUOTES, Talk
from castsearch.topics.model import unit_rows

Span = tuple[int, int]  # A sentence's first word, and the word after its last.

_SHORTEST, _LONGEST = 6, 60  # Words.
_BY_LENGTH = ((_SHORTEST, 14, 30, _LONGEST), (-1.0, 0, 0, -1.0))
_UNPUNCTUATED = 25  # The words that stand in for a sentence where the transcript marks none.
_SUMMARY_SIZES = (3_000, 8_000)  # An episode that has passed each of these lengths gets one more than three sentences.
_OVERVIEW = 500  # Most episodes say what is coming within so many words.
_MOST_OVERLAP = 0.5


class Sentences:
    """An episode's sentences. None crosses the edge of a segment, or a place where words were left out."""

    def __init__(self, talk: Talk, salience: Salience, gaps: np.ndarray) -> None:
        """`gaps` are the words that follow something left out."""
        self._talk, self._salience = talk, salience
        edges = np.concatenate([_sentence_starts(talk), talk.segment_bounds, salience.bounds, gaps])
        self._bounds = bounds = np.unique(edges)
        said = talk.subject_places
        cells = (np.searchsorted(bounds, said, "right") - 1, talk.terms[said])
        self._terms = csr_array((np.ones(len(said)), cells), (len(bounds) - 1, len(salience.rarity))).sign()
        self._lengths = np.diff(bounds)
        self._clarity = _clarity(talk, bounds)
        self._clarity[(self._lengths < _SHORTEST) | (self._lengths > _LONGEST)] = -np.inf

    def gists(self, titles: Sequence[Sequence[int]]) -> list[Span | None]:
        """For each chapter, given the terms of its title. None where it has no sentence with a subject."""
        found: list[Span | None] = []
        for chapter, (first, beyond) in enumerate(self._salience.chapters()):
            own = slice(*np.searchsorted(self._bounds, [first, beyond]))
            weights = self._salience.in_chapters[chapter] * ~self._salience.speakers
            weights[list(titles[chapter])] += 2 / max(len(titles[chapter]), 1)
            scores = self._worth(weights, own) + 0.15 * self._typicality(own, first, beyond)
            scores += 0.2 * np.exp((first - self._bounds[own]) / 300)
            found.append(self._span(own.start + scores.argmax()) if np.isfinite(scores).any() else None)
        return found

    def summary(self) -> list[Span]:
        """Three to five sentences in the order said, if there are as many. Each is chosen for what the others lack."""
        talk, salience, everything = self._talk, self._salience, slice(0, len(self._lengths))
        # The chapters' own subjects count too, so a sentence that lists what is coming does well.
        sizes = np.diff(salience.bounds)
        weights = salience.in_episode**2 + 0.7 * (salience.in_chapters**2 * (sizes / sizes.max())[:, None]).max(axis=0)
        weights[salience.speakers] = 0
        starts = self._bounds[:-1]
        chapters = np.searchsorted(salience.bounds, starts, "right")
        bonus = 0.15 * self._typicality(everything, 0, len(talk)) + self._overview()
        chosen: list[int] = []
        for _ in range(3 + int(np.searchsorted(_SUMMARY_SIZES, len(talk)))):
            scores = self._worth(weights, everything) + bonus
            if not np.isfinite(scores).any():
                break
            chosen.append(best := int(scores.argmax()))
            covered = self._terms[[best]].toarray()[0]
            weights *= 1 - 0.7 * covered
            bonus -= 0.25 * (chapters == chapters[best])
            bonus[self._terms @ covered > _MOST_OVERLAP * np.diff(self._terms.indptr)] = -np.inf
        return list(map(self._span, sorted(chosen)))

    def _overview(self) -> np.ndarray:
        """What a sentence gains by coming early, and by presenting a guest or what will be talked about."""
        talk, starts = self._talk, self._bounds[:-1]
        presents = (self._terms @ self._salience.speakers > 0) | (_count(talk, "telling", starts, self._bounds[1:]) > 0)
        return np.clip(2 - starts / _OVERVIEW, 0, 1) * (0.1 + presents * np.interp(self._lengths, (15, 45), (0.6, 1.3)))

    def _span(self, sentence: int) -> Span:
        return self._bounds.item(sentence), self._bounds.item(sentence + 1)

    def _worth(self, weights: np.ndarray, rows: slice) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log((self._terms @ weights)[rows] / np.sqrt(self._lengths[rows])) + self._clarity[rows]

    def _typicality(self, rows: slice, first: int, beyond: int) -> np.ndarray:
        """How close each sentence's passage is to the meaning of a stretch, as a standard score."""
        talk, positions = self._talk, self._talk.positions[self._bounds[rows]]
        if talk.meanings is None:
            return np.zeros(len(positions))
        sizes = np.diff(np.clip(talk.segment_bounds, first, beyond)).astype(np.float32)
        cosines = (talk.meanings @ unit_rows(sizes @ talk.meanings))[positions]
        return np.clip((cosines - cosines.mean()) / (cosines.std() + 1e-4), -2, 2)


def _is_punctuated(talk: Talk) -> bool:
    return int(np.count_nonzero(talk.marks & ENDS_SENTENCE)) * _LONGEST >= len(talk)


def _sentence_starts(talk: Talk) -> np.ndarray:
    if _is_punctuated(talk):
        return np.flatnonzero(talk.sentence_starts)
    places = possible_starts(talk)
    return places[np.diff(places // _UNPUNCTUATED, prepend=0) > 0]


def _count(talk: Talk, kinds: str, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """How many phrases of these kinds each stretch has."""
    return np.sum(
        [np.diff(np.searchsorted(talk.phrases[kind], [starts, stops]), axis=0)[0] for kind in kinds.split()], 0
    )


def _clarity(talk: Talk, bounds: np.ndarray) -> np.ndarray:
    """The log of how well each sentence reads alone: 0 for a whole statement that leans on nothing before it."""
    starts, lasts, lengths = bounds[:-1], bounds[1:] - 1, np.diff(bounds)

    def count(kinds: str, beyond: np.ndarray = bounds[1:]) -> np.ndarray:
        return _count(talk, kinds, starts, beyond)

    def marked(mark: int) -> np.ndarray:
        return np.add.reduceat(talk.marks & mark > 0, starts, dtype=int)

    fragment = ~talk.sentence_starts[starts] | (talk.marks[lasts] & ENDS_SENTENCE == 0)
    small = np.array([talk.written[start].islower() for start in starts.tolist()])
    stutters = np.append(False, [a == b for a, b in zip(talk.written, talk.written[1:], strict=False)])
    return (
        np.interp(lengths, *_BY_LENGTH)
        - 1.5 * (fragment | small)
        - 0.7 * (talk.marks[lasts] & ASKS > 0)
        - 1.0 * (marked(BROKEN) > 0)
        - 0.4 * (marked(QUOTES) > 0)
        - 0.3 * np.add.reduceat(stutters, starts, dtype=int)
        - 0.4 * count("reply link", starts + 1)
        - 0.15 * count("opener and", starts + 1)
        - 0.35 * count("pointer", np.minimum(starts + 3, bounds[1:]))
        - 0.06 * count("pointer and link")
        - 0.15 * count("hedge reply")
        - 0.7 * count("thanks")
        - 0.3 * count("recalling")
    )
