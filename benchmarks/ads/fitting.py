"""Fits the weights of castsearch.ads.sponsors by maximum likelihood.

Where marks are rough, every edge that agrees with them counts as right, and the model settles on the likeliest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.ads.examples import Example
from castsearch.ads.evidence import FEATURES, Anchor, Evidence
from castsearch.ads.finder import gather_evidence
from castsearch.ads.sentences import Sentence
from castsearch.ads.sponsors import LEFT, OWN, RIGHT
from castsearch_ingest.segments import Segment
from castsearch_ingest.time_map import time_at

PENALTY = 0.7  # On the squared weights.


@dataclass(frozen=True)
class Lesson:
    name: str
    anchor: Anchor
    right_edges: tuple[np.ndarray, np.ndarray] | None  # Which rows of each side are right. None if it is no ad.


def lessons_of(show: Sequence[Example]) -> Iterator[Lesson]:
    episodes = [example.segments for example in show]
    for example, segments, parts in zip(show, episodes, gather_evidence(episodes), strict=True):
        for excerpt, evidence in parts if example.ads is not None else []:
            yield from _lessons(example, _middles(segments, excerpt), evidence)


def _middles(segments: Sequence[Segment], excerpt: Sequence[Sentence]) -> np.ndarray:
    places = [(segments[each.start.position], (each.start.offset + each.end.offset) // 2) for each in excerpt]
    return np.array([time_at(segment.text, segment.time_map, offset) for segment, offset in places])


def _lessons(example: Example, times: np.ndarray, evidence: Evidence) -> Iterator[Lesson]:
    cue = np.searchsorted([cue.start for cue in example.cues], times, "right")
    reads = [np.flatnonzero((times >= start) & (times < end)) for start, end in example.ads]
    for anchor in evidence.anchors():
        at = anchor.sentence
        read = next((read for read in reads if at in read), None)
        if read is None:
            # Rough marks leave out a cue that is only partly an ad.
            beside = example.rough and any(abs(cue[read] - cue[at]).min() <= 1 for read in reads if len(read))
            if not beside or evidence.columns["own_plug"][max(at - 3, 0) : at + 1].any():
                yield Lesson(example.name, anchor, None)
            continue
        starts, ends = _loose_edges(read, at, cue, evidence) if example.rough else (read[:1], read[-1:])
        edges = np.isin(at - np.arange(len(anchor.left)), starts), np.isin(at + np.arange(len(anchor.right)), ends)
        if edges[0].any() and edges[1].any():
            yield Lesson(example.name, anchor, edges)


def _loose_edges(read: np.ndarray, at: int, cue: np.ndarray, evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Marks join neighbouring reads, so they are parted at each credit. A read's last address lies within it."""
    credits, addresses = (np.flatnonzero(evidence.columns[name]) for name in ("credit", "address"))
    before, after = credits[(credits <= at) & (cue[credits] >= cue[read[0]] - 1)], credits[(credits > at + 1)]
    starts = before[-1:] if len(before) else np.flatnonzero(np.isin(cue - cue[read[0]], (-1, 0)))
    if len(after) and after[0] <= read[-1]:
        return starts, after[:1] - 1
    own = addresses[(addresses >= at) & (cue[addresses] <= cue[read[-1]] + 1)]
    if not len(own):
        return starts, np.flatnonzero(cue == cue[read[-1]])
    resumed = np.append(evidence.columns["return"][own[-1] + 1 : own[-1] + 3], True)  # A slogan may follow.
    return starts, own[-1] + np.arange(resumed.argmax() + 1)


def fit_weights(lessons: Sequence[Lesson], importance: np.ndarray) -> np.ndarray:
    own = np.array([lesson.anchor.own for lesson in lessons], np.float32)
    is_ad = np.array([lesson.right_edges is not None for lesson in lessons])
    sides = [_Side(lessons, 0, LEFT), _Side(lessons, 1, RIGHT)]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scored = [side.scored(weights) for side in sides]
        base = own @ weights[OWN]
        odds = base + sum(total for (total, _), _ in scored)
        truth = np.where(is_ad, base + sum(total for _, (total, _) in scored), 0)
        expected, observed = importance * expit(odds), importance * is_ad
        gradient = 2 * PENALTY * weights
        gradient[OWN] += (expected - observed) @ own
        for side, ((_, anywhere), (_, right)) in zip(sides, scored, strict=True):
            pull = anywhere * expected[side.lesson] - right * observed[side.lesson]
            gradient[side.columns] += pull.astype(np.float32) @ side.rows
        return importance @ (np.logaddexp(0, odds) - truth) + PENALTY * weights @ weights, gradient

    return minimize(loss, np.zeros(len(FEATURES)), jac=True, method="L-BFGS-B", options={"maxiter": 300}).x


class _Side:
    """One side of every lesson, as one matrix."""

    def __init__(self, lessons: Sequence[Lesson], side: int, columns: np.ndarray) -> None:
        each = [(lesson.anchor.left, lesson.anchor.right)[side] for lesson in lessons]
        sizes = np.array(list(map(len, each)))
        self.columns, self.rows = columns, np.concatenate(each, dtype=np.float32)
        self.lesson, self._starts = np.repeat(np.arange(len(each)), sizes), sizes.cumsum() - sizes
        self._right = np.concatenate(
            [
                lesson.right_edges[side] if lesson.right_edges else np.ones(size, bool)
                for lesson, size in zip(lessons, sizes, strict=True)
            ]
        )

    def scored(self, weights: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each lesson's log-sum of odds and each row's share of it: among all rows, then among the right ones."""
        scores = (self.rows @ weights[self.columns].astype(np.float32)).astype(float)
        results = []
        for kept in (scores, np.where(self._right, scores, -np.inf)):
            top = np.maximum.reduceat(kept, self._starts)
            odds = np.exp(kept - top[self.lesson])
            totals = np.add.reduceat(odds, self._starts)
            results.append((top + np.log(totals), odds / totals[self.lesson]))
        return results
