"""Fit the weights that find and title chapters, and write them into the package.

    python -m benchmarks.chapter_fitting SET... --titled SET...

Every set counts equally, whatever its size. `benchmarks.chapters --held-out` tells how well such weights carry over.
"""

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.chapters.examples import brief_episodes
from benchmarks.chapters.measures import Known, encode, load_set
from benchmarks.chapters.titles import TitledSet, fit_title_weights
from castsearch.chapters import titles
from castsearch.chapters.boundaries import (
    BRIEF_EPISODE,
    SHORT_EPISODE,
    WEIGHTS_FILE,
    Weights,
    chapter_features,
    find_candidates,
)
from castsearch.chapters.evidence import gather_evidence, one_to_one, possible_starts
from castsearch.chapters.kernels import chapter_probabilities

MOST_EPISODES = 70  # Of a set.
BRIEF_EXAMPLES = 400
SHRINKAGE = 0.05
FIRST_GUESS = {"evidence": 1.0, "length": -2.0, "length squared": -0.7}
SLACK_SECONDS = 3.2  # People mark a start a sentence early or late.

Example = tuple[Known, float]  # With the weight of each of its starts.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    parser.add_argument("--titled", type=Path, nargs="+", metavar="SET", help="those to fit the titles on")
    options = parser.parse_args()
    sets = {folder: load_set(folder) for folder in options.sets}
    write(WEIGHTS_FILE, {kind: asdict(each) for kind, each in fit_weights(list(sets.values())).items()})
    if options.titled:
        titled = [TitledSet(sets.get(folder) or load_set(folder)) for folder in options.titled]
        write(titles.WEIGHTS_FILE, asdict(fit_title_weights(titled, encode)))


def write(path: Path, weights: dict) -> None:
    """One weight, or pair of them, to a line."""
    path.write_text(re.sub(r"\[\s+(\S+)\s+(\S+)\s+]", r"[\1 \2]", json.dumps(weights, indent=2)) + "\n")


def fit_weights(sets: Sequence[Sequence[Known]]) -> dict[str, Weights]:
    examples: list[Example] = []
    for episodes in sets:
        usable = [each for each in episodes if len(each.talk) >= SHORT_EPISODE and len(each.starts)]
        chosen = usable[:: -(-len(usable) // MOST_EPISODES)]
        examples += [(each, 1 / sum(len(each.starts) for each in chosen)) for each in chosen]
    embedded = [each for each in examples if len(each[0].talk) >= BRIEF_EPISODE]
    starts = _fit_starts(embedded)
    plain = _fit_plain([(episode.plain(), weight) for episode, weight in examples])
    return {"plain": plain, "embedded": Weights(starts, _fit_chapters(embedded, starts, {}))}


def _fit_plain(examples: list[Example]) -> Weights:
    """Brief episodes are divided without embeddings, so only these weights allow for brevity."""
    starts = _fit_starts(examples)
    long_ones = [each for each in examples if len(each[0].talk) >= BRIEF_EPISODE]
    chapters = _fit_chapters(long_ones, starts, {})
    settled = {name: weight for name, weight in chapters.items() if "brevity" not in name}
    # An interview's chapters are so long that a brief excerpt often changes its subject unmarked.
    brief_ones = brief_episodes([each for each, _ in long_ones if one_to_one(each.talk) < 0.5], BRIEF_EXAMPLES)
    return Weights(starts, _fit_chapters([(each, 1 / BRIEF_EXAMPLES) for each in brief_ones], starts, settled))


def _fit_starts(examples: list[Example]) -> dict[str, list[float]]:
    """Maximise the chance that a place drawn from an episode by the softmax of its score is near each true start."""
    prepared = []
    for episode, weight in examples:
        places = possible_starts(episode.talk)
        evidence = gather_evidence(episode.talk, places)
        distance = np.abs(episode.seconds[places] - episode.starts[:, None])
        nearness = np.exp((distance.min(axis=1, keepdims=True) - distance) / SLACK_SECONDS)
        kind = np.array([1, one_to_one(episode.talk)])
        prepared.append((np.array(list(evidence.values()), float), kind, nearness, weight))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, 2)
        gradient = weights * [SHRINKAGE, SHRINKAGE / 2]
        total = (gradient * weights).sum() / 2
        for values, kind, nearness, weight in prepared:
            chances = softmax(weights @ kind @ values)
            found = nearness @ chances
            total -= weight * np.log(found).sum()
            gradient += weight * np.outer(values @ (chances * (len(found) - (1 / found) @ nearness)), kind)
        return total, gradient.ravel()

    fitted = minimize(loss, np.zeros(2 * len(evidence)), jac=True, method="L-BFGS-B", tol=1e-6).x
    return _named(evidence, fitted.reshape(-1, 2))


def _fit_chapters(
    examples: list[Example], starts: dict[str, list[float]], settled: dict[str, float]
) -> dict[str, float]:
    """Maximise the likelihood of the true divisions, with starts moved to candidates. Settled weights stay."""
    prepared, observed = [], 0.0
    for episode, weight in examples:
        candidates = find_candidates(episode.talk, starts)
        features = chapter_features(episode.talk, candidates, slice(None))
        values = np.array(np.broadcast_arrays(*features.values()))
        nearest = np.abs(episode.seconds[candidates.bounds[1:-1]] - episode.starts[:, None]).argmin(axis=1) + 1
        division = [0, *np.unique(nearest), len(candidates.bounds) - 1]
        observed += weight * values[:, division[:-1], division[1:]].sum(axis=1)
        prepared.append((values, weight))
    # What is the same throughout an episode is learnt from few examples, and these differ mostly by set.
    shrinkage = np.array([SHRINKAGE * (name in ("crosstalk", "sharpness", "duration")) for name in features])

    free = np.array([name not in settled for name in features])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = (shrinkage * weights / 2 - observed) @ weights, shrinkage * weights - observed
        for values, weight in prepared:
            probabilities, log_total = chapter_probabilities(np.tensordot(weights, values, 1))
            total, gradient = total + weight * log_total, gradient + weight * np.tensordot(values, probabilities)
        return total, gradient * free

    first_guess = [settled.get(name, FIRST_GUESS.get(name, 0.0)) for name in features]
    return _named(features, minimize(loss, first_guess, jac=True, method="BFGS", tol=2e-3).x)


def _named(names: dict, weights: np.ndarray) -> dict:
    return dict(zip(names, weights.round(3).tolist(), strict=True))


if __name__ == "__main__":
    main()
