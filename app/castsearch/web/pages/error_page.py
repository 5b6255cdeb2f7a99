"""An error as a page, for whoever was not calling the API."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from castsearch.web.rendering.addresses import Here, address
from castsearch.web.rendering.templates import render

_FOR_PROGRAMS = ("/api/", "/healthz", "/mcp", "/metrics", "/openapi.json")


def wants_a_page(request: Request) -> bool:
    return not Here.of(request).path.startswith(_FOR_PROGRAMS)


def error_page(request: Request, status: int, detail: str, headers: Mapping[str, str] | None) -> Response:
    here = Here.of(request)
    is_browsing = request.method == "GET" and "text/html" in request.headers.get("accept", "")
    if status == 401 and is_browsing and not request.scope.get("embedded"):
        return RedirectResponse(address(here.base_path, "/sign-in", next=here.url), 303)
    said = None if detail == HTTPStatus(status).phrase else detail
    if status == 401 and request.scope.get("embedded"):
        said = "This archive is closed to visitors, so it cannot be searched from another site."
    response = render(request, "error.html", status, status=status, detail=said, posted=request.method == "POST")
    response.headers.update(headers or {})
    return response
