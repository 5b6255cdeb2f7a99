"""Subscriptions, for the owner only."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from castsearch.jobs.progress import Progress
from castsearch.jobs.report import DEFAULT_LATEST, AddOptions
from castsearch.sources.feeds.linked_files import use_publisher_transcript
from castsearch.sources.feeds.subscribe import (
    Subscribed,
    Subscription,
    export_opml,
    import_opml,
    list_subscriptions,
    subscribe,
    unsubscribe,
)
from castsearch.text.languages import language_code
from castsearch.web.access import Owner, Visit
from castsearch.web.answers import JSON, Cursor, Id, Limit, Page, slice_of
from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.opml import LARGEST_OPML

router = APIRouter(tags=["feeds"])

_OPML = "text/x-opml"


class FeedOptions(BaseModel):
    language: str | None = None
    private: bool | None = Field(None, description="Left out, the feed decides.")
    latest: Annotated[int, Field(ge=0)] | Literal["all"] = Field(DEFAULT_LATEST, description="How many to transcribe.")

    def for_show(self, show: str | None) -> AddOptions:
        if self.language and not language_code(self.language):
            raise BadInput("language: it is not a language code such as en, de or pt-BR")
        return AddOptions(
            show, language_code(self.language), self.private, None if self.latest == "all" else self.latest
        )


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
def list_feeds(visit: Owner, limit: Limit = 50, cursor: Cursor = None) -> Response:
    return JSON(slice_of(list_subscriptions(visit.archive), limit, cursor))


@router.post("/feeds", response_model=FeedsAdded, status_code=201)
def add_feed(visit: Owner, feed: NewFeed) -> Response:
    """Answers once the feed and the transcripts that it links to are stored."""
    return _added(visit, subscribe(visit.archive, feed.url, feed.for_show(feed.show), _progress(visit)))


@router.delete("/feeds/{show_id}", status_code=204)
def remove_feed(visit: Owner, show_id: Id) -> None:
    """Stop following a feed. Its episodes stay until its show is deleted."""
    unsubscribe(visit.archive, show_id)


@router.get("/feeds/opml", response_class=Response, responses={200: {"content": {_OPML: {}}}})
def export_feeds(visit: Owner, with_secrets: bool = False) -> Response:
    """Private feeds, and those whose address holds a secret, are left out, unless `with_secrets` asks for them."""
    document, _ = export_opml(visit.archive, with_secrets=with_secrets)
    headers = {"Content-Disposition": 'attachment; filename="castsearch.opml"', "Cache-Control": "no-store"}
    return Response(document, media_type=_OPML, headers=headers)


@router.post(
    "/feeds/opml",
    response_model=FeedsAdded,
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": {_OPML: {"schema": {"type": "string"}}}}},
)
async def import_feeds(visit: Owner, request: Request, options: Annotated[FeedOptions, Query()]) -> Response:
    """The body is the OPML file itself."""
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > LARGEST_OPML:
            raise HTTPException(413, f"The OPML file is larger than the limit of {LARGEST_OPML // 10**6} MB.")
    arguments = (bytes(data), "The OPML file", options.for_show(None), _progress(visit))
    return await run_in_threadpool(lambda: _added(visit, import_opml(visit.archive, *arguments)))


@router.post("/episodes/{episode_id}/publisher-transcript", status_code=204)
def take_publisher_transcript(visit: Owner, episode_id: Id) -> None:
    """Replace an episode's transcript with the one its publisher offers."""
    use_publisher_transcript(visit.archive, episode_id)
    visit.site.live.refresh()


def _progress(visit: Visit) -> Progress:
    return Progress(data_dir=visit.archive.settings.data_dir)


def _added(visit: Visit, report: Subscribed) -> Response:
    if report.failures and not report.show_ids:
        raise BadInput("; ".join(report.failures[:10]))
    visit.site.live.refresh()
    if visit.archive.settings.sync_minutes:
        visit.site.background.request("sync")
    feeds = [feed for feed in list_subscriptions(visit.archive) if feed.id in report.show_ids]
    return JSON(FeedsAdded(feeds, report.added, report.updated, report.unchanged, report.notes, report.failures), 201)
