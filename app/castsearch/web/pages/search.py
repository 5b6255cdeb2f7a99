"""The search page, in one mode or side by side, and segments like a given one."""

from dataclasses import replace
from typing import Any, Literal, get_args

from fastapi import Request, Response

from castsearch.explore.trends import TrendRequest
from castsearch.facade import Castsearch
from castsearch.search import links
from castsearch.search.answer import SearchAnswer
from castsearch.search.assist.rewriting import without_filters, without_quotes
from castsearch.search.query import parse_query
from castsearch.search.request import Filters, Mode, SearchRequest, read_cursor
from castsearch.text.dates import range_mistakes
from castsearch.text.names import is_name
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.answers import Id
from castsearch.web.rendering.addresses import Here
from castsearch.web.rendering.charts import Chart, chart_of
from castsearch.web.rendering.facets import Facet, facet
from castsearch.web.rendering.templates import PageRouter, render
from castsearch.web.search_parameters import Searching
from castsearch_ingest.errors import BadInput

router = PageRouter(dependencies=[limits.SEARCH, limits.QUEUED])

_RELATED_TERMS = 6
_SIMILAR_SEGMENTS = 20
_MOST_CHARTED = 50_000  # Segments. Counting the mentions in more would hold up the hits.


@router.page("/search")
def search_page(
    request: Request, archive: Anyone, asked: Searching, view: Literal["list", "compare"] = "list"
) -> Response:
    form = {"asked": asked, "view": view, "modes": get_args(Mode), "show_titles": archive.show_titles()}
    if not asked.q.strip() and asked.filters == Filters():
        return render(request, "search_start.html", **form, examples=archive.example_queries(), problem=None)
    try:
        if mistakes := range_mistakes(asked.filters.date_from, asked.filters.date_to):
            raise BadInput(" ".join(mistakes.values()))
        found = _side_by_side(archive, asked) if view == "compare" else _one_list(archive, asked)
    except BadInput as error:
        return render(request, "search_start.html", 422, **form, examples=archive.example_queries(), problem=str(error))
    query = parse_query(asked.q)
    is_empty = not any(answer.hits for answer in found["answers"])
    return render(
        request,
        "search.html",
        **form,
        **found,
        **paging(asked, found["answers"]),
        **_menus(Here.of(request), archive, asked, found["answers"][0]),
        query=query,
        unfiltered=without_filters(asked.q),
        unquoted=without_quotes(asked.q),
        is_filtered=asked.filters != Filters() or bool(query.filters),
        has_topics=archive.why_no_topics() is None,
        related=archive.related_terms(query.text, _RELATED_TERMS),
        examples=archive.example_queries() if is_empty else [],
    )


@router.page("/segments/{segment_id}/similar")
def similar_page(request: Request, archive: Anyone, segment_id: Id) -> Response:
    segment, hits = archive.segment_in_context(segment_id), archive.similar(segment_id, _SIMILAR_SEGMENTS)
    source = links.moment_url(archive.settings.base_path, segment.episode_id, segment.start, segment.word_offset)
    return render(request, "similar.html", hits=hits, segment=segment, source=source)


def _one_list(archive: Castsearch, asked: SearchRequest) -> dict[str, Any]:
    answer = archive.answer(replace(asked, counts=True))
    return {
        "answers": [answer],
        "chart": _trend(archive, asked) if answer.counts and 0 < answer.counts.total <= _MOST_CHARTED else None,
        # The trends page has no field for a speaker, but its searches can name one.
        "query_to_compare": "".join(f'speaker:"{name}" ' for name in asked.filters.speakers) + asked.q,
    }


def _side_by_side(archive: Castsearch, asked: SearchRequest) -> dict[str, Any]:
    lists = (replace(asked, mode="keyword", counts=True), replace(asked, mode="topic", counts=True, related=True))
    return {"answers": [archive.answer(each) for each in lists], "chart": None}


def _menus(here: Here, archive: Castsearch, asked: SearchRequest, answer: SearchAnswer) -> dict[str, Facet]:
    """Where related hits may be listed, a show or speaker that does not say the query can be chosen too."""
    assert answer.counts is not None
    shows, speakers = {}, {}
    if answer.mode != "keyword" and asked.sort == "relevance":
        shows = {str(show): title for show, title in sorted(archive.show_titles().items(), key=lambda each: each[1])}
        speakers = {hit.speaker: hit.speaker for hit in answer.hits if hit.speaker and is_name(hit.speaker)}
    lists_related = answer.mode not in ("best", "keyword")
    return {
        "show_menu": facet(here, "show", answer.counts.shows, shows, lists_related=lists_related),
        "speaker_menu": facet(here, "speaker", answer.counts.speakers, speakers, lists_related=lists_related),
    }


def _trend(archive: Castsearch, asked: SearchRequest) -> Chart | None:
    kept = asked.filters
    if not parse_query(asked.q).groups or kept.episode_id is not None:
        return None
    request = TrendRequest(
        (asked.q,), shows=kept.shows, speakers=kept.speakers, date_from=kept.date_from, date_to=kept.date_to
    )
    chart = chart_of(archive.trends_for(request))
    return chart if chart and chart.is_telling else None


def paging(asked: SearchRequest, answers: list[SearchAnswer]) -> dict[str, Any]:
    offset, newest_segment = read_cursor(asked.cursor, 2) or (0, 0)
    return {
        "offset": offset,
        "previous_cursor": f"{offset - asked.limit}.{newest_segment}" if offset > asked.limit else None,
        "next_cursor": next((answer.next_cursor for answer in answers if answer.next_cursor), None),
    }
