"""Hold the quality of `best` on a small judged set, so that a fall in it fails."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from benchmarks.relevance import ndcg_of_items
from castsearch.search.weights import TABLES
from tests.app.searching import site_after, texts, write_turns

HERE = Path(__file__).parent
QUERIES = tomllib.loads((HERE / "judged_queries.toml").read_text())
FLOORS = {"words": 0.95, "forms": 0.95, "misheard": 0.95, "meaning": 0.15, "questions": 0.94, "speakers": 0.92}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("judged")
    for path in (HERE / "judged").glob("*.txt"):
        write_turns(top / "Trades" / f"{path.stem}.json", *path.read_text().splitlines())
    with site_after(top, ("add", top / "Trades"), ("sync",), embedding_model="Xenova/all-MiniLM-L6-v2") as client:
        yield client


def groups_below_their_floor(site):
    def ndcg(query, answer):
        return ndcg_of_items([[0] * (answer in text) for text in texts(site, query, "best", limit=10)], 1)

    reached = {group: np.mean([ndcg(*each) for each in queries.items()]) for group, queries in QUERIES.items()}
    return {group: value for group, value in reached.items() if value < FLOORS[group]}


def test_every_kind_of_query_keeps_its_quality(site):
    assert groups_below_their_floor(site) == {}


@pytest.mark.parametrize(
    ("table", "name", "weight"),
    [
        ("score", "proximity", -6),
        ("score", "substance", -10),
        ("conversation", "says_speaks", -10),
        ("conversation", "meaning_of_rest", -30),
        ("read_conversation", "logit", -1),
    ],
)
def test_a_spoiled_weight_is_noticed(site, monkeypatch, table, name, weight):
    monkeypatch.setattr(TABLES[table], name, weight)

    assert groups_below_their_floor(site)
