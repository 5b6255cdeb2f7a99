"""Decide which hits a search lists and in what order, and take a stretch of that list."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import tantivy

from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.best.rank import rank_best
from castsearch.search.filters import Scope
from castsearch.search.modes.by_topic import rank_by_topic
from castsearch.search.modes.keyword import keyword_query, rank_by_keyword
from castsearch.search.modes.language_models import rank_by_language_model, rank_by_relevance_model
from castsearch.search.query import Query
from castsearch.search.questions.rank import rank_question
from castsearch.search.questions.understand import understand
from castsearch.search.ranking import Ranking
from castsearch.search.request import Mode, SearchRequest, Sort

Ranker = Callable[[Scope, Query, np.ndarray | None], Ranking]

_RANKERS: dict[Mode, Ranker] = {
    "best": rank_best,
    "keyword": lambda scope, query, _: rank_by_keyword(scope, query),
    "topic": rank_by_topic,
    "lm": rank_by_language_model,
    "relevance": rank_by_relevance_model,
}
_MOST_WORDS_WITH_ACRONYM = 3  # In a longer query, the other words decide.
_MOSTLY_CAPITALS = 0.8  # A word written so this often, as NASA is, has no other sense to be told from.
_ACRONYM_SCORE = 100.0  # More than BM25 gives a few words.


@dataclass(frozen=True)
class HitList:
    snapshot: Snapshot
    ranking: Ranking
    sort: Sort
    left_out: int = 0  # The related hits that the ranker found and the list does not hold.
    # Most searches need neither of these, so they are found when asked for.
    last: Callable[[], np.ndarray] = lambda: matching.NO_ROWS  # Ads, which follow the ranking.
    ad_mentions: Callable[[], np.ndarray] = lambda: matching.NO_ROWS  # The rows in scope that say the query in an ad.

    def stretch(self, offset: int, limit: int) -> tuple[np.ndarray, np.ndarray]:
        """Return some of the list's rows, and their scores."""
        rows, scores = self._ranked_stretch(offset, limit)
        if len(rows) == limit or not len(last := self.last()):
            return rows, scores
        ads = last[max(offset - self._ranked_count(), 0) if offset else 0 :][: limit - len(rows)]
        return np.append(rows, ads), np.append(scores, np.full(len(ads), self.ranking.scores.min(initial=0)))

    def whole(self) -> tuple[np.ndarray, np.ndarray]:
        return self.stretch(0, self._ranked_count() + len(self.last()))

    def _ranked_count(self) -> int:
        return matching.count_matches(self.snapshot.searcher, self.ranking.query_for(self.ranking.rows))

    def _ranked_stretch(self, offset: int, limit: int) -> tuple[np.ndarray, np.ndarray]:
        ranking = self.ranking
        if self.sort != "relevance":
            everything = ranking.query_for(ranking.rows)
            rows, _ = matching.top_rows(self.snapshot, everything, limit, offset=offset, order=self.sort)
            known = dict(zip(ranking.rows.tolist(), ranking.scores.tolist(), strict=True))
            return rows, np.array([known.get(row, 0.0) for row in rows.tolist()])
        rows, scores = ranking.rows[offset : offset + limit], ranking.scores[offset : offset + limit]
        if len(rows) == limit or ranking.rest is None:
            return rows, scores
        if not len(ranking.rows):
            return matching.top_rows(self.snapshot, ranking.rest, limit, offset=offset)
        rest, last = ranking.rest.and_must_not_match(matching.rows_query(ranking.rows)), ranking.scores[-1]
        further, bm25 = matching.top_rows(
            self.snapshot, rest, limit - len(rows), offset=max(0, offset - len(ranking.rows))
        )
        return np.append(rows, further), np.append(scores, last - abs(last) / (1 + bm25))  # Scores keep falling.


def list_hits(scope: Scope, query: Query, request: SearchRequest, topics: np.ndarray | None) -> HitList:
    """Rank in the mode asked for. Unless the request says otherwise, two lists hold only what says the whole query.

    One is a list by date, where a weak hit could come first. The other is `best` within a show or speaker that says
    the query, so that the list is as long as the number in the menu.
    """
    snapshot, sort = scope.snapshot, request.sort
    if not query.groups:
        return HitList(snapshot, rank_by_keyword(scope, query), "newest" if sort == "relevance" else sort)
    if sort != "relevance" and not request.related:
        return HitList(snapshot, rank_by_keyword(scope, query), sort)
    if request.mode == "best" and (question := understand(scope, query, speakers=request.infer_speaker)):
        ranking = rank_question(scope, question, topics, paging=request.cursor is not None)
        ranking = replace(ranking, terms=question.terms)
    else:
        ranking = _ranked(_RANKERS[request.mode], scope, query, topics, acronyms_first=request.mode != "topic")
    is_chosen = request.mode == "best" and not scope.filters.keys().isdisjoint({"show", "speaker"})
    if request.related or (request.related is None and not is_chosen):
        return HitList(snapshot, ranking, sort)
    said = keyword_query(scope, query)
    says_it = np.isin(ranking.rows, matching.rows_matching(snapshot, said, ranking.rows))
    if request.related is None and not says_it.any() and not matching.has_match(snapshot, said):
        return HitList(snapshot, ranking, sort)
    explain = ranking.explain if len(ranking.rows) else rank_by_keyword(scope, query).explain
    kept = replace(
        ranking, explain=explain, rows=ranking.rows[says_it], scores=ranking.scores[says_it], rest=ranking.rest or said
    )
    return HitList(snapshot, kept, sort, int((~says_it).sum()))


def _ranked(ranker: Ranker, scope: Scope, query: Query, topics: np.ndarray | None, *, acronyms_first: bool) -> Ranking:
    """For IT or .NET, rank the segments that write it so. Those with "it" or "net" follow."""
    written = _acronyms(scope.snapshot, query) if acronyms_first else None
    if written is None or not matching.has_match(scope.snapshot, scope.narrowed(written)):
        return ranker(scope, query, topics)
    ranking = ranker(replace(scope, filters=scope.filters | {"written": written}), query, topics)
    first = tantivy.Query.const_score_query(written, _ACRONYM_SCORE)
    rest = [(tantivy.Occur.Must, keyword_query(scope, query)), (tantivy.Occur.Should, first)]
    return replace(ranking, rest=tantivy.Query.boolean_query(rest))


def _acronyms(snapshot: Snapshot, query: Query) -> tantivy.Query | None:
    """Match the segments that write the query's acronyms as it does. None if there are none to tell from a word."""
    if len(query.groups) > _MOST_WORDS_WITH_ACRONYM or not any(atom.acronym for atom in query.atoms):
        return None
    searcher, groups = snapshot.searcher, []
    for group in query.groups:
        forms = []
        for acronym in (atom.acronym for atom in group if atom.acronym):
            word = acronym.removeprefix(".").lower()
            if searcher.doc_freq("written", acronym) < _MOSTLY_CAPITALS * searcher.doc_freq("words", word):
                forms += [acronym, "-".join(word)] if acronym.isupper() else [acronym]  # US and U.S.
        groups += [matching.any_of(map(matching.written_query, forms))] if forms else []
    return matching.all_of(groups) if groups else None
