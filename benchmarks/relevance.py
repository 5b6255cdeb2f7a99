"""Judged queries, and nDCG@10 over them.

A set is a folder with `episodes/` and `queries.jsonl`. Each query has its `text`, a `group`, and `relevant` items:
an episode's title and spans in seconds. It may have `any` (one item is enough), `within` (the title of the episode in
which it is asked) and `answer` (words that a snippet should show).
"""

import json
import math
import random
from pathlib import Path

Place = tuple[str, float, float]  # An episode's title, a start and an end.

LONGEST_HIT_SECONDS = 180


def load_queries(folder: Path, most: int | None = None) -> list[dict]:
    """All of a set's queries, or a seeded sample."""
    queries = list(map(json.loads, (folder / "queries.jsonl").read_text().splitlines()))
    return random.Random(1).sample(queries, most) if most and most < len(queries) else queries


def items_found(place: Place, query: dict) -> list[int]:
    """The relevant items that a hit overlaps by half of the shorter of the two."""
    title, start, end = place[0], place[1], min(place[2], place[1] + LONGEST_HIT_SECONDS)

    def overlaps(span: list[float]) -> bool:
        shared = min(end, span[1]) - max(start, span[0])
        return shared > 0 and 2 * shared >= min(end - start, span[1] - span[0])

    items = enumerate(query["relevant"])
    return [at for at, item in items if item["episode"] == title and any(map(overlaps, item["spans"]))]


def ndcg_of_items(found: list[list[int]], relevant: int) -> float:
    """`found` lists the items that each hit overlaps. An item counts once."""
    counted, gain = set(), 0.0
    for rank, items in enumerate(found[:10]):
        if fresh := [item for item in items if item not in counted]:
            counted.add(fresh[0])
            gain += 1 / math.log2(rank + 2)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(relevant, 10)))


def ndcg(hits: list[Place], query: dict) -> float:
    return ndcg_of_found([items_found(hit, query) for hit in hits[:10]], query)


def ndcg_of_found(found: list[list[int]], query: dict) -> float:
    if query.get("any"):
        return ndcg_of_items([[0] * bool(items) for items in found], 1)
    return ndcg_of_items(found, len(query["relevant"]))
