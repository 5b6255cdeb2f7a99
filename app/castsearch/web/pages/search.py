"""The search page, in one mode or side by side, and segments like a given one."""

from dataclasses import replace
from typing import Any, Literal, get_args

from fastapi import Request, Response

from castsearch.explore import terms
from castsearch.explore.topics import similar_segments
from castsearch.explore.trends import TrendRequest, trends
from castsearch.index.snapshot import Snapshot
from castsearch.search import engine, links
from castsearch.search.answer import SearchAnswer
from castsearch.search.query import parse_query
from castsearch.search.request import Filters, Mode, SearchRequest, read_cursor
from castsearch.store import listings
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.answers import Id
from castsearch.web.pages.overview import example_queries
from castsearch.web.rendering.charts import Chart, chart_of
from castsearch.web.rendering.templates import PageRouter, render
from castsearch.web.search_parameters import Searching
from castsearch_ingest.errors import BadInput

router = PageRouter(dependencies=[limits.SEARCH])

_RELATED_TERMS = 6
_SIMILAR_SEGMENTS = 20


@router.page("/search")
def search_page(
    request: Request, visit: Anyone, asked: Searching, view: Literal["list", "compare"] = "list"
) -> Response:
    snapshot = visit.snapshot
    form = {"asked": asked, "view": view, "modes": get_args(Mode), "show_titles": snapshot.show_titles}
    if not asked.q.strip() and asked.filters == Filters():
        return render(request, "search_start.html", **form, examples=example_queries(visit), problem=None)
    try:
        found = _side_by_side(snapshot, asked) if view == "compare" else _one_list(snapshot, asked)
    except BadInput as error:
        return render(request, "search_start.html", 422, **form, examples=example_queries(visit), problem=str(error))
    query = parse_query(asked.q)
    is_empty = not any(answer.hits for answer in found["answers"])
    return render(
        request,
        "search.html",
        **form,
        **found,
        **_paging(asked, found["answers"]),
        query=query,
        is_filtered=asked.filters != Filters() or bool(query.filters),
        has_topics=snapshot.space is not None,
        related=terms.related_terms(snapshot, query.text, _RELATED_TERMS),
        examples=example_queries(visit) if is_empty else [],
    )


@router.page("/segments/{segment_id}/similar")
def similar_page(request: Request, visit: Anyone, segment_id: Id) -> Response:
    hits = similar_segments(visit.snapshot, segment_id, _SIMILAR_SEGMENTS)
    with visit.archive.database.glance() as connection:
        segment = listings.segments_in_context(connection, [segment_id], visit.owner)[segment_id]
    source = links.moment_url(visit.snapshot.base_url, segment.episode_id, segment.start, segment.word_offset)
    return render(request, "similar.html", hits=hits, segment=segment, source=source)


def _one_list(snapshot: Snapshot, asked: SearchRequest) -> dict[str, Any]:
    return {
        "answers": [engine.search(snapshot, replace(asked, counts=True))],
        "chart": _trend(snapshot, asked),
        # The trends page has no field for a speaker, but its searches can name one.
        "query_to_compare": "".join(f'speaker:"{name}" ' for name in asked.filters.speakers) + asked.q,
    }


def _side_by_side(snapshot: Snapshot, asked: SearchRequest) -> dict[str, Any]:
    lists = (replace(asked, mode="keyword", counts=True), replace(asked, mode="topic"))
    return {"answers": [engine.search(snapshot, each) for each in lists], "chart": None}


def _trend(snapshot: Snapshot, asked: SearchRequest) -> Chart | None:
    kept = asked.filters
    if not parse_query(asked.q).groups or kept.episode_id is not None:
        return None
    request = TrendRequest(
        (asked.q,), shows=kept.shows, speakers=kept.speakers, date_from=kept.date_from, date_to=kept.date_to
    )
    chart = chart_of(trends(snapshot, request))
    return chart if chart and chart.is_telling else None


def _paging(asked: SearchRequest, answers: list[SearchAnswer]) -> dict[str, Any]:
    offset, newest_segment = read_cursor(asked.cursor, 2) or (0, 0)
    return {
        "offset": offset,
        "previous_cursor": f"{offset - asked.limit}.{newest_segment}" if offset > asked.limit else None,
        "next_cursor": next((answer.next_cursor for answer in answers if answer.next_cursor), None),
    }
