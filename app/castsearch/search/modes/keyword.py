"""Keyword search: every word must occur, in any form, and BM25 orders the hits."""

import tantivy

from castsearch.search.answer import Reason
from castsearch.search.filters import Scope
from castsearch.search.mentions import mentions_of
from castsearch.search.query import Query
from castsearch.search.ranking import Evidence, Ranking


def rank_by_keyword(scope: Scope, query: Query) -> Ranking:
    only_filters = Evidence(others=[Reason("filter", "Matches the filters")])
    explain = mentions_of(scope.snapshot, query).evidence if query.groups else lambda _: only_filters
    return Ranking(explain, rest=keyword_query(scope, query))


def keyword_query(scope: Scope, query: Query) -> tantivy.Query:
    """Match the segments in scope that say the whole query."""
    return scope.filtered(mentions_of(scope.snapshot, query).query)
