"""Pk and F1 of chapters, beside even spacing and beside topics assigned to sliding pseudo-documents.

    python -m benchmarks.chapters SET... [--titled SET...] [--held-out] [--time EPISODES]

The weights in the package were fitted on known chapters, so on those same sets its figures are optimistic.
--held-out fits again, without each third of the episodes and without each set, and scores only what was left out.
"""

import argparse
import math
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.chapter_fitting import fit_weights
from benchmarks.chapters.measures import Known, agreement, cell, encode, load_set
from benchmarks.chapters.titles import TitledSet, fit_title_weights
from benchmarks.support.serving import print_table
from benchmarks.support.topic_measures import Scratch
from castsearch.chapters.boundaries import Weights, chapter_starts, fitted_weights
from castsearch.chapters.talk import Talk
from castsearch.chapters.titles import fitted_title_weights
from castsearch.index.cache import current_catalog
from castsearch.jobs.progress import Progress
from castsearch.stages.base import Run, all_stages
from castsearch.stages.chapters import find_waiting_chapters
from castsearch.store.derived import chapters
from castsearch.topics.model import TopicModel

WINDOWS = (200, 400, 800, 1600)
STEP = 20
FOLDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="*", metavar="SET")
    parser.add_argument("--titled", type=Path, nargs="+", default=[], metavar="SET", help="those to score titles on")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--time", type=Path, metavar="EPISODES", help="time the chapter stage of a sync on these")
    options = parser.parse_args()
    if options.sets:
        compare(options.sets, options.titled, options.held_out)
    if options.time:
        time_stage(options.time)


def compare(folders: list[Path], titled: list[Path], held_out: bool) -> None:
    sets, models = list(map(load_set, folders)), list(map(trained_model, folders))
    found = {"Evenly spaced, told how many": [list(map(evenly_spaced, episodes)) for episodes in sets]}
    for window in WINDOWS:
        found[f"Sliding pseudo-documents of {window} words"] = [
            [sliding_topics(each.talk, model, window) for each in episodes]
            for episodes, model in zip(sets, models, strict=True)
        ]
    found["Castsearch"] = list(map(partial(divide, fitted_weights()), sets))
    found["Castsearch, with no embeddings"] = [divide(fitted_weights(), [each.plain() for each in own]) for own in sets]
    if held_out:
        found["Castsearch, fitted without these episodes"] = cross_validated(sets)
    if held_out and len(sets) > 1:
        found["Castsearch, fitted without this set"] = [
            divide(fit_weights([other for other in sets if other is not episodes]), episodes) for episodes in sets
        ]
    rows = [[name, *map(cell, map(agreement, sets, starts))] for name, starts in found.items()]
    print_table(["Pk / F1", *(folder.name for folder in folders)], rows)
    if titled:
        starts = found["Castsearch, fitted without these episodes" if held_out else "Castsearch"]
        places = [folders.index(folder) for folder in titled]
        first_words = {each: own for at in places for each, own in zip(sets[at], starts[at], strict=True)}
        rows = title_rows([TitledSet(sets[at]) for at in places], first_words, held_out)
        print_table(["Title F1", *(folder.name for folder in titled)], rows)


def title_rows(sets: list[TitledSet], starts: dict[Known, list[int]], held_out: bool) -> list[list[str]]:
    weights = [fitted_title_weights()] * FOLDS
    if held_out:
        folds = ([each for titled in sets for each in titled.episodes[fold::FOLDS]] for fold in range(FOLDS))
        weights = [fit_title_weights(sets, encode, left_out) for left_out in folds]
    rows = []
    for name, model, first in (("Castsearch", encode, 0), ("Without first chapters", encode, 1), ("No model", None, 0)):
        scores = (
            [
                titled.score(each, starts[each], model, weights[at % FOLDS])[first:]
                for at, each in enumerate(titled.episodes)
            ]
            for titled in sets
        )
        rows.append([name, *(f"{np.concatenate(own).mean():.3f}" for own in scores)])
    return rows


def divide(weights: dict[str, Weights], episodes: Sequence[Known]) -> list[list[int]]:
    return [chapter_starts(each.talk, weights) for each in episodes]


def cross_validated(sets: list[list[Known]]) -> list[list[list[int]]]:
    weights = [
        fit_weights([[each for at, each in enumerate(episodes) if at % FOLDS != fold] for episodes in sets])
        for fold in range(FOLDS)
    ]
    return [[chapter_starts(each.talk, weights[at % FOLDS]) for at, each in enumerate(episodes)] for episodes in sets]


def evenly_spaced(episode: Known) -> list[int]:
    return np.linspace(0, len(episode.talk), len(episode.starts) + 1, endpoint=False, dtype=int).tolist()


def sliding_topics(talk: Talk, model: TopicModel, window: int) -> list[int]:
    """Each window, taken as a query, gets its likeliest topic. A chapter starts where a topic takes over and lasts."""
    rows = np.array([*(model.term_index.get(term, -1) for term in talk.term_names), -1])[talk.terms]
    middles = np.arange(0, len(talk), STEP)
    windows = (rows[max(middle - window // 2, 0) : middle + window // 2] for middle in middles)
    topics = np.array([model.query_topics(each[each >= 0]).argmax() for each in windows])
    runs = np.flatnonzero(np.diff(topics, prepend=-1))
    lasting = runs[np.diff(runs, append=len(topics)) * STEP >= window / 4]
    return [0, *middles[lasting[1:][np.diff(topics[lasting]) != 0]].tolist()]


def trained_model(folder: Path) -> TopicModel:
    with tempfile.TemporaryDirectory() as root:
        scratch = Scratch(Path(root))
        scratch.run("add", folder / "episodes")
        scratch.run("train")
        return scratch.published()[0]


def time_stage(episodes: Path) -> None:
    with tempfile.TemporaryDirectory() as root:
        scratch, seconds = Scratch(Path(root)), []
        scratch.run("add", episodes)
        for stage in all_stages():
            if stage.name in ("ads", "embed"):  # It reads what these store.
                stage.run(Run(scratch.archive, Progress()), math.inf)
        current_catalog(scratch.archive, Progress(), owner=False)
        with scratch.archive.database.read() as connection:
            waiting = chapters.missing(connection)
        for _ in range(2):
            start = time.perf_counter()
            find_waiting_chapters(Run(scratch.archive, Progress()), math.inf)
            seconds.append(f"{time.perf_counter() - start:.2f}")
    size = [f"{len(waiting):,}", f"{sum(each.word_count for each in waiting):,}"]
    print_table(["Episodes", "Words", "Seconds", "Seconds with nothing to do"], [size + seconds])


if __name__ == "__main__":
    main()
