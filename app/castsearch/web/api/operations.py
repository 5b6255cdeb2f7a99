"""Running the archive: its health, its status, and syncs."""

from dataclasses import dataclass

from fastapi import APIRouter, Request

from castsearch.manage.lapsed import Kind
from castsearch.manage.status import Status
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Id

router = APIRouter(tags=["Operations"])
health_router = APIRouter(tags=["Operations"])


@dataclass(frozen=True)
class Acknowledgement:
    status: str


@dataclass(frozen=True)
class Token:
    token: str


@health_router.get("/healthz", response_model=Acknowledgement)
def health(request: Request) -> JSON:
    """200 once it can search, and 503 while the database is out of reach or a damaged index is rebuilt."""
    request.app.state.site.archive.as_visitor().ping()
    return JSON(Acknowledgement("ok"))


@health_router.get("/openapi.json", include_in_schema=False)
def openapi(_: Anyone, request: Request) -> JSON:
    return JSON(request.app.openapi())


@router.get("/status", response_model=Status)
def status(archive: Owner) -> JSON:
    """Counts, the topic model, and what is waiting or has failed."""
    return JSON(archive.status())


@router.post("/sync", status_code=202, response_model=Acknowledgement)
def start_sync(archive: Owner, retry: bool = False) -> JSON:
    """Start a sync in another process. With `retry`, it also tries again whatever has failed or is backing off."""
    if retry:
        archive.retry()
    archive.request_sync()
    return JSON(Acknowledgement("started"), 202)


@router.delete("/lapsed/{edit_id}", status_code=204)
def dismiss(archive: Owner, edit_id: Id, kind: Kind) -> None:
    """Give up an edit that the status lists as lapsed."""
    archive.dismiss(kind, edit_id)


@router.post("/token", response_model=Token)
def change_token(archive: Owner) -> JSON:
    """Replace the token, which signs every browser out. 409 if CASTSEARCH_TOKEN sets it."""
    return JSON(Token(archive.change_token()))
