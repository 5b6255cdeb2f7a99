"""Score `best` on the questions of judged sets, cross-validate the weights for questions, and fit them.

    python -m benchmarks.questions SETS ARCHIVES [--only NAME...] [--validate] [--fit]

SETS and ARCHIVES are as for ranking.py. Every figure is from whole searches, and covers all of a set's queries, read
as questions or not. --validate scores each query with weights that were fitted without its episode, and again without
its set. --fit writes the weights, fitted on everything, to weights.toml.
"""

import argparse
import contextlib
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unittest import mock

import numpy as np
from scipy.optimize import minimize

from benchmarks.ranking import open_snapshot, print_row, question_of, request_for, write_weights
from benchmarks.relevance import items_found, load_queries, ndcg
from castsearch.encoders.cross_encoder import CrossEncoder
from castsearch.index.snapshot import Snapshot
from castsearch.search import engine, weights
from castsearch.search.modes.by_topic import topics_of_query
from castsearch.search.questions import rank
from castsearch.search.questions.reading import find_windows
from castsearch.store import listings

FOLDS = 5
SHRINKAGE = 0.002
OTHER_SETS_SHARE = 0.3  # What a set counts for in the fit, beside one whose questions have answers.
FEWEST = 100  # A set with fewer examples for a table counts for less.
LOGIT_WEIGHTS = (0.125, 0.25, 0.5, 1.0, 2.0)
Tables = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Example:
    """Some alternatives, of which the right ones should score highest."""

    signals: dict[str, np.ndarray]
    is_right: np.ndarray


@dataclass(frozen=True, eq=False)
class Case:
    source: str
    snapshot: Snapshot
    judged: dict

    @property
    def fold(self) -> int:
        return zlib.crc32(self.judged["relevant"][0]["episode"].encode()) % FOLDS

    def measures(self) -> dict[str, float]:
        answer = engine.search(self.snapshot, request_for(self.snapshot, self.judged))
        places = [(hit.episode.title, hit.start, hit.end) for hit in answer.hits]
        found = {"nDCG@10": ndcg(places, self.judged)}
        if "answer" in self.judged:
            found["first"] = bool(places and items_found(places[0], self.judged))
            found["shown"] = any(self._answers(hit.episode.title, hit.snippet.text) for hit in answer.hits[:3])
        return found

    @cached_property
    def candidates(self) -> rank.Candidates | None:
        scope, question = question_of(self.snapshot, self.judged)
        if question is None or not question.terms.groups:
            return None
        return rank.candidates_of(scope, question, topics_of_query(self.snapshot, question.terms).weights)

    def first_examples(self) -> Iterator[tuple[str, Example]]:
        """Yield what the tables that need no reranker can learn from this query."""
        if (candidates := self.candidates) is None:
            return
        rows = candidates.features.rows
        stored = self._stored(rows)
        if candidates.in_conversation:
            yield "conversation", Example(candidates.features.signals, self._is_right(stored))
        for row, segment in zip(rows.tolist(), stored, strict=True):
            if "answer" in self.judged and self._answers(segment.title, segment.text):
                about = (self.snapshot.catalog, candidates.question, candidates.likeness, row, segment.text)
                spans, signals = find_windows(*about)
                shown = [self._answers(segment.title, segment.text[start:end]) for start, end in spans]
                yield "window", Example(signals, np.array(shown))

    def reading_examples(self) -> Iterator[tuple[str, Example]]:
        if (candidates := self.candidates) is not None:
            found = rank.rerank(candidates, *rank.score(candidates))
            if "logit" in found.signals:
                leaders = np.isin(found.rows, list(found.passages))
                signals = {name: each[leaders] for name, each in found.signals.items()}
                table = "read_conversation" if candidates.in_conversation else "read_prose"
                yield table, Example(signals, self._is_right(self._stored(found.rows[leaders])))

    def _stored(self, rows: np.ndarray) -> list[listings.SegmentInContext]:
        ids = self.snapshot.catalog.rows["segment_id"][rows].tolist()
        with self.snapshot.database.read() as connection:
            stored = listings.segments_in_context(connection, ids, owner=True)
        return [stored[each] for each in ids]

    def _is_right(self, stored: list[listings.SegmentInContext]) -> np.ndarray:
        return np.array([bool(items_found((s.title, s.start / 1000, s.end / 1000), self.judged)) for s in stored])

    def _answers(self, title: str, text: str) -> bool:
        is_there = any(item["episode"] == title for item in self.judged["relevant"])
        return is_there and self.judged["answer"].lower() in text.lower()


Examples = list[tuple[Case, str, Example]]


