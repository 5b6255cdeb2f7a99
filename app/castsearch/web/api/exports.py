"""The whole archive as files for a notebook."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from castsearch.facade.exporting import TableFormat
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.downloads import Download
from castsearch.web.rendering.addresses import Here

router = APIRouter(tags=["Exports"], dependencies=[limits.SEARCH, limits.STREAM])

_MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}
_ARRAYS = "application/octet-stream"


@router.get(
    "/export/segments",
    response_class=Response,
    responses={200: {"content": {each: {} for each in _MEDIA_TYPES.values()}}},
)
def export_segments(
    archive: Anyone,
    request: Request,
    format: TableFormat = "jsonl",
    show: Annotated[str | None, Query(max_length=500, description="Only this show, by id or title.")] = None,
) -> Response:
    """Every segment with its episode and show, one to a line. `pandas.read_json(url, lines=True)` reads it."""
    pieces = archive.export_segments(format, show or None, origin=Here.of(request).origin)
    return Download(pieces, f"segments.{format}", _MEDIA_TYPES[format])


@router.get("/export/factors", response_class=Response, responses={200: {"content": {_ARRAYS: {}}}})
def export_factors(archive: Anyone) -> Response:
    """p(t|k), p(d|k) and p(k) with their axes, as an .npz file for `numpy.load` and `scipy.sparse.load_npz`."""
    return Download(archive.export_factors(), "factors.npz", _ARRAYS)
