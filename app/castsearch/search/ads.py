"""Tell which hits lie in ads, so that a search can label them, list them last and leave them out of its counts."""

from dataclasses import replace
from functools import partial

import numpy as np

from castsearch.index.ads import ads_of
from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.answer import Reason
from castsearch.search.filters import Scope
from castsearch.search.listing import HitList, list_hits
from castsearch.search.mentions import mentions_of
from castsearch.search.query import Query
from castsearch.search.ranking import Evidence
from castsearch.search.request import SearchRequest

_REASONS = {"sponsor": "In a sponsor read", "intro": "In the show’s intro", "outro": "In the show’s outro"}


def list_with_ads(
    scope: Scope, query: Query, request: SearchRequest, topics: np.ndarray | None
) -> tuple[HitList, Scope]:
    """Return a search's list, with its ads labelled and placed as the request asks, and the scope that is counted."""
    snapshot = scope.snapshot
    if not len(ads_of(snapshot).rows):
        return list_hits(scope, query, request, topics), scope
    mentions = ad_mentions(snapshot, query)
    counted = scope if request.ads else without_rows(scope, mentions)
    listed = list_hits(counted, query, request, topics)
    ranking, order = listed.ranking, None if listed.sort == "relevance" else listed.sort
    is_ad = are_ads(snapshot, query, ranking.rows)
    if not (len(mentions) or is_ad.any()):
        return listed, counted
    labelled, ranked = {*mentions.tolist(), *ranking.rows[is_ad].tolist()}, set(ranking.rows.tolist())
    in_scope = partial(_in_scope, scope, query, mentions, order)

    def explain(row: int) -> Evidence:
        if row not in labelled:
            return ranking.explain(row)
        is_explained = row in ranked or not query.groups
        evidence = ranking.explain(row) if is_explained else mentions_of(snapshot, query).evidence(row)
        kind = ads_of(snapshot).kind_in(row)
        return replace(evidence, ad=kind, others=[*evidence.others, Reason("ad", _REASONS[kind])])

    def last() -> np.ndarray:
        if request.ads is None:
            return np.append(in_scope(), ranking.rows[is_ad])
        if request.ads and request.mode == "topic" and not order:  # An ad has no topics, so it was not ranked.
            rows = in_scope()
            return rows[~np.isin(rows, ranking.rows)]
        return matching.NO_ROWS

    kept = np.ones_like(is_ad) if request.ads else ~is_ad
    speech = replace(ranking, explain=explain, rows=ranking.rows[kept], scores=ranking.scores[kept])
    return replace(listed, ranking=speech, last=last, ad_mentions=in_scope), counted


def _in_scope(scope: Scope, query: Query, mentions: np.ndarray, order: str | None) -> np.ndarray:
    """Order the mentions in ads that pass the filters."""
    said = mentions_of(scope.snapshot, query).query.and_must_match(matching.rows_query(mentions))
    return matching.top_rows(scope.snapshot, scope.filtered(said), len(mentions), order=order)[0]


def ad_mentions(snapshot: Snapshot, query: Query) -> np.ndarray:
    """Return the rows that say the query in an ad, whatever the filters."""
    ads, mentions = ads_of(snapshot), mentions_of(snapshot, query)
    rows = ads.rows_with(  # Asking Tantivy about a row costs far more than this look-up.
        {word for atom in group for part in atom for wording in part.wordings for word in wording.steps[0]}
        for group in mentions.groups
    )
    rows = matching.rows_matching(snapshot, mentions.query, rows) if query.groups else rows
    return rows[are_ads(snapshot, query, rows)]


def without_rows(scope: Scope, rows: np.ndarray) -> Scope:
    return replace(scope, excluded_rows=frozenset(rows.tolist())) if len(rows) else scope


def are_ads(snapshot: Snapshot, query: Query, rows: np.ndarray) -> np.ndarray:
    """Return a mask of the rows that are hits in an ad.

    A segment may hold both an ad and other speech. The part that says more of the query decides, and a draw goes to
    the speech. If neither says any, the longer part decides.
    """
    if not len(rows):
        return np.empty(0, bool)
    catalog, ads = snapshot.catalog, ads_of(snapshot)
    inside, lengths = ads.row_lengths[rows], catalog.row_lengths[rows]
    found, mixed = 2 * inside > lengths, (inside > 0) & (inside < lengths)
    if not (query.groups and mixed.any()):
        return found
    rows_mixed = np.unique(rows[mixed])
    ends = catalog.token_bounds[rows_mixed + 1]
    parts = mentions_of(snapshot, query).parts
    stop_words = catalog.vocabulary.is_stop_word
    telling = [part for part in parts if not all(stop_words[list(step)].all() for step in part.wordings[0].steps)]
    said = np.zeros((len(rows_mixed), 2), int)  # The parts said outside ads, and within them.
    for part in telling or parts:
        places = np.concatenate([wording.starts_in(catalog, rows_mixed) for wording in part.wordings])
        says = np.zeros_like(said)
        says[np.searchsorted(ends, places, "right"), ads.holds(places).astype(int)] = 1
        said += says
    said = said[np.searchsorted(rows_mixed, rows[mixed])]
    found[mixed] = np.where(said.any(axis=1), said[:, 1] > said[:, 0], found[mixed])
    return found
