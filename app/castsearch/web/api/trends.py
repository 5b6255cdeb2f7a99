"""Queries and topics over time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BeforeValidator

from castsearch.explore.periods import Unit
from castsearch.explore.shares import RisingTopic
from castsearch.explore.trends import TrendRequest, Trends
from castsearch.facade.records import Page
from castsearch.manage.tables import Cell
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.answers import JSON, Cursor, Limit, slice_of
from castsearch.web.spreadsheets import spreadsheet

router = APIRouter(tags=["Trends"])

_DATE = "A year, month, day or moment. Both ends are included."
# A form sends the fields that were left empty too.
_NO_BLANKS = BeforeValidator(lambda values: [value for value in values if value])
_BLANK_IS_NONE = BeforeValidator(lambda value: value or None)
_COLUMNS = ("period", "start", "end", "series", "topic_id", "show", "share", "hits", "mentions", "rate")


@dataclass(frozen=True)
class Sparkline:
    topic_id: int
    shares: list[float | None]


async def _trend_request(
    q: Annotated[list[str], Query(description="A keyword search. Repeat it to compare several.")] = [],  # noqa: B006
    topic: Annotated[list[int], _NO_BLANKS, Query(description="A topic's id. It may be repeated.")] = [],  # noqa: B006
    by: Annotated[Unit | None, _BLANK_IS_NONE, Query(description="Left out, it is chosen to suit the dates.")] = None,
    show: Annotated[list[str], Query(max_length=100, description="Only this show, by id or title.")] = [],  # noqa: B006
    split: Annotated[bool, Query(description="A series for each show.")] = False,
    date_from: Annotated[str, Query(alias="from", description=_DATE)] = "",
    date_to: Annotated[str, Query(alias="to", description=_DATE)] = "",
) -> TrendRequest:
    queries, shows = (tuple(filter(None, map(str.strip, texts))) for texts in (q, show))
    return TrendRequest(queries, tuple(topic), by, shows, split, date_from or None, date_to or None)


Trending = Annotated[TrendRequest, Depends(_trend_request)]


@router.get(
    "/trends", response_model=Trends, dependencies=[limits.SEARCH], responses={200: {"content": {"text/csv": {}}}}
)
def get_trends(
    archive: Anyone, request: Trending, form: Annotated[Literal["json", "csv"], Query(alias="format")] = "json"
) -> Response:
    """Each query's mentions for each 10,000 words, and the share of speech of each query and topic.

    A period with no episodes is null."""
    found = archive.trends_for(request)
    return JSON(found) if form == "json" else spreadsheet("trends.csv", _COLUMNS, _rows(found))


@router.get("/trends/rising", response_model=Page[RisingTopic])
def list_rising_topics(archive: Anyone, limit: Limit = 10, cursor: Cursor = None) -> JSON:
    """The topics that the latest episodes say more about than those before them did, the surest first."""
    return JSON(slice_of(archive.rising_topics(), limit, cursor))


@router.get("/trends/topics", response_model=Page[Sparkline])
def list_sparklines(archive: Anyone, limit: Limit = 1_000, cursor: Cursor = None) -> JSON:
    """A short series for every topic, from the first dated episode to the last."""
    return JSON(slice_of([Sparkline(*each) for each in archive.sparklines().items()], limit, cursor))


def _rows(found: Trends) -> Iterator[tuple[Cell, ...]]:
    for series in found.series:
        about = (series.label, series.topic_id, series.show.title if series.show else None)
        for at, period in enumerate(found.periods):
            yield (
                period.label,
                period.start,
                period.end,
                *about,
                series.shares[at],
                *(values[at] if values else None for values in (series.hits, series.mentions, series.rates)),
            )
