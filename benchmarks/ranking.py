"""Score `best` on judged sets, show what each signal is worth, and fit the weights.

    python -m benchmarks.ranking SETS ARCHIVES [--fit]

SETS holds a folder for each set (see relevance.py). ARCHIVES holds an archive of the same name for each, which is
built here if it is missing. Only the queries that name a subject are taken; questions.py covers the others. The first
row is from whole searches. For the rest, the ranker's candidates and signals are kept, and only its scoring and
reranking are repeated. --fit writes the new weights to weights.toml.
"""

import argparse
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.relevance import items_found, load_queries, ndcg, ndcg_of_found
from castsearch import Castsearch
from castsearch.index.snapshot import Snapshot
from castsearch.search import engine, weights
from castsearch.search.best import candidates, rank
from castsearch.search.best.signals import CandidateFeatures
from castsearch.search.filters import Scope, scope_of
from castsearch.search.modes.by_topic import topics_of_query
from castsearch.search.query import parse_query
from castsearch.search.questions.understand import Question, understand
from castsearch.search.request import Filters, SearchRequest
from castsearch.store import listings

FEWEST_QUERIES = 20
SIGNAL_GROUPS = {
    "BM25 and coverage": ("bm25", "coverage", "distinction"),
    "Proximity": ("pairs", "proximity", "lead"),
    "Sound-alikes": ("word_sounds", "name_sound", "wording"),
    "Length": ("brevity", "substance"),
    "Surrounding text": ("neighbours", "section", "episode"),
    "Embeddings": ("meaning", "nearby_meaning"),
    "Topics": ("topics",),
    "LSI expansion": ("expansion",),
}


@dataclass(frozen=True)
class Case:
    """One query's candidates, and the relevant items that each overlaps."""

    snapshot: Snapshot
    judged: dict
    features: CandidateFeatures | None
    found: list[list[int]]

    def ndcg(self) -> float:
        if self.features is None:
            return 0.0
        order, _ = rank.rerank(self.snapshot.catalog, self.features, rank.score(self.features))
        return ndcg_of_found([self.found[at] for at in order[:10]], self.judged)

    def searched_ndcg(self) -> float:
        hits = engine.search(self.snapshot, request_for(self.snapshot, self.judged)).hits
        return ndcg([(hit.episode.title, hit.start, hit.end) for hit in hits], self.judged)


Cases = dict[str, list[Case]]


def open_snapshot(folder: Path, data_dir: Path) -> Snapshot:
    is_new = not data_dir.exists()
    archive = Castsearch(data_dir)
    if is_new:
        archive.add(folder / "episodes")
        archive.sync()
    return archive.runtime.snapshot(owner=True)


def request_for(snapshot: Snapshot, judged: dict) -> SearchRequest:
    if "within" not in judged:
        return SearchRequest(judged["text"])
    with snapshot.database.read() as connection:
        (episode,) = (
            each for each in listings.newest_episodes(connection, True, None) if each.title == judged["within"]
        )
    return SearchRequest(judged["text"], filters=Filters(episode_id=episode.id))


def question_of(snapshot: Snapshot, judged: dict) -> tuple[Scope, Question | None]:
    query = parse_query(judged["text"])
    scope = scope_of(snapshot, query, request_for(snapshot, judged).filters)
    return scope, understand(scope, query)


def collect(folder: Path, data_dir: Path, most: int) -> Cases:
    snapshot, cases = open_snapshot(folder, data_dir), defaultdict(list)
    for judged in load_queries(folder, most):
        query, (scope, question) = parse_query(judged["text"]), question_of(snapshot, judged)
        if question is not None:
            continue
        _, features = rank.candidates_of(scope, query, topics_of_query(snapshot, query).weights)
        ids = snapshot.catalog.rows["segment_id"][features.rows].tolist() if features else []
        with snapshot.database.read() as connection:
            stored = listings.segments_in_context(connection, ids, owner=True)
        places = [(stored[each].title, stored[each].start / 1000, stored[each].end / 1000) for each in ids]
        name = folder.name if judged["group"] == "all" else f"{folder.name}, {judged['group']}"
        found = [items_found(place, judged) for place in places]
        cases[name].append(Case(snapshot, judged, features, found))
    return {name: group for name, group in cases.items() if len(group) >= FEWEST_QUERIES}


def score(cases: Cases, tried: dict[str, float], measure=Case.ndcg) -> list[float]:
    with mock.patch.dict(vars(weights.SCORE), tried):
        return [float(np.mean([measure(case) for case in group])) for group in cases.values()]


def write_weights(table: str, values: dict[str, float]) -> None:
    """Replace values in one table of weights.toml, and keep its comments."""
    before, heading, rest = weights.PATH.read_text("utf-8").partition(f"[{table}]")
    for name, value in values.items():
        rest = re.sub(rf"(?m)^{name} = \S+", f"{name} = {value}", rest, count=1)
    weights.PATH.write_text(before + heading + rest, "utf-8")


def fit(cases: Cases, start: dict[str, float]) -> dict[str, float]:
    """Coordinate ascent on the sets' mean nDCG. Steps multiply, so no weight changes sign."""
    fitted, reached = dict(start), np.mean(score(cases, start))
    for factor in (2.0, 1.4):
        for name in fitted:
            for step in (factor, 1 / factor):
                tried = fitted | {name: round(fitted[name] * step, 2)}
                if (result := np.mean(score(cases, tried))) > reached + 0.0003:
                    fitted, reached = tried, result
                    break
    return fitted


def print_row(label: str, cells: list[float] | list[str]) -> None:
    shown = (cell if isinstance(cell, str) else f"{cell:.3f}".removeprefix("0") for cell in cells)
    print(f"| {label} | {' | '.join(shown)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("archives", type=Path)
    parser.add_argument("--most", type=int, default=1_200, help="the most queries to take from a set")
    parser.add_argument("--fit", action="store_true", help="refit the weights, and fit them with each set left out")
    options = parser.parse_args()
    folders = sorted(path.parent for path in options.sets.glob("*/queries.jsonl"))
    by_set = {folder: collect(folder, options.archives / folder.name, options.most) for folder in folders}
    cases = {name: group for groups in by_set.values() for name, group in groups.items()}
    print_row("nDCG@10", list(cases))
    print_row("---", ["---"] * len(cases))
    print_row("All signals", score(cases, {}, Case.searched_ndcg))
    for label, names in SIGNAL_GROUPS.items():
        print_row(f"Without: {label}", score(cases, dict.fromkeys(names, 0.0)))
    with mock.patch.object(candidates, "forms_of", return_value=[]):
        print_row("Without: Spoken forms", score(cases, {}, Case.searched_ndcg))
    if options.fit:
        held_out = []
        for own in by_set.values():
            others = {name: group[:300] for name, group in cases.items() if name not in own}
            held_out += score(own, fit(others, vars(weights.SCORE)))
        print_row("Refitted without this set", held_out)
        write_weights("score", fit(cases, vars(weights.SCORE)))


if __name__ == "__main__":
    main()
