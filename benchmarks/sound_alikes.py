"""Measure how precise sound-alikes are, and fit the weights of their evidence.

    python -m benchmarks.sound_alikes ARCHIVES SET... [--fit]

Each SET has `misheard` queries (see relevance.py and spoken_names.py). ARCHIVES holds an archive of the same name for
each. A set's absent names are those of spoken_names.txt that it neither says nor asks for. Each set is scored with
weights fitted on the others. --fit then fits them on all, and writes them to weights.toml.
"""

import argparse
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks.ranking import print_row, write_weights
from benchmarks.relevance import items_found, load_queries
from castsearch import Castsearch
from castsearch.search.filters import scope_of
from castsearch.search.phonetic.evidence import are_convincing, log_size
from castsearch.search.phonetic.matches import listen_for, weighed_runs
from castsearch.search.query import parse_query
from castsearch.search.request import Filters, SearchRequest
from castsearch.search.weights import MISHEARING

NAMES = Path(__file__).with_name("spoken_names.txt")
# Neither set has what these tell apart: both are a recogniser's bare text.
NOT_FITTED = ("bias", "doubted", "edited")
FITTED = [name for name in vars(MISHEARING) if name not in NOT_FITTED]
MOST_ABSENT = 150


@dataclass(frozen=True)
class Runs:
    """The runs of words that come near one query."""

    group: str
    is_narrow: bool  # Only one episode was searched.
    evidence: np.ndarray  # (runs, FITTED)
    is_right: np.ndarray
    starts: list[int]  # Where each sound key's runs start.


def collect(folder, data_dir):
    queries = load_queries(folder)
    with Castsearch(data_dir) as archive:
        asked = {query["text"] for query in queries}
        names = [name.strip() for name in NAMES.read_text().replace("\n", ";").split(";") if name]
        absent = [name for name in names if name not in asked and not archive.search(f'"{name}"', mode="keyword").hits]
        queries += [{"text": name, "group": "absent", "relevant": []} for name in absent[:MOST_ABSENT]]
        snapshot = archive.runtime.live.snapshot(owner=True)
        segments = {hit.segment_id: hit for hit in archive.every_hit(SearchRequest("-show:none", ads=True))}
        places = [segments[each] for each in snapshot.catalog.rows["segment_id"].tolist()]
        ids, rng = {hit.episode.title: hit.episode.id for hit in places}, random.Random(0)
        # One episode stands for a small archive: one that has the name, or any if none does.
        homes = [
            ids[query["relevant"][0]["episode"] if query["relevant"] else rng.choice(list(ids))] for query in queries
        ]
        return [
            runs_of(snapshot, places, query, each)
            for query, home in zip(queries, homes, strict=True)
            for each in (None, home)
        ]


def runs_of(snapshot, places, judged, episode_id):
    starts = []
    query, evidence, rows = parse_query(judged["text"]), [np.empty((0, len(FITTED)))], []
    scope = scope_of(snapshot, query, Filters(episode_id=episode_id))
    size = log_size(np.diff(snapshot.catalog.entry_token_bounds)[scope.entries].sum())
    for match in listen_for(scope, query):
        near, found = weighed_runs(snapshot.catalog, match)
        if len(near):
            found["size"][:] = size
            differs = found["shared"] < 1
            evidence.append(np.column_stack([found[name] for name in FITTED])[differs])
            starts.append(len(rows))
            rows += match.rows[near[differs]].tolist()
    is_right = [
        bool(items_found((places[row].episode.title, places[row].start, places[row].end), judged)) for row in rows
    ]
    return Runs(judged["group"], episode_id is not None, np.concatenate(evidence), np.array(is_right, bool), starts)


def fit(cases):
    evidence, is_right = (np.concatenate([getattr(each, name) for each in cases]) for name in ("evidence", "is_right"))
    return LogisticRegression(solver="newton-cholesky").fit(evidence, is_right)


def measure(model, cases):
    """The share of misheard names found, of the shown sound-alikes that are right, and of absent names with any."""
    shown = {"misheard": [], "heard": [], "absent": []}
    for each in cases:
        by_key = np.split(expit(each.evidence @ model.coef_[0] + model.intercept_[0]), each.starts)
        shown[each.group].append(each.is_right[np.concatenate(list(map(are_convincing, by_key)))])
    found, noisy = (
        np.mean([each.any() for each in shown["misheard"]]),
        np.mean([len(each) > 0 for each in shown["absent"]]),
    )
    return [found, np.concatenate(shown["misheard"] + shown["heard"]).mean(), noisy]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archives", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    by_set = {folder.name: collect(folder, options.archives / folder.name) for folder in options.sets}
    print_row("Fitted on the other sets", ["Misheard names found", "Sound-alikes right", "Absent names with one"])
    for name, own in by_set.items():
        model = fit([each for other in by_set if other != name for each in by_set[other]])
        print_row(name, measure(model, [each for each in own if not each.is_narrow]))
        print_row(f"{name}, in one episode", measure(model, [each for each in own if each.is_narrow]))
    if options.fit:
        model = fit([each for cases in by_set.values() for each in cases])
        weights = dict(zip(["bias", *FITTED], np.append(model.intercept_, model.coef_).round(2).tolist(), strict=True))
        write_weights("mishearing", weights)


if __name__ == "__main__":
    main()