def fit_table(examples: list[tuple[Example, float]], present: dict[str, float]) -> dict[str, float]:
    """Maximise the softmax probability of the right alternatives, with no weight below zero.

    It starts from nothing. A weight that no example bears on is left as it is, and so is a table with few examples.
    """
    examples = [(each, share) for each, share in examples if each.is_right.any()]
    if len(examples) < FEWEST / 5:
        return {}
    sizes = np.array([len(each.is_right) for each, _ in examples])
    starts, shares = sizes.cumsum() - sizes, np.array([share for _, share in examples])
    is_right, shares = np.concatenate([each.is_right for each, _ in examples]), shares / shares.sum()
    columns = [[each.signals.get(name, np.zeros(len(each.is_right))) for each, _ in examples] for name in present]
    signals = np.column_stack([np.concatenate(column).astype(float) for column in columns])
    signals -= np.repeat(np.add.reduceat(signals, starts) / sizes[:, None], sizes, axis=0)
    varying = (np.abs(signals) > 1e-9).sum(axis=0)
    scales = np.sqrt((signals**2).sum(axis=0) / np.maximum(varying, 1)) + 1e-9
    signals /= scales

    def loss(tried: np.ndarray) -> tuple[float, np.ndarray]:
        scores = signals @ tried
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-300
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        slopes = odds * (np.repeat(shares / total, sizes) - is_right * np.repeat(shares / right, sizes))
        return shares @ np.log(total / right) + SHRINKAGE * tried @ tried, slopes @ signals + 2 * SHRINKAGE * tried

    fitted = minimize(loss, np.zeros(len(present)), jac=True, bounds=[(0, None)] * len(present)).x / scales
    return {name: round(float(value), 2) for name, value, n in zip(present, fitted, varying, strict=True) if n}


def fit_reading(examples: list[tuple[Example, float]]) -> dict[str, float]:
    """Weigh the reranker by the rank of the first right leader. The softmax would trust it too far."""

    def gain(weight: float, example: Example) -> float:
        order = np.argsort(-(example.signals["first_stage"] + weight * example.signals["logit"]))
        return (1 / np.log2(np.flatnonzero(example.is_right[order])[:1] + 2)).sum()

    best = max(LOGIT_WEIGHTS, key=lambda weight: sum(share * gain(weight, each) for each, share in examples))
    return {"first_stage": 1.0, "logit": best} if len(examples) >= FEWEST / 5 else {}


def fit(examples: Examples) -> Tables:
    tables = {}
    for table in dict.fromkeys(name for _, name, _ in examples):
        own = [(case, example) for case, name, example in examples if name == table]
        sizes = defaultdict(int)
        for case, _ in own:
            sizes[case.source] += 1
        shares = [
            (1 if "answer" in case.judged else OTHER_SETS_SHARE) / max(sizes[case.source], FEWEST) for case, _ in own
        ]
        weighted = [(example, share) for (_, example), share in zip(own, shares, strict=True)]
        is_reading = table.startswith("read_")
        tables[table] = fit_reading(weighted) if is_reading else fit_table(weighted, vars(weights.TABLES[table]))
    if "says_mentioned" in (fitted := tables.get("conversation", {})):  # A report never outweighs the words themselves.
        own_words = round(fitted["says_speaks"] + fitted["says_is_there"], 2)
        fitted["says_mentioned"] = min(fitted["says_mentioned"], own_words)
    return tables


@contextlib.contextmanager
def using(tables: Tables) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for name, values in tables.items():
            stack.enter_context(mock.patch.dict(vars(weights.TABLES[name]), values))
        yield


def held_out(cases: list[Case], examples: Examples, part) -> dict[Case, dict[str, float]]:
    """Measure each part of the cases with the weights that the other parts give."""
    measured = {}
    for left_out in dict.fromkeys(map(part, cases)):
        with using(fit([each for each in examples if part(each[0]) != left_out])):
            measured |= {case: case.measures() for case in cases if part(case) == left_out}
    return measured


def print_measures(label: str, measured: dict[Case, dict[str, float]]) -> None:
    columns = defaultdict(list)
    for case, measures in measured.items():
        for name, value in measures.items():
            columns[f"{case.source} {name}"].append(value)
        if case.judged["group"] != "all":
            columns[f"{case.source} {case.judged['group']}"].append(measures["nDCG@10"])
    print_row("", sorted(columns))
    print_row(label, [float(np.mean(columns[name])) for name in sorted(columns)])


def remember_logits() -> None:
    """Score no pair twice. Other weights mostly choose the same pairs."""
    known, score = {}, CrossEncoder.score

    def remembered(model, pairs):
        new = [pair for pair in pairs if tuple(pair.ids) not in known]
        known.update(zip((tuple(pair.ids) for pair in new), score(model, new), strict=True))
        return np.array([known[tuple(pair.ids)] for pair in pairs])

    CrossEncoder.score = remembered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("archives", type=Path)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these sets alone")
    parser.add_argument("--most", type=int, default=300, help="the most queries to take from a set")
    parser.add_argument("--validate", action="store_true")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    remember_logits()
    cases = []
    for name in options.only or sorted(path.parent.name for path in options.sets.glob("*/queries.jsonl")):
        snapshot = open_snapshot(options.sets / name, options.archives / name)
        cases += [Case(name, snapshot, judged) for judged in load_queries(options.sets / name, options.most)]
    if options.validate or options.fit:
        examples = [(case, *each) for case in cases for each in case.first_examples()]
        with using(fit(examples)):
            examples += [(case, *each) for case in cases for each in case.reading_examples()]
    if options.fit:
        for table, values in fit(examples).items():
            write_weights(table, values)
            vars(weights.TABLES[table]).update(values)
    print_measures("As fitted", {case: case.measures() for case in cases})
    if options.validate:
        print_measures("Without its episode", held_out(cases, examples, lambda case: case.fold))
        print_measures("Without its set", held_out(cases, examples, lambda case: case.source))


if __name__ == "__main__":
    main()
