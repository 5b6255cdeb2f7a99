"""Queries and topics compared over time."""

from dataclasses import replace
from typing import get_args

from fastapi import Request, Response

from castsearch.explore.periods import Unit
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
    status, chart = 200, None
    try:
        found = archive.trends_for(drawn)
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
        note=note,
        units=get_args(Unit),
        topics=sorted(topics, key=lambda topic: topic.label.casefold()),
        show_titles=archive.show_titles(),
        rising=archive.rising_topics(),
        sparklines=archive.sparklines(),
    )
