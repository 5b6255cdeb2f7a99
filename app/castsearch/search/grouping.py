"""Group the start of a list by episode or by speaker, so that a reader can compare what several people said."""

from dataclasses import dataclass

import numpy as np

from castsearch.index.snapshot import Snapshot
from castsearch.search.answer import Group, Hit
from castsearch.search.request import Grouping

GROUPED_HITS = 1_000
HITS_IN_GROUP = 3


@dataclass(frozen=True)
class GroupedRows:
    """One page of groups."""

    rows: np.ndarray
    scores: np.ndarray
    counts: list[int]  # For each of `rows`, the hits in its group.
    keys: list[int]
    has_more: bool


def group_rows(
    snapshot: Snapshot, by: Grouping, rows: np.ndarray, scores: np.ndarray, offset: int, limit: int
) -> GroupedRows:
    """Order the groups by their first hit, and take the first few hits of each."""
    catalog, members = snapshot.catalog, dict[object, list[int]]()
    for at, (entry, speaker) in enumerate(catalog.rows[["entry", "speaker"]][rows].tolist()):
        # "Speaker 1" is someone else in each episode.
        is_named = by == "speaker" and catalog.has_a_name[speaker]
        key = snapshot.folded_speakers[speaker] if is_named else (entry, speaker if by == "speaker" else None)
        members.setdefault(key, []).append(at)
    page = list(members.values())[offset : offset + limit]
    shown = [(at, len(places), key) for key, places in enumerate(page) for at in places[:HITS_IN_GROUP]]
    places, counts, keys = ([each[column] for each in shown] for column in range(3))
    return GroupedRows(rows[places], scores[places], counts, keys, len(members) > offset + limit)


def groups_of(snapshot: Snapshot, by: Grouping, grouped: GroupedRows, hits: list[Hit]) -> list[Group]:
    """Put the page's hits in their groups. A hit may have gone since its row was ranked."""
    by_id, groups = {hit.segment_id: hit for hit in hits}, dict[int, Group]()
    ids = snapshot.catalog.rows["segment_id"][grouped.rows].tolist()
    for hit, count, key in zip(map(by_id.get, ids), grouped.counts, grouped.keys, strict=True):
        if hit is not None:
            name, episode_id = (hit.speaker, None) if by == "speaker" else (hit.episode.title, hit.episode.id)
            groups.setdefault(key, Group(name, episode_id, count, [])).hits.append(hit)
    return list(groups.values())
