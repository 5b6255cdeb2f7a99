"""All the topics, their map, and one topic."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response

from castsearch.explore import terms, topics
from castsearch.explore.shares import rising_topics, sparklines, topic_shares
from castsearch.explore.trends import TrendRequest, trends
from castsearch.manage.listings import find_topic
from castsearch.search.modes.by_topic import topics_of_query, typical_segments
from castsearch.search.query import LONGEST_QUERY
from castsearch.search.query import Query as ParsedQuery
from castsearch.search.request import read_cursor
from castsearch.web.access import Anyone, Visit
from castsearch.web.answers import Id
from castsearch.web.pages.overview import by_size
from castsearch.web.pages.remembered import until_the_archive_changes
from castsearch.web.rendering import topic_map
from castsearch.web.rendering.charts import chart_of
from castsearch.web.rendering.templates import PageRouter, render
from castsearch.web.search_parameters import Searching

router = PageRouter()

_RELATED_TOPICS, _SHOWS = 5, 8


@router.page("/topics")
def topics_page(
    request: Request,
    visit: Anyone,
    q: Annotated[str, Query(max_length=LONGEST_QUERY)] = "",
    sort: Literal["size", "name"] = "size",
) -> Response:
    snapshot = visit.snapshot
    topics = by_size(snapshot)
    return render(
        request,
        "topics.html",
        q=q,
        sort=sort,
        topics=topics if sort == "size" else sorted(topics, key=lambda topic: topic.label.casefold()),
        note=topics_of_query(snapshot, ParsedQuery()).note if snapshot.space is None else None,
        layout=topic_map.lay_out(terms.topic_map(snapshot, q)) if q else _plain_map(visit),
        size=topic_map.SIZE,
        shares=topic_shares(snapshot),
        rising={topic.id for topic in rising_topics(snapshot)},
        sparklines=sparklines(snapshot),
    )


@router.page("/topics/{topic_id}")
def topic_page(request: Request, visit: Anyone, topic_id: Id, asked: Searching) -> Response:
    with visit.archive.database.read() as connection:
        topic = find_topic(connection, topic_id, visit.owner)
        successor = find_topic(connection, topic.successor_id, visit.owner) if topic.successor_id else None
    snapshot = visit.snapshot
    position = next((row.position for row in snapshot.topics if row.id == topic_id), None)
    if position is None or snapshot.space is None:
        return render(request, "topic_retired.html", topic=topic, successor=successor)
    (offset,) = read_cursor(asked.cursor, 1) or (0,)
    hits = typical_segments(snapshot, position, asked.limit + 1, asked.filters, offset)
    chart = chart_of(trends(snapshot, TrendRequest(topic_ids=(topic_id,), shows=asked.filters.shows)))
    return render(
        request,
        "topic.html",
        topic=topic,
        share=topic_shares(snapshot)[topic_id],
        asked=asked,
        hits=hits[: asked.limit],
        offset=offset,
        previous_cursor=offset - asked.limit if offset > asked.limit else None,
        next_cursor=offset + asked.limit if len(hits) > asked.limit else None,
        chart=chart if chart and chart.is_telling else None,
        shows=topics.shows_of_topic(snapshot, position)[:_SHOWS],
        show_titles=snapshot.show_titles,
        related=topics.related_topics(snapshot, position)[:_RELATED_TOPICS],
        sparklines=sparklines(snapshot),
    )


@until_the_archive_changes
def _plain_map(visit: Visit) -> topic_map.Layout | None:
    return topic_map.lay_out(terms.topic_map(visit.snapshot, ""))
