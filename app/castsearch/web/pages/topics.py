"""All the topics, their map, and one topic."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response

from castsearch.explore.trends import TrendRequest
from castsearch.facade import Castsearch
from castsearch.facade.base import cached_per_snapshot
from castsearch.search.query import LONGEST_QUERY
from castsearch.search.request import read_cursor
from castsearch.text.dates import range_mistakes
from castsearch.web.access import Anyone
from castsearch.web.answers import Id
from castsearch.web.rendering import topic_map
from castsearch.web.rendering.charts import chart_of
from castsearch.web.rendering.templates import PageRouter, render
from castsearch.web.search_parameters import Searching

router = PageRouter()

_RELATED_TOPICS = 5


@router.page("/topics")
def topics_page(
    request: Request,
    archive: Anyone,
    q: Annotated[str, Query(max_length=LONGEST_QUERY)] = "",
    sort: Literal["size", "name"] = "size",
) -> Response:
    topics = archive.topics_by_size()
    return render(
        request,
        "topics.html",
        q=q,
        sort=sort,
        topics=topics if sort == "size" else sorted(topics, key=lambda topic: topic.label.casefold()),
        note=archive.why_no_topics(),
        layout=topic_map.lay_out(archive.topic_map(q)) if q else _plain_map(archive),
        size=topic_map.SIZE,
        shares=archive.topic_shares(),
        rising={topic.id for topic in archive.rising_topics()},
        sparklines=archive.sparklines(),
    )


@router.page("/topics/{topic_id}")
def topic_page(request: Request, archive: Anyone, topic_id: Id, asked: Searching) -> Response:
    topic, profile = archive.topic(topic_id), archive.topic_profile(topic_id)
    if profile is None:
        successor = archive.topic(topic.successor_id) if topic.successor_id else None
        return render(request, "topic_retired.html", topic=topic, successor=successor)
    (offset,) = read_cursor(asked.cursor, 1) or (0,)
    mistaken = bool(range_mistakes(asked.filters.date_from, asked.filters.date_to))
    hits = [] if mistaken else archive.typical_segments(topic_id, asked.limit + 1, asked.filters, offset)
    chart = chart_of(archive.trends_for(TrendRequest(topic_ids=(topic_id,), shows=asked.filters.shows)))
    return render(
        request,
        "topic.html",
        422 if mistaken else 200,
        topic=topic,
        share=archive.topic_shares()[topic_id],
        asked=asked,
        hits=hits[: asked.limit],
        offset=offset,
        previous_cursor=offset - asked.limit if offset > asked.limit else None,
        next_cursor=offset + asked.limit if len(hits) > asked.limit else None,
        chart=chart if chart and chart.is_telling else None,
        shows=profile.shows,
        show_titles=archive.show_titles(),
        related=profile.related[:_RELATED_TOPICS],
        sparklines=archive.sparklines(),
    )


@cached_per_snapshot
def _plain_map(archive: Castsearch) -> topic_map.Layout | None:
    return topic_map.lay_out(archive.topic_map())
