"""The assistants' tools over HTTP. No session is kept, so any worker may answer and each request shows its token."""

from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.types import Receive, Scope, Send

from castsearch.facade import Castsearch
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.rendering.addresses import Here
from castsearch_ingest.errors import Unavailable

if TYPE_CHECKING:
    from mcp.server import Server

    from castsearch.assistant.tools import Tool

router = APIRouter()

_LARGEST_MESSAGE = 2**16


@router.post("/mcp")
def exchange(request: Request, archive: Anyone) -> Response:
    """Runs on a thread, so that importing the SDK for the first such request holds up no other."""
    from castsearch.assistant.passages import Links
    from castsearch.assistant.server import make_server

    here, allowed = Here.of(request), archive.settings.cors_origins
    if request.headers.get("origin", here.origin) not in (here.origin, *allowed) and "*" not in allowed:
        raise HTTPException(403, "Pages of another site may call this only if CASTSEARCH_CORS_ORIGINS names it.")

    def view_for(tool: "Tool") -> Castsearch:
        try:
            if tool.is_search and not archive.is_owner:
                limits.count(request, "search")
        except HTTPException as refusal:
            raise Unavailable(refusal.detail) from refusal
        return archive

    return _Exchange(make_server(archive.settings.site_name, Links(here.origin, here.base_path), view_for))


class _Exchange(Response):
    """Leaves reading the message, and answering it, to the SDK."""

    def __init__(self, server: "Server[Any]") -> None:
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        super().__init__()
        self._manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=_LARGEST_MESSAGE
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._manager.run():
            await self._manager.handle_request(scope, receive, send)
