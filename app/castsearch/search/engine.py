"""Answer a search: rank in the mode asked for, take one page, and add the topic panel."""

from collections.abc import Callable

import numpy as np

from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.answer import SearchAnswer
from castsearch.search.best.rank import rank_best, rows_sounding_like
from castsearch.search.concepts import concepts_of
from castsearch.search.counts import count_hits
from castsearch.search.filters import Scope, scope_of
from castsearch.search.hits import build_hits
from castsearch.search.modes.by_topic import QueryTopics, rank_by_topic, topic_panel, topics_of_query, topics_of_rows
from castsearch.search.modes.keyword import keyword_query, rank_by_keyword
from castsearch.search.modes.language_models import rank_by_language_model, rank_by_relevance_model
from castsearch.search.query import Query, parse_query
from castsearch.search.ranking import Evidence, Ranking
from castsearch.search.request import DEEPEST_HIT, Filters, Mode, SearchRequest, Sort, read_cursor
from castsearch.search.weights import PHONETIC
from castsearch_ingest.errors import BadInput

_STAND_INS = 10
_RANKERS: dict[Mode, Callable[[Scope, Query, np.ndarray | None], Ranking]] = {
    "best": rank_best,
    "keyword": lambda scope, query, _: rank_by_keyword(scope, query),
    "topic": rank_by_topic,
    "lm": rank_by_language_model,
    "relevance": rank_by_relevance_model,
}


def search(snapshot: Snapshot, request: SearchRequest) -> SearchAnswer:
    query = parse_query(request.q)
    offset, last_segment_id = read_cursor(request.cursor, 2) or (0, snapshot.last_segment_id)
    if offset >= DEEPEST_HIT:
        raise BadInput(f"A search can be paged {DEEPEST_HIT:,} hits deep. Narrow it by show or date to see the rest.")
    snapshot = snapshot.as_of(last_segment_id) if request.cursor else snapshot
    scope = scope_of(snapshot, query, request.filters, last_segment_id)
    topics, sort = topics_of_query(snapshot, query), request.sort
    if not query.groups:
        browsing = query.filters or request.filters != Filters()
        ranking = rank_by_keyword(scope, query) if browsing else Ranking(lambda _: Evidence())
        sort = "newest" if sort == "relevance" else sort
    else:
        ranking = _RANKERS[request.mode](scope, query, topics.weights)
    limit = min(request.limit, DEEPEST_HIT - offset)
    rows, scores = _page(snapshot, ranking, sort, offset, limit + 1)
    hits = build_hits(snapshot, rows[:limit], scores[:limit], ranking.explain)
    more = len(rows) > limit and offset + limit < DEEPEST_HIT
    if more and not request.cursor:
        snapshot.remember_for_paging()
    why_empty = topics.note if request.mode == "topic" and topics.weights is None else "Nothing was found."
    if topics.weights is None and snapshot.space is not None and query.groups:
        topics = _topics_by_proxy(snapshot, query) or topics
    return SearchAnswer(
        query=request.q.encode(errors="replace").decode(),
        mode=request.mode,
        hits=hits,
        next_cursor=f"{offset + limit}.{last_segment_id}" if more else None,
        note=query.note or scope.note or (ranking.note if hits else why_empty),
        topics=topic_panel(snapshot, topics.weights),
        topics_note=topics.note if query.groups else None,
        counts=count_hits(snapshot, ranking, ranking.listed(sort)) if request.counts else None,
    )


def _topics_by_proxy(snapshot: Snapshot, query: Query) -> QueryTopics | None:
    """Take the topics of the segments that say the query or sound like it, for words that the model lacks."""
    scope = scope_of(snapshot, query, Filters())
    if min(concept.segments for concept in concepts_of(snapshot, query)) > PHONETIC.rare_segments:
        return None
    rows, _ = matching.top_rows(snapshot, keyword_query(scope, query), _STAND_INS)
    source = "say them"
    if not len(rows):
        rows, source = rows_sounding_like(scope, query)[:_STAND_INS], "sound like them"
    note = f"The topic model does not know these words, so these are the topics of the segments that {source}."
    return topics_of_rows(snapshot, rows, note)


def _page(snapshot: Snapshot, ranking: Ranking, sort: Sort, offset: int, limit: int) -> tuple[np.ndarray, np.ndarray]:
    if sort != "relevance":
        query = ranking.query_for(ranking.listed(sort))
        rows, _ = matching.top_rows(snapshot, query, limit, offset=offset, order=sort)
        known = dict(zip(ranking.rows.tolist(), ranking.scores.tolist(), strict=True))
        scores = np.array([known.get(row, 0.0) for row in rows.tolist()])
    else:
        rows, scores = ranking.rows[offset : offset + limit], ranking.scores[offset : offset + limit]
        if len(rows) < limit and ranking.rest is not None:
            rest = ranking.rest
            rest = rest.and_must_not_match(matching.rows_query(ranking.rows)) if len(ranking.rows) else rest
            skipped = max(0, offset - len(ranking.rows))
            further, bm25 = matching.top_rows(snapshot, rest, limit - len(rows), offset=skipped)
            below = ranking.scores[-1] * bm25 / (1 + bm25) if len(ranking.rows) else bm25  # Scores keep falling.
            rows, scores = np.append(rows, further), np.append(scores, below)
    return rows, scores
