"""Find an alert's mentions in the episodes that it watches."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from castsearch.index.ads import ads_of
from castsearch.index.cache import Cache
from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.ads import ad_mentions, without_rows
from castsearch.search.answer import Hit
from castsearch.search.filters import scope_of
from castsearch.search.hits import build_hits
from castsearch.search.mentions import mentions_of
from castsearch.search.modes.keyword import keyword_query
from castsearch.search.query import parse_query
from castsearch.search.ranking import Evidence
from castsearch.search.request import Filters
from castsearch.stages.alerts.news import untold
from castsearch.store import listings
from castsearch.store.alerts import StoredAlert, Watch


def snapshot_of_words(cache: Cache, base_path: str) -> Snapshot:
    """Take a snapshot with no model and no embeddings, which a mention does not depend on."""
    catalog, searcher = cache.open()
    with cache.database.read() as connection:
        titles = listings.show_titles(connection, cache.owner)
    return Snapshot(
        database=cache.database,
        owner=cache.owner,
        change=catalog.manifest.position[0],
        base_url=base_path,
        catalog=catalog,
        searcher=searcher,
        show_titles=titles,
        space=None,
        topics=[],
        topics_are_private=False,
        vectors=None,
        encoder=None,
        reranker=lambda: None,
        paged={},
    )


def new_mentions(
    snapshot: Snapshot, alert: StoredAlert, watches: Mapping[int, Watch]
) -> tuple[list[Hit], dict[int, Watch]]:
    """Return the hits to tell of, and the watches as they will be once that is done."""
    catalog = snapshot.catalog
    revisions = {episode_id: catalog.entries["revision"][at] for episode_id, at in catalog.entry_of_episode.items()}
    searched = {key: watch for key, watch in watches.items() if revisions.get(key) == watch.revision}
    hits, by_episode, news = _hits(snapshot, alert, searched), defaultdict[int, dict[int, Hit]](dict), list[Hit]()
    with snapshot.database.read() as connection:
        for hit in hits:
            for segment in listings.segments_in_context(connection, [hit.segment_id], snapshot.owner).values():
                by_episode[segment.episode_id][segment.word_offset] = hit
    for episode_id, found in sorted(by_episode.items()):
        told = searched[episode_id].told
        places = untold(sorted(found), told)
        news += [found[place] for place in places]
        searched[episode_id] = replace(searched[episode_id], told=told + places)
    return news, searched


def _hits(snapshot: Snapshot, alert: StoredAlert, episode_ids: Collection[int]) -> list[Hit]:
    """List the segments of these episodes that say the query outside ads."""
    query, ads, bounds = parse_query(alert.query), ads_of(snapshot), snapshot.catalog.token_bounds
    scope = scope_of(snapshot, query, Filters(tuple(alert.shows), tuple(alert.speakers)))
    said = keyword_query(without_rows(scope, ad_mentions(snapshot, query)), query)
    rows, _ = matching.every_match(snapshot, said.and_must_match(matching.one_of("episode", list(episode_ids))))

    def outside_ads(row: int) -> Evidence:
        """Mark only the speech of a segment that also holds an ad, so that the quotation is of that."""
        found = mentions_of(snapshot, query).evidence(row)
        spans, forms = (
            [span for span in kind if not ads.holds(bounds[row] + span[0])] for kind in (found.spans, found.forms)
        )
        return Evidence(spans, forms)

    return build_hits(snapshot, rows, np.zeros(len(rows)), outside_ads)
