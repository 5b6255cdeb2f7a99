"""Styles, scripts and icons. Their address holds a digest of them all, so a browser may keep them for good."""

import hashlib
from functools import cache
from pathlib import PurePosixPath

from fastapi import APIRouter, HTTPException, Request, Response

from castsearch.resources import resource_dir

router = APIRouter()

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


@router.get("/static/{version}/{name:path}")
async def asset(version: str, name: str) -> Response:
    if name not in _files():
        raise HTTPException(404, "There is no such file.")
    # During an upgrade, a page from one replica may ask another for a version that it lacks.
    keep = "public, max-age=31536000, immutable" if static_path() == f"/static/{version}" else "no-cache"
    return Response(
        _files()[name], headers={"Cache-Control": keep}, media_type=_MEDIA_TYPES[PurePosixPath(name).suffix]
    )


@router.get("/robots.txt")
async def robots(request: Request) -> Response:
    """Searches and trends link to endless variations of themselves."""
    base = request.app.state.site.settings.base_path
    rules = "".join(f"Disallow: {base}{path}\n" for path in ("/search", "/segments/", "/api/", "/*?"))
    return Response(f"User-agent: *\n{rules}", media_type="text/plain")
