"""nDCG@10 of every topic model in every search mode.

    python -m benchmarks.models SET... [--models plsi lda] [--most 300]

Nothing is embedded, so `best` is measured without the help of embeddings.
"""

import argparse
import tempfile
from pathlib import Path
from typing import get_args

import numpy as np

from benchmarks.relevance import load_queries, ndcg
from benchmarks.support.serving import print_table
from benchmarks.support.topic_measures import Scratch
from castsearch.index.snapshot import Snapshot
from castsearch.live import LiveSearch
from castsearch.search.engine import search
from castsearch.search.request import Mode, SearchRequest
from castsearch.settings import read_settings
from castsearch.stages.topics.options import MODEL_NAMES
from castsearch.topics.model import PROBABILISTIC_MODELS

NO_MODEL = "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    parser.add_argument("--models", nargs="*", choices=MODEL_NAMES, default=MODEL_NAMES)
    parser.add_argument("--most", type=int, help="judge a seeded sample of this many queries a set")
    options = parser.parse_args()
    cases = [(model, mode) for model in (NO_MODEL, *options.models) for mode in modes_for(model)]
    columns = [measure(folder, cases, options.most) for folder in options.sets]
    rows = [[*case, *(f"{column[case]:.3f}" for column in columns)] for case in cases]
    print_table(["Model", "Mode", *(folder.name for folder in options.sets)], rows)


def modes_for(model: str) -> list[Mode]:
    """A mode that makes no use of a model would only repeat its row under no model."""
    if model == NO_MODEL:
        return [mode for mode in get_args(Mode) if mode != "topic"]
    return ["best", "topic", "lm", "relevance"] if model in PROBABILISTIC_MODELS else ["best", "topic"]


def measure(folder: Path, cases: list[tuple[str, Mode]], most: int | None) -> dict[tuple[str, Mode], float]:
    queries, figures, trained = load_queries(folder, most), {}, NO_MODEL
    with tempfile.TemporaryDirectory() as root:
        scratch = Scratch(Path(root))
        scratch.run("add", folder / "episodes")
        live = LiveSearch(
            scratch.archive.database, read_settings(scratch.settings | {"CASTSEARCH_EMBEDDING_MODEL": "none"})
        )
        for model, mode in cases:
            if model != trained:
                scratch.run("train", "--model", trained := model, "--fresh")
            live.refresh()
            figures[model, mode] = mean_ndcg(live.snapshot(owner=True), mode, queries)
    return figures


def mean_ndcg(snapshot: Snapshot, mode: Mode, queries: list[dict]) -> float:
    answers = (search(snapshot, SearchRequest(query["text"], mode)) for query in queries)
    places = ([(hit.episode.title, hit.start, hit.end) for hit in answer.hits] for answer in answers)
    return float(np.mean(list(map(ndcg, places, queries))))


if __name__ == "__main__":
    main()
