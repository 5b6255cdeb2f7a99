"""Subscriptions, for the owner only."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from castsearch.facade import Castsearch
from castsearch.facade.records import Page
from castsearch.jobs.report import DEFAULT_LATEST
from castsearch.sources.feeds.subscribe import (
    Subscribed,
    Subscription,
)
from castsearch.store.sources.imports import Import
from castsearch.web.access import Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, slice_of
from castsearch_ingest.feeds.opml import LARGEST_OPML

router = APIRouter(tags=["feeds"])

_OPML = "text/x-opml"


class FeedOptions(BaseModel):
    language: str | None = None
    private: bool | None = Field(None, description="Left out, the feed decides.")
    latest: Annotated[int, Field(ge=0)] | Literal["all"] = Field(DEFAULT_LATEST, description="How many to transcribe.")


class NewFeed(FeedOptions):
    url: str = Field(description="A feed, a show's web page, or an OPML list.")
    show: str | None = Field(None, min_length=1, max_length=500, description="A title in place of the feed's.")


@dataclass(frozen=True)
class FeedsAdded:
    feeds: list[Subscription]
    added: int
    updated: int
    unchanged: int
    notes: list[str]
    failures: list[str]


@router.get("/feeds", response_model=Page[Subscription])
def list_feeds(archive: Owner, limit: Limit = 50, cursor: Cursor = None) -> Response:
    return JSON(slice_of(archive.feeds(), limit, cursor))


@router.post("/feeds", response_model=FeedsAdded, status_code=201)
def add_feed(archive: Owner, feed: NewFeed) -> Response:
    """Answers once the feed and the transcripts that it links to are stored."""
    return _added(archive, archive.follow(**feed.model_dump()))


@router.delete("/feeds/{show_id}", status_code=204)
def remove_feed(archive: Owner, show_id: Id) -> None:
    """Stop following a feed. Its episodes stay until its show is deleted."""
    archive.unfollow(show_id)


@router.get("/feeds/imports", response_model=Page[Import])
def list_imports(archive: Owner, limit: Limit = 50, cursor: Cursor = None) -> Response:
    """The reports of the last ten OPML imports, the newest first."""
    return JSON(slice_of(archive.imports(), limit, cursor))


@router.get("/feeds/opml", response_class=Response, responses={200: {"content": {_OPML: {}}}})
def export_feeds(archive: Owner, with_secrets: bool = False) -> Response:
    """Private feeds, and those whose address holds a secret, are left out, unless `with_secrets` asks for them."""
    document, _ = archive.export_opml(with_secrets=with_secrets)
    headers = {"Content-Disposition": 'attachment; filename="castsearch.opml"', "Cache-Control": "no-store"}
    return Response(document, media_type=_OPML, headers=headers)


@router.post(
    "/feeds/opml",
    response_model=FeedsAdded,
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": {_OPML: {"schema": {"type": "string"}}}}},
)
async def import_feeds(archive: Owner, request: Request, options: Annotated[FeedOptions, Query()]) -> Response:
    """The body is the OPML file itself."""
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > LARGEST_OPML:
            raise HTTPException(413, f"The OPML file is larger than the limit of {LARGEST_OPML // 10**6} MB.")
    return await run_in_threadpool(lambda: _added(archive, archive.import_opml(bytes(data), **options.model_dump())))


@router.post("/episodes/{episode_id}/publisher-transcript", status_code=204)
def take_publisher_transcript(archive: Owner, episode_id: Id) -> None:
    """Replace an episode's transcript with the one its publisher offers."""
    archive.use_publisher_transcript(episode_id)


def _added(archive: Castsearch, report: Subscribed) -> Response:
    feeds = [feed for feed in archive.feeds() if feed.id in report.show_ids]
    return JSON(FeedsAdded(feeds, report.added, report.updated, report.unchanged, report.notes, report.failures), 201)
