"""An episode's chapters: their file, and the owner's edits."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, ConfigDict, Field

from castsearch.facade.records import Chapter
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Id

router = APIRouter(tags=["Chapters"])

Number = Annotated[int, Path(ge=1, description="The chapter's `number`, which counts from 1.")]


class ChaptersFile(Response):
    media_type = "application/json+chapters"


class ChapterStart(BaseModel):
    model_config = ConfigDict(extra="forbid")

    start: float | None = Field(None, description="Seconds. The chapter starts at the nearest sentence.")
    word_offset: int | None = Field(None, description="In place of `start`, as in a transcript with no times.")


class NewChapter(ChapterStart):
    title: str


class ChapterChanges(ChapterStart):
    title: str | None = None


@router.get("/episodes/{episode_id}/chapters", response_class=ChaptersFile)
def get_chapters(archive: Anyone, episode_id: Id) -> ChaptersFile:
    """Podcasting 2.0 chapters, at an address that a feed's `podcast:chapters` can name. They need times."""
    return ChaptersFile(archive.export_chapters(episode_id))


@router.post("/episodes/{episode_id}/chapters", response_model=list[Chapter])
def add_chapter(archive: Owner, episode_id: Id, chapter: NewChapter) -> JSON:
    """Add a chapter, and list them all. No sync undoes an edit to chapters."""
    archive.add_chapter(episode_id, **chapter.model_dump())
    return JSON(archive.episode(episode_id).chapters)


@router.patch("/episodes/{episode_id}/chapters/{number}", response_model=list[Chapter])
def change_chapter(archive: Owner, episode_id: Id, number: Number, changes: ChapterChanges) -> JSON:
    """Rename or move a chapter, and list them all."""
    archive.edit_chapter(episode_id, number, **changes.model_dump())
    return JSON(archive.episode(episode_id).chapters)


@router.delete("/episodes/{episode_id}/chapters/{number}", status_code=204)
def delete_chapter(archive: Owner, episode_id: Id, number: Number) -> None:
    """Join a chapter to the one before it."""
    archive.delete_chapter(episode_id, number)


@router.delete("/episodes/{episode_id}/chapters", status_code=204)
def reset_chapters(archive: Owner, episode_id: Id) -> None:
    """Drop every edit, and go back to the publisher's chapters or else the automatic ones."""
    archive.reset_chapters(episode_id)
