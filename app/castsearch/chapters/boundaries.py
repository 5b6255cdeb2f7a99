"""Divide an episode into chapters. Distances are in words.

1. Each possible start is scored on the evidence around it, and the best become candidates.
2. A semi-Markov model weighs every division by those scores and by its chapters' lengths and cohesion.
3. The division chosen is the one that is expected to be least wrong, rather than the single likeliest.

Only the episode itself is read, so no other episode and no topic model can change its chapters.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from castsearch.chapters import kernels
from castsearch.chapters.evidence import crosstalk, gather_evidence, one_to_one, pauses, possible_starts, unity
from castsearch.chapters.talk import Talk

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # benchmarks/chapter_fitting.py writes it.
SHORT_EPISODE = 400  # Under three minutes.
BRIEF_EPISODE = 3_000  # Below this, more and more, it may be a bulletin whose stories last under a minute.
SHORTEST_CHAPTER = 60

_PAUSE_WEIGHT = 0.8  # Not fitted: the transcripts whose chapters are known have no real times.
_CANDIDATE_GAP, _WORDS_A_CANDIDATE = 40, 80
_MOST_BOUNDS = 500  # Weighed together, at quadratic cost. A longer episode is first cut at its surest starts.
_USUAL_LENGTH, _USUAL_EPISODE = 600, 10_000
_ONE_TO_ONE = ("chapter", "evidence", "cohesion", "length", "opening's length", "meaning")
_PRIOR_TERMS, _PRIOR_FLATTENING = 600, 0.7
_SHARPEST = -1.0  # The weights were fitted on no sharper long episodes.
_NEAR = 75  # A start this close to the true one, about 30 seconds, serves a listener as well.
# Past about 20 minutes, a listener would rather have a doubtful start than none. A meeting's items last longer.
_INTERVIEW_AND_MEETING, _LONG_CHAPTERS = (1.3, 2.2), (3_000, 12_000)
_SURE_ENOUGH = 0.55
_COST_OF_A_START = (0.25, 0.35)  # In other talk, and one to one.
_LONGEST_INTRODUCTION, _INTRODUCTION_SHARE = 700, 0.1
_GREETING = re.compile(r"(?i)\b(?:welcome|hello|guests?|episode|podcast|good (?:morning|afternoon|evening))\b")


@dataclass(frozen=True)
class Weights:
    starts: Mapping[str, Sequence[float]]  # By the names in evidence.py: a weight, and what one-to-one talk adds to it.
    chapters: Mapping[str, float]  # By the names in `chapter_features`.


@dataclass(frozen=True)
class Candidates:
    bounds: np.ndarray  # With the episode's two ends.
    scores: np.ndarray  # The log of the starts expected near each, were there one in a thousand words.
    sharpness: float  # How far the best starts stand out. A show that announces its items has many short ones.


@cache
def fitted_weights() -> dict[str, Weights]:
    """The weights for an "embedded" episode, and for a "plain" one."""
    return {kind: Weights(**each) for kind, each in json.loads(WEIGHTS_FILE.read_bytes()).items()}


def chapter_starts(talk: Talk, fitted: Mapping[str, Weights]) -> list[int]:
    """The word at which each chapter starts. The first is 0."""
    if len(talk) < SHORT_EPISODE or not len(talk.subject_places):
        return [0]
    if len(talk) < BRIEF_EPISODE:  # A passage may be longer than a bulletin's story.
        talk = replace(talk, meanings=None)
    weights = fitted["plain" if talk.meanings is None else "embedded"]
    candidates, starts = find_candidates(talk, weights.starts), []
    long_chapter = float(np.interp(crosstalk(talk), _INTERVIEW_AND_MEETING, _LONG_CHAPTERS))
    cost = float(np.interp(one_to_one(talk), (0, 1), _COST_OF_A_START))
    for part in _parts(candidates.scores):
        features = chapter_features(talk, candidates, part)
        scores = np.asarray(sum(weights.chapters[name] * feature for name, feature in features.items()))
        probabilities = kernels.chapter_probabilities(scores)[0]
        starts += _least_wrong(candidates.bounds[part], probabilities, long_chapter, cost).tolist()
    # A teaser, a greeting and a word on what is coming are one chapter.
    if one_to_one(talk) > 0.5:
        after_greeting = [at for at, start in enumerate(starts) if is_introduction(talk, start)]
        greeting = [at + 1 for at, start in enumerate(starts) if is_introduction(talk, start + SHORTEST_CHAPTER)]
        del starts[1 : max(after_greeting or greeting[:1], default=1)]
    return starts


def is_introduction(talk: Talk, beyond: int) -> bool:
    """Whether the words before this one briefly greet the listeners of a long episode, or present it to them."""
    brief = len(talk) >= BRIEF_EPISODE and beyond <= min(_LONGEST_INTRODUCTION, _INTRODUCTION_SHARE * len(talk))
    return brief and talk.language == "en" and _GREETING.search(" ".join(talk.written[:beyond])) is not None


def find_candidates(talk: Talk, weights: Mapping[str, Sequence[float]]) -> Candidates:
    places = possible_starts(talk)
    scores = _PAUSE_WEIGHT * pauses(talk, places)
    interview = one_to_one(talk)
    for name, evidence in gather_evidence(talk, places).items():
        scores += (weights[name][0] + interview * weights[name][1]) * evidence
    expected = np.exp(scores - scores.max())
    expected *= len(talk) / 1000 / expected.sum()
    inner = np.flatnonzero((places >= SHORTEST_CHAPTER) & (places <= len(talk) - SHORTEST_CHAPTER))
    best_first = inner[np.argsort(-scores[inner], kind="stable")]
    most = max(len(talk), BRIEF_EPISODE) // _WORDS_A_CANDIDATE
    chosen = places[kernels.peaks(places, best_first, _CANDIDATE_GAP, most)]
    # A candidate stands for the places around it that it displaced.
    nearest = np.searchsorted((chosen[:-1] + chosen[1:]) / 2, places)
    near = np.bincount(nearest, expected * (np.abs(places - chosen[nearest]) <= _CANDIDATE_GAP))
    sharpness = float(np.average(np.log(expected), weights=expected))
    return Candidates(np.array([0, *chosen, len(talk)]), np.array([0, *np.log(near), 0]), sharpness)


def chapter_features(talk: Talk, candidates: Candidates, part: slice) -> dict[str, np.ndarray | float]:
    """Each broadcasts to a matrix whose [i, j] is of the chapter from bound i to bound j."""
    bounds = candidates.bounds[part]
    length = np.log(np.maximum(bounds - bounds[:, None], 1) / _USUAL_LENGTH)
    uses = np.searchsorted(talk.subject_places, bounds)
    _, terms, counts = np.unique(talk.terms[talk.subject_places[uses[0] : uses[-1]]], False, True, True)
    prior = counts**_PRIOR_FLATTENING
    cohesion = kernels.cohesion(terms, uses - uses[0], _PRIOR_TERMS * prior / prior.sum()) / 10
    brevity = max(np.log(BRIEF_EPISODE / len(talk)), 0)
    duration, interview = float(np.clip(np.log(len(talk) / _USUAL_EPISODE), -0.4, 1)), one_to_one(talk)
    opening = (bounds == 0)[:, None]
    features: dict[str, np.ndarray | float] = {
        "duration": duration,
        "length by duration": length * duration,
        "opening's length": opening * length,
        "chapter": 1.0,
        "evidence": candidates.scores[part],
        "cohesion": cohesion,
        "length": length,
        "length squared": length**2,
        "crosstalk": crosstalk(talk),
        "sharpness": candidates.sharpness,
        "length by sharpness": length * min(candidates.sharpness, _SHARPEST),
        "brevity": brevity,
        "length by brevity": length * brevity,
        "cohesion by brevity": cohesion * brevity,
        "unity by brevity": brevity and unity(talk) * brevity,
        "crosstalk by brevity": crosstalk(talk) * brevity,
        "sharpness by brevity": candidates.sharpness * brevity,
    }
    if talk.meanings is not None:
        sums = talk.drift(bounds)  # The longer their sum over a chapter, the more its passages lean one way.
        products = sums @ sums.T
        squares = np.diag(products) + np.diag(products)[:, None] - 2 * products
        features["meaning"] = squares / (np.abs(bounds - bounds[:, None]) + _USUAL_LENGTH) / 100
    return features | {f"{name}, one to one": features[name] * interview for name in _ONE_TO_ONE if name in features}


def _parts(scores: np.ndarray) -> list[slice]:
    cuts, half = [0], _MOST_BOUNDS // 2
    while len(scores) - cuts[-1] > _MOST_BOUNDS:
        cuts.append(cuts[-1] + half + int(scores[cuts[-1] + half : cuts[-1] + _MOST_BOUNDS - 2].argmax()))
    return [slice(first, last + 1) for first, last in pairwise([*cuts, len(scores) - 1])]


def _least_wrong(bounds: np.ndarray, probabilities: np.ndarray, long_chapter: float, cost: float) -> np.ndarray:
    """Gain by parting pairs of moments that probably lie in different chapters, and by starting near likely starts."""
    likely = np.append(probabilities.sum(axis=0)[:-1], 0)
    apart, step = (bounds[-1] - bounds[0]) / (likely.sum() + 1) / 2, 10
    moments = np.arange(bounds[0], bounds[-1] - apart, step)
    spanning = probabilities.cumsum(axis=0)[:, ::-1].cumsum(axis=1)[:, ::-1]  # From bound i or before to j or after.
    together = spanning[np.searchsorted(bounds, moments, "right") - 1, np.searchsorted(bounds, moments + apart)]
    parting = np.cumsum(1 - together - _SURE_ENOUGH) * step / apart
    up_to, from_ = (np.interp(each, moments + step, parting, left=0) for each in (bounds, bounds - apart))
    distance = bounds - bounds[:, None]
    nearness = np.clip(1.5 - np.abs(distance) / _NEAR, 0, 1)
    # What the previous start has gained already does not count twice.
    near = np.minimum(kernels.newly_near(nearness, likely), 1)
    parted = up_to - np.where(distance > apart, from_, up_to[:, None])
    gains = parted + 0.8 * near + 0.2 * likely - cost
    gains[:, -1] = 0
    gains -= np.maximum(distance / long_chapter - 1, 0)
    gains[distance < SHORTEST_CHAPTER] = -np.inf
    return bounds[kernels.best_division(gains)]
