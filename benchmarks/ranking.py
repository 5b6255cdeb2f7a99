"""Score `best` on judged sets, show what each signal is worth, and fit the weights.

    python -m benchmarks.ranking SETS ARCHIVES [--fit]

SETS holds a folder for each set (see relevance.py). ARCHIVES holds an archive of the same name for each, which is
built here if it is missing. Candidates and signals are computed once; only their weighing is repeated.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.relevance import items_found, load_queries, ndcg_of_items
from castsearch.archive import open_archive
from castsearch.index.catalog import Catalog
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions
from castsearch.live import LiveSearch
from castsearch.search.best import candidates, rank
from castsearch.search.best.signals import Findings, examine
from castsearch.search.filters import scope_of
from castsearch.search.modes.by_topic import topics_of_query
from castsearch.search.modes.keyword import keyword_query
from castsearch.search.query import parse_query
from castsearch.search.request import Filters
from castsearch.settings import read_settings
from castsearch.sources.add import add_sources
from castsearch.store import listings
from castsearch.sync import sync_archive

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

    catalog: Catalog
    findings: Findings
    found: list[list[int]]
    relevant: int

    def ndcg(self, weights: dict[str, float]) -> float:
        order, _ = rank.rank_findings(self.catalog, self.findings, weights)
        return ndcg_of_items([self.found[at] for at in order[:10]], self.relevant)


Cases = dict[str, list[Case]]


def collect(folder: Path, data_dir: Path, most: int, *, forms: bool = True) -> Cases:
    is_new = not data_dir.exists()
    archive = open_archive(read_settings({"CASTSEARCH_DATA_DIR": str(data_dir)}))
    if is_new:
        add_sources(archive, [str(folder / "episodes")], AddOptions(), Progress(on_screen=True))
        sync_archive(archive, Progress(on_screen=True))
    live = LiveSearch(archive.database, archive.settings)
    live.refresh()
    snapshot, cases = live.snapshot(owner=True), defaultdict(list)
    for judged in load_queries(folder, most):
        query = parse_query(judged["text"])
        scope = scope_of(snapshot, query, Filters())
        sought = candidates.analyse(scope, query)
        if not forms:
            sought = replace(sought, forms=[], patterns=candidates.patterns_of(snapshot.catalog, sought.concepts, []))
        rows = candidates.gather(scope, sought, keyword_query(scope, query))
        rows = rows if len(rows) else np.zeros(1, np.int64)
        findings = examine(snapshot, sought, rows, topics_of_query(snapshot, query).weights)
        ids = snapshot.catalog.rows["segment_id"][rows].tolist()
        with archive.database.read() as connection:
            stored = listings.segments_in_context(connection, ids, owner=True)
        places = [(stored[each].title, stored[each].start / 1000, stored[each].end / 1000) for each in ids]
        name = folder.name if judged["group"] == "all" else f"{folder.name}, {judged['group']}"
        found = [items_found(place, judged) for place in places]
        cases[name].append(Case(snapshot.catalog, findings, found, len(judged["relevant"])))
    return dict(cases)


def score(cases: Cases, weights: dict[str, float]) -> list[float]:
    return [float(np.mean([case.ndcg(weights) for case in group])) for group in cases.values()]


def fit(cases: Cases, start: dict[str, float]) -> dict[str, float]:
    """Coordinate ascent on the sets' mean nDCG. Steps multiply, so no weight changes sign."""
    weights, reached = dict(start), np.mean(score(cases, start))
    for factor in (2.0, 1.4):
        for name in weights:
            for step in (factor, 1 / factor):
                tried = weights | {name: round(weights[name] * step, 2)}
                if (result := np.mean(score(cases, tried))) > reached + 0.0003:
                    weights, reached = tried, result
                    break
    return weights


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
    print_row("All signals", score(cases, rank.WEIGHTS))
    for label, names in SIGNAL_GROUPS.items():
        print_row(f"Without: {label}", score(cases, rank.WEIGHTS | dict.fromkeys(names, 0.0)))
    plain = [collect(folder, options.archives / folder.name, options.most, forms=False) for folder in folders]
    print_row("Without: Spoken forms", [each for groups in plain for each in score(groups, rank.WEIGHTS)])
    if options.fit:
        held_out = []
        for own in by_set.values():
            others = {name: group[:300] for name, group in cases.items() if name not in own}
            held_out += score(own, fit(others, rank.WEIGHTS))
        print_row("Refitted without this set", held_out)
        print(fit(cases, rank.WEIGHTS))


if __name__ == "__main__":
    main()
