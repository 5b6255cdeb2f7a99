"""Count the segments that say a query, in all and by show and speaker."""

from collections import Counter

import tantivy

from castsearch.search import matching
from castsearch.search.answer import Count, Counts
from castsearch.search.filters import Scope
from castsearch.search.listing import HitList
from castsearch.search.mentions import mentions_of
from castsearch.search.query import Query


def count_hits(scope: Scope, query: Query, hits: HitList) -> Counts:
    """A menu's numbers ignore that menu's own filter, so that a second show or speaker can be chosen."""
    snapshot, ranking, says = scope.snapshot, hits.ranking, mentions_of(scope.snapshot, query).query
    shows = matching.count_by(
        snapshot.searcher, scope.filtered_but_for("show", says), "show", len(snapshot.show_titles)
    )
    said = scope.filtered(says)
    total = matching.count_matches(snapshot.searcher, said) if "show" in scope.filters else sum(shows.values())
    sayers = len(matching.rows_matching(snapshot, said, ranking.rows)) if total else 0
    related = len(ranking.rows) - sayers
    return Counts(
        total=total,
        related=related,
        listed=related + (sayers if ranking.rest is None else total) + len(hits.last),
        left_out=hits.left_out,
        ads=hits.ad_mentions,
        shows=[
            Count(show, snapshot.show_titles[show], count)
            for show, count in shows.items()
            if show in snapshot.show_titles
        ],
        speakers=_by_speaker(scope, says),
    )


def _by_speaker(scope: Scope, says: tantivy.Query) -> list[Count]:
    """Names that differ only in case or accents are one speaker to the filter, so they are counted as one."""
    snapshot, names = scope.snapshot, scope.snapshot.catalog.speakers
    found = matching.count_by(snapshot.searcher, scope.filtered_but_for("speaker", says), "speaker", len(names) + 1)
    counts, shown = Counter[str](), dict[str, str]()
    for speaker, count in found.items():
        if 0 <= speaker < len(names):
            counts[shown.setdefault(snapshot.folded_speakers[speaker], names[speaker])] += count
    return [Count(None, name, count) for name, count in counts.most_common()]
