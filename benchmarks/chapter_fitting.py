"""Fit the weights that find chapters, and write them into the package.

    python -m benchmarks.chapter_fitting SET...

Every set counts equally, whatever its size. `benchmarks.chapters --held-out` tells how well such weights carry over.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.chapter_examples import brief_episodes
from benchmarks.chapter_measures import Known, load_set
from castsearch.chapters.boundaries import (
    BRIEF_EPISODE,
    SHORT_EPISODE,
    WEIGHTS_FILE,
    Weights,
    chapter_features,
    find_candidates,
)
from castsearch.chapters.evidence import gather_evidence, possible_starts
from castsearch.chapters.kernels import chapter_probabilities

MOST_EPISODES = 70  # Of a set.
BRIEF_EXAMPLES = 400
SHRINKAGE = 0.05
SLACK_SECONDS = 3.2  # People mark a start a sentence early or late.

Example = tuple[Known, float]  # With the weight of each of its starts.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    weights = fit_weights([load_set(folder) for folder in parser.parse_args().sets])
    WEIGHTS_FILE.write_text(json.dumps(asdict(weights), indent=2) + "\n")


def fit_weights(sets: Sequence[Sequence[Known]]) -> Weights:
    examples: list[Example] = []
    for episodes in sets:
        usable = [each for each in episodes if len(each.talk) >= SHORT_EPISODE and len(each.starts)]
        chosen = usable[:: -(-len(usable) // MOST_EPISODES)]
        examples += [(each, 1 / sum(len(each.starts) for each in chosen)) for each in chosen]
    starts = _fit_starts(examples)
    long_ones = [each for each in examples if len(each[0].talk) >= BRIEF_EPISODE]
    chapters = _fit_chapters(long_ones, starts, {})
    settled = {name: weight for name, weight in chapters.items() if "brevity" not in name}
    brief_ones = brief_episodes([episode for episode, _ in long_ones], BRIEF_EXAMPLES)
    return Weights(starts, _fit_chapters([(each, 1 / BRIEF_EXAMPLES) for each in brief_ones], starts, settled))


def _fit_starts(examples: list[Example]) -> dict[str, float]:
    """Maximise the chance that a place drawn from an episode by the softmax of its score is near each true start."""
    prepared = []
    for episode, weight in examples:
        places = possible_starts(episode.talk)
        evidence = gather_evidence(episode.talk, places)
        distance = np.abs(episode.seconds[places] - episode.starts[:, None])
        nearness = np.exp((distance.min(axis=1, keepdims=True) - distance) / SLACK_SECONDS)
        prepared.append((np.array(list(evidence.values()), float), nearness, weight))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = SHRINKAGE * weights @ weights / 2, SHRINKAGE * weights
        for values, nearness, weight in prepared:
            chances = softmax(weights @ values)
            found = nearness @ chances
            total -= weight * np.log(found).sum()
            gradient += weight * (values @ (chances * (len(found) - (1 / found) @ nearness)))
        return total, gradient

    return _named(evidence, minimize(loss, np.zeros(len(evidence)), jac=True, method="L-BFGS-B", tol=1e-6).x)


def _fit_chapters(examples: list[Example], starts: dict[str, float], settled: dict[str, float]) -> dict[str, float]:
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
    shrinkage = np.array([SHRINKAGE * (name in ("crosstalk", "sharpness")) for name in features])

    free = np.array([name not in settled for name in features])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = (shrinkage * weights / 2 - observed) @ weights, shrinkage * weights - observed
        for values, weight in prepared:
            probabilities, log_total = chapter_probabilities(np.tensordot(weights, values, 1))
            total, gradient = total + weight * log_total, gradient + weight * np.tensordot(values, probabilities)
        return total, gradient * free

    return _named(
        features, minimize(loss, [settled.get(name, 0.0) for name in features], jac=True, method="BFGS", tol=1e-3).x
    )


def _named(names: dict, weights: np.ndarray) -> dict[str, float]:
    return dict(zip(names, weights.round(3).tolist(), strict=True))


if __name__ == "__main__":
    main()
