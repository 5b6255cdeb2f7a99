"""Whole episodes and clips as sound, and asking for a new transcription."""

import hashlib
import mimetypes
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import FileResponse, RedirectResponse
from pydantic import BaseModel, Field

from castsearch.web import limits
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Id

router = APIRouter(tags=["audio"])

_SOUND: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"audio/mpeg": {}}}}}
_UNSHARED = {"Cache-Control": "private, no-cache"}  # A show can be made private, so no shared cache may keep it.
_LATEST_SECOND = 7 * 24 * 3600


class Recipe(BaseModel):
    language: str | None = Field(default=None, max_length=35, description="What is spoken, such as de.")
    model: str | None = Field(default=None, pattern=r"^[^\x00-\x1f]+$", max_length=500)


@dataclass(frozen=True)
class Queued:
    episode_ids: list[int]


def _scratch_file() -> Iterator[Path]:
    with TemporaryDirectory(prefix="castsearch-clip-") as folder:
        yield Path(folder) / "clip.mp3"


Scratch = Annotated[Path, Depends(_scratch_file)]
Seconds = Annotated[float, Query(ge=0, le=_LATEST_SECOND)]


@router.get("/episodes/{episode_id}/audio", **_SOUND)
@router.head("/episodes/{episode_id}/audio", include_in_schema=False)
def episode_audio(episode_id: Id, archive: Anyone) -> Response:
    """The sound that the episode's times fit, with Range support; or a redirect to its publisher."""
    source = archive.audio(episode_id)
    if isinstance(source, str):
        return RedirectResponse(source)
    guessed = mimetypes.guess_type(source.name)[0] or ""
    media_type = guessed if guessed.startswith(("audio/", "video/")) else "application/octet-stream"
    return FileResponse(source, headers=_UNSHARED, media_type=media_type)


@router.get("/segments/{segment_id}/audio", dependencies=[limits.CLIPS, limits.COSTLY], **_SOUND)
def segment_audio(segment_id: Id, archive: Anyone, scratch: Scratch) -> Response:
    """Exactly that segment, as MP3."""
    clip = archive.segment_clip(segment_id)
    return _clip_response(clip, scratch, f"segment-{segment_id}.mp3")


@router.get("/episodes/{episode_id}/clip", dependencies=[limits.CLIPS, limits.COSTLY], **_SOUND)
def episode_clip(episode_id: Id, start: Seconds, end: Seconds, archive: Anyone, scratch: Scratch) -> Response:
    """Any stretch of up to ten minutes, as MP3."""
    clip = archive.clip(episode_id, start, end)
    return _clip_response(clip, scratch, f"episode-{episode_id}-at-{start:.0f}s.mp3")


@router.post("/episodes/{episode_id}/transcribe", status_code=202, response_model=Queued)
def transcribe_episode(episode_id: Id, archive: Owner, recipe: Recipe | None = None) -> Response:
    """Transcribe it again, whatever text it has. That text stays until the new is ready."""
    return JSON(Queued(archive.queue_episode(episode_id, **(recipe or Recipe()).model_dump())), 202)


@router.post("/shows/{show_id}/transcribe", status_code=202, response_model=Queued)
def transcribe_show(show_id: Id, archive: Owner, recipe: Recipe | None = None) -> Response:
    """Transcribe again the episodes that were transcribed here."""
    return JSON(Queued(archive.queue_show(show_id, **(recipe or Recipe()).model_dump())), 202)


def _clip_response(clip: bytes, scratch: Path, name: str) -> Response:
    """Safari plays only what it can ask for by Range, and Starlette answers that only from a file."""
    scratch.write_bytes(clip)
    headers = _UNSHARED | {"ETag": f'"{hashlib.sha256(clip).hexdigest()[:32]}"'}
    return FileResponse(scratch, 200, headers, "audio/mpeg", filename=name, content_disposition_type="inline")
