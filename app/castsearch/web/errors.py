"""Every error becomes an RFC 9457 problem document, or outside the API a page."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException
from starlette.routing import Match

from castsearch.store.database import DatabaseError, describe_failure
from castsearch.web.answers import JSON
from castsearch.web.pages.error_page import error_page, wants_a_page
from castsearch_ingest.errors import BadInput, CastsearchError, NotFound, Unavailable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Problem:
    type: str
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = Problem("about:blank", HTTPStatus(status).phrase, status, detail)
    return JSON(body, status, headers, media_type="application/problem+json")


def explain(error: Exception) -> tuple[int, str]:
    """The status and the message that an error deserves."""
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
    for kind, status in ((NotFound, 404), (BadInput, 422), (Unavailable, 503), (CastsearchError, 409)):
        if isinstance(error, kind):
            return status, str(error)
    if reason := describe_failure(error) or (isinstance(error, OSError) and error.strerror):
        log.warning("%s", reason)
        return 503, "The archive cannot be reached just now. Try again shortly."
    log.error("A request failed", exc_info=error)
    return 500, "Something went wrong on the server. Its log says what."


def _without_last_slash(request: Request) -> str | None:
    """Return the path and query to go to, if only a slash at its end keeps an address from a route."""
    scope = {**request.scope, "path": request.scope["path"].rstrip("/")}
    if "route" in scope or all(route.matches(scope)[0] == Match.NONE for route in request.app.routes):
        return None
    return quote(scope["path"]) + (f"?{request.url.query}" if request.url.query else "")


def handle_errors(app: FastAPI) -> None:
    def answer(request: Request, error: Exception) -> Response:
        status, detail = explain(error)
        if status == 404 and (address := _without_last_slash(request)):
            return RedirectResponse(address, 307)
        headers = getattr(error, "headers", None)
        return (
            error_page(request, status, detail, headers) if wants_a_page(request) else problem(status, detail, headers)
        )

    for kind in (HTTPException, RequestValidationError, CastsearchError, DatabaseError, OSError, Exception):
        app.add_exception_handler(kind, answer)
