"""Answer a search: one page of its hits, and what there is to say about the query."""

from collections.abc import Iterator
from dataclasses import replace

from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.ads import list_with_ads
from castsearch.search.answer import Group, Hit, SearchAnswer
from castsearch.search.assist.titles import matching_episodes, matching_speakers
from castsearch.search.assist.typos import did_you_mean
from castsearch.search.concepts import concepts_of
from castsearch.search.counts import count_hits
from castsearch.search.filters import Scope, scope_of
from castsearch.search.grouping import GROUPED_HITS, group_rows, groups_of
from castsearch.search.hits import build_hits
from castsearch.search.listing import HitList
from castsearch.search.mentions import unsaid_words
from castsearch.search.modes.by_topic import QueryTopics, topic_panel, topics_of_query, topics_of_rows
from castsearch.search.modes.keyword import keyword_query
from castsearch.search.phonetic.heard_as import heard_as, rows_sounding_like
from castsearch.search.phonetic.matches import PhoneticMatch, listen_for
from castsearch.search.query import Query, parse_query
from castsearch.search.request import DEEPEST_HIT, MOST_HITS, Filters, SearchRequest, read_cursor
from castsearch.search.weights import PHONETIC
from castsearch_ingest.errors import BadInput

_STAND_INS = 10
_MOST_NAMED_UNSAID = 5


def search(snapshot: Snapshot, request: SearchRequest) -> SearchAnswer:
    query, typed = parse_query(request.q), request.q.encode(errors="replace").decode()
    offset, last_segment_id = read_cursor(request.cursor, 2) or (0, snapshot.last_segment_id)
    if offset >= DEEPEST_HIT:
        raise BadInput(f"A search can be paged {DEEPEST_HIT:,} hits deep. Narrow it by show or date to see the rest.")
    snapshot = snapshot.as_of(last_segment_id) if request.cursor else snapshot
    scope = _scope(snapshot, query, request, last_segment_id)
    topics = topics_of_query(snapshot, query) if request.topics or request.mode != "keyword" else QueryTopics(None)
    listed, scope = list_with_ads(scope, query, request, topics.weights)
    limit = min(request.limit, DEEPEST_HIT - offset)
    hits, groups, more = _page(listed, request, offset, limit)
    more &= offset + limit < DEEPEST_HIT
    if more and not request.cursor:
        snapshot.remember_for_paging()
    unsaid, sounds = unsaid_words(snapshot, query), listed.ranking.sound_matches
    if understood := listed.ranking.understood:
        unsaid = [word for word in unsaid if word in understood.terms]
    if sounds is None and (request.counts or unsaid):  # Other modes listen only when that is likely to be of use.
        sounds = listen_for(scope, query)
    why_empty = topics.note if request.mode == "topic" and topics.weights is None else None
    note = (
        query.note
        or scope.note
        or (
            why_empty
            if why_empty and not hits
            else _note(listed, bool(hits), offset, list(map(query.as_typed, unsaid)))
        )
    )
    subject = listed.ranking.terms or query
    if not request.topics:
        topics = QueryTopics(None)
    elif subject is not query:
        topics = topics_of_query(snapshot, subject)
    if request.topics and topics.weights is None and snapshot.space is not None and subject.groups:
        topics = _topics_by_proxy(snapshot, subject, sounds if scope.is_whole else None) or topics
    panel = topic_panel(snapshot, topics.weights)
    return SearchAnswer(
        query=typed,
        mode=request.mode,
        hits=hits,
        next_cursor=f"{offset + limit}.{last_segment_id}" if more else None,
        note=" ".join(filter(None, (note, _undated_note(scope.undated)))) or None,
        topics=panel if request.text else [replace(each, top_segments=_brief(each.top_segments)) for each in panel],
        topics_note=topics.note if subject.groups else None,
        counts=count_hits(scope, query, listed) if request.counts else None,
        heard_as=heard_as(scope, query, typed, sounds or ()),
        unsaid=unsaid,
        did_you_mean=did_you_mean(snapshot, typed, unsaid),
        episodes=matching_episodes(scope, query),
        speakers=matching_speakers(scope, query),
        understood=understood,
        groups=groups,
    )


