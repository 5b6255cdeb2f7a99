"""Styles, scripts and icons. Their address holds a digest of them all, so a browser may keep them for good."""

import hashlib
import mimetypes
from functools import cache
from pathlib import PurePosixPath

from fastapi import APIRouter, HTTPException, Request, Response

from castsearch.resources import resource_dir

router = APIRouter()

_FOR_GOOD = "public, max-age=31536000, immutable"
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def _files() -> dict[str, bytes]:
    """The style sheets go as one, so that the first page waits for one request."""
    folder = resource_dir("templates") / "static"
    sheets = b"\n".join(path.read_bytes() for path in sorted(folder.glob("css/*.css")))
    others = sorted([*folder.glob("js/*.js"), *folder.glob("*.svg")])
    return {"site.css": sheets} | {path.relative_to(folder).as_posix(): path.read_bytes() for path in others}


@cache
def static_path() -> str:
    return f"/static/{hashlib.sha256(b''.join(_files().values())).hexdigest()[:10]}"


@router.get("/static/own/{name}")
async def owners_asset(request: Request, name: str) -> Response:
    """The logo or the accent colour that the settings give."""
    if (data := request.app.state.branding.files.get(name)) is None:
        raise HTTPException(404, "There is no such file.")
    return Response(data, headers={"Cache-Control": _FOR_GOOD}, media_type=mimetypes.guess_type(name)[0])


@router.get("/static/{version}/{name:path}")
async def asset(version: str, name: str) -> Response:
    if name not in _files():
        raise HTTPException(404, "There is no such file.")
    # During an upgrade, a page from one replica may ask another for a version that it lacks.
    keep = _FOR_GOOD if static_path() == f"/static/{version}" else "no-cache"
    return Response(
        _files()[name], headers={"Cache-Control": keep}, media_type=_MEDIA_TYPES[PurePosixPath(name).suffix]
    )
