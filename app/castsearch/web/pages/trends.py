"""Queries and topics compared over time."""

from collections import Counter
from dataclasses import replace
from typing import get_args

from fastapi import Request, Response

from castsearch.explore.periods import Unit
from castsearch.explore.trends import Series, TrendRequest
from castsearch.text.dates import range_mistakes
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.api.trends import Trending
from castsearch.web.rendering.charts import MOST_POINTS, chart_of, count_points
from castsearch.web.rendering.templates import PageRouter, render
from castsearch_ingest.errors import BadInput

router = PageRouter(dependencies=[limits.SEARCH])

_FIRST_TOPICS = 3


@router.page("/trends")
def trends_page(request: Request, archive: Anyone, asked: Trending) -> Response:
    """With nothing asked for, it shows the largest topics, so that a newcomer sees what the page is for."""
    topics, is_example = archive.topics_by_size(), not (asked.queries or asked.topic_ids)
    drawn = replace(asked, topic_ids=tuple(topic.id for topic in topics[:_FIRST_TOPICS])) if is_example else asked
    status, chart, hide = 200, None, request.query_params.getlist("hide")
    try:
        if mistakes := range_mistakes(asked.date_from, asked.date_to):
            raise BadInput(" ".join(mistakes.values()))
        found = archive.trends_for(drawn)
        found = replace(found, series=[each for each in found.series if _key(each) not in hide])
        chart, note = chart_of(found), found.note
        if count_points(found) > MOST_POINTS:
            note = f"A chart can have {MOST_POINTS:,} points. Choose longer periods or fewer dates, or take the CSV."
    except BadInput as error:
        status, note = 422, str(error)
    return render(
        request,
        "trends.html",
        status,
        asked=asked,
        drawn=drawn,
        is_example=is_example,
        chart=chart,
        removals=_removals(asked, [line.series for line in chart.lines], hide) if chart else [],
        note=note,
        units=get_args(Unit),
        topics=sorted(topics, key=lambda topic: topic.label.casefold()),
        show_titles=archive.show_titles(),
        rising=archive.rising_topics(),
        sparklines=archive.sparklines(),
    )


def _key(series: Series) -> str:
    """Name one line of a split trend, for `hide`."""
    return f"{series.show.id if series.show else ''}:{series.topic_id or ''}:{series.query or ''}"


def _removals(asked: TrendRequest, drawn: list[Series], hidden: list[str]) -> list[dict[str, object]]:
    """Return the parameters that take each line away. A search or topic goes with the last of its lines."""
    lines = Counter((each.query, each.topic_id) for each in drawn)
    return [
        {"hide": [*hidden, _key(each)]}
        if lines[each.query, each.topic_id] > 1
        else {
            "q": [query for query in asked.queries if query != each.query],
            "topic": [topic_id for topic_id in asked.topic_ids if topic_id != each.topic_id],
            "hide": [key for key in hidden if key.partition(":")[2] != _key(each).partition(":")[2]],
        }
        for each in drawn
    ]