def every_hit(snapshot: Snapshot, request: SearchRequest) -> Iterator[Hit]:
    """Rank now, and read the hits as they are asked for. Related hits and ads are left out unless they are wanted."""
    query = parse_query(request.q)
    scope, topics = _scope(snapshot, query, request), topics_of_query(snapshot, query)
    request = replace(request, related=bool(request.related), ads=bool(request.ads))
    listed, _ = list_with_ads(scope, query, request, topics.weights)
    rows, scores = listed.whole()
    pieces = (slice(first, first + MOST_HITS) for first in range(0, len(rows), MOST_HITS))
    return (hit for piece in pieces for hit in build_hits(snapshot, rows[piece], scores[piece], listed.ranking.explain))


def _page(
    listed: HitList, request: SearchRequest, offset: int, limit: int
) -> tuple[list[Hit], list[Group] | None, bool]:
    """Return one page's hits, their groups if those were asked for, and whether the list goes on."""
    snapshot, explain = listed.snapshot, listed.ranking.explain
    if request.group is None:
        rows, scores = listed.stretch(offset, limit + 1)
        hits = build_hits(snapshot, rows[:limit], scores[:limit], explain)
        return hits if request.text else _brief(hits), None, len(rows) > limit
    grouped = group_rows(snapshot, request.group, *listed.stretch(0, GROUPED_HITS), offset, limit)
    hits = build_hits(snapshot, grouped.rows, grouped.scores, explain)
    hits = hits if request.text else _brief(hits)
    return hits, groups_of(snapshot, request.group, grouped, hits), grouped.has_more


def _brief(hits: list[Hit]) -> list[Hit]:
    """Leave each hit with only its snippet."""
    return [replace(hit, text="", highlights=[]) for hit in hits]


def _scope(snapshot: Snapshot, query: Query, request: SearchRequest, last_segment_id: int | None = None) -> Scope:
    """Filters alone list their segments. With neither words nor filters, nothing is listed."""
    scope = scope_of(snapshot, query, request.filters, last_segment_id)
    if not (query.groups or query.filters or request.filters != Filters()):
        scope.filters["words"] = matching.any_of(())
    return scope


def _note(listed: HitList, has_hits: bool, offset: int, unsaid: list[str]) -> str | None:
    if not has_hits and offset and len(listed.stretch(0, 1)[0]):
        return "There are no more hits."
    named = ", ".join(f"“{word}”" for word in unsaid[:_MOST_NAMED_UNSAID])
    nowhere = f"No transcript has {' or '.join(named.rsplit(', ', 1))}." if unsaid else None
    return nowhere if has_hits else f"Nothing was found. {nowhere or ''}".strip()


def _undated_note(count: int) -> str | None:
    which = "1 episode has no date, and was" if count == 1 else f"{count:,} episodes have no date, and were"
    return f"{which} left out." if count else None


def _topics_by_proxy(snapshot: Snapshot, query: Query, sounds: list[PhoneticMatch] | None) -> QueryTopics | None:
    """Take the topics of the segments that say the query or sound like it, for words that the model lacks."""
    scope = scope_of(snapshot, query, Filters())
    if min(concept.segments for concept in concepts_of(snapshot, query)) > PHONETIC.rare_segments:
        return None
    rows, _ = matching.top_rows(snapshot, keyword_query(scope, query), _STAND_INS)
    source = "say them"
    if not len(rows):
        rows = rows_sounding_like(listen_for(scope, query) if sounds is None else sounds)[:_STAND_INS]
        source = "sound like them"
    note = f"The topic model does not know these words, so these are the topics of the segments that {source}."
    return topics_of_rows(snapshot, rows, note)
