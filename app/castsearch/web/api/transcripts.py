"""Transcripts out, and files in."""

import io
from typing import Annotated, Any, Literal
from urllib.parse import quote

import anyio.from_thread
from fastapi import APIRouter, Query, Request, Response
from starlette.requests import ClientDisconnect

from castsearch.jobs.report import Report
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Id
from castsearch_ingest.errors import BadInput

router = APIRouter(tags=["transcripts"])

_FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}, "required": True}


@router.get("/episodes/{episode_id}/transcript", response_class=Response)
def export_transcript(
    archive: Anyone, episode_id: Id, format: Literal["vtt", "srt", "json", "text"] = "text"
) -> Response:
    """The transcript as a file. VTT and SRT need a timed transcript."""
    file = archive.export(episode_id, format)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"}
    return Response(file.text, media_type=file.media_type, headers=headers)


@router.post("/uploads", status_code=201, response_model=Report, openapi_extra={"requestBody": _FILE})
def upload(
    archive: Owner,
    request: Request,
    name: Annotated[str, Query(min_length=1, max_length=500, description="The file's name, with its extension.")],
    show: Annotated[str | None, Query(max_length=500)] = None,
    language: str | None = None,
    private: bool | None = None,
    replace: Annotated[bool, Query(description="Give it to the episode uploaded under this name before.")] = False,
) -> Response:
    """Add a transcript or a recording. The body is the file itself, which is read only once the token is checked."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise BadInput("Send the file itself as the body (curl --data-binary @FILE), not a form.")
    body = io.BufferedReader(_Body(request))
    report = archive.upload(name, body, replace=replace, show=show, language=language, private=private)
    return JSON(report, 201 if report.added else 200)


class _Body(io.RawIOBase):
    """A request's body as a file, for a worker thread to read."""

    def __init__(self, request: Request) -> None:
        self._pieces = request.stream()
        self._left = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(anyio.from_thread.run(self._next_piece))
        count = min(len(buffer), len(self._left))
        buffer[:count], self._left = self._left[:count], self._left[count:]
        return count

    async def _next_piece(self) -> bytes:
        try:
            return await anext(self._pieces, b"")
        except ClientDisconnect as error:
            raise BadInput("the upload was cut short") from error
