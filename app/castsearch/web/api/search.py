"""Search, and suggestions while typing."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query

from castsearch.facade.records import Page, Segment
from castsearch.search.answer import SearchAnswer
from castsearch.search.query import LONGEST_QUERY
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.answers import JSON, Id, Limit
from castsearch.web.search_parameters import Searching

router = APIRouter(tags=["Search"])


@router.get("/search", response_model=SearchAnswer, dependencies=[limits.SEARCH, limits.QUEUED])
def search(
    archive: Anyone,
    request: Searching,
    topics: Annotated[bool, Query(description="False leaves `topics` empty, and does not work them out.")] = True,
    text: Annotated[bool, Query(description="False leaves a hit's `text` and `highlights` empty.")] = True,
) -> JSON:
    """Hits in the chosen mode, and the query's top three topics."""
    return JSON(archive.answer(request if topics and text else replace(request, topics=topics, text=text)))


@router.get("/segments/{segment_id}/context", response_model=Page[Segment])
def context(archive: Anyone, segment_id: Id) -> JSON:
    """A segment among its neighbours, in order: about 80 words to each side."""
    return JSON(Page(archive.context(segment_id), None))


@router.get("/suggestions", response_model=Page[str])
def suggestions(archive: Anyone, q: Annotated[str, Query(max_length=LONGEST_QUERY)], limit: Limit = 8) -> JSON:
    """The query with its last word, show or speaker completed."""
    return JSON(Page(archive.suggest(q, limit), None))
