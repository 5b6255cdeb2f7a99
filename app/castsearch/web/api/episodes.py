"""Episodes and their segments."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from castsearch.facade.records import Episode, EpisodeInFull, Page, Segment
from castsearch.search.request import read_cursor
from castsearch.store.tables import LARGEST_ID
from castsearch.transcripts.speakers import SpeakerChange
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, page_of, slice_of
from castsearch.web.api.shows import Changes
from castsearch_ingest.errors import BadInput

router = APIRouter(tags=["Episodes"])


class EpisodeChanges(Changes):
    published: str | None = Field(None, description="A date or moment; null makes it unknown.")
    audio_url: str | None = Field(None, description="A recording to play.")
    video_url: str | None = Field(None, description="A video on YouTube or Vimeo.")


class Correction(BaseModel):
    text: str | None = None
    speaker: str | None = None


class AdMark(BaseModel):
    model_config = ConfigDict(extra="forbid")

    start: float
    end: float
    is_ad: bool = Field(True, description="False marks it as ordinary speech.")
    unit: Literal["seconds", "words"] = Field("seconds", description="A transcript with no times needs words.")


class Renaming(BaseModel):
    old: str
    new: str
    whole_show: bool = False


@dataclass(frozen=True)
class Renamed:
    segments: int


@router.get("/episodes", response_model=Page[Episode])
def list_episodes(
    archive: Anyone,
    limit: Limit = 50,
    cursor: Cursor = None,
    show: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None,
) -> JSON:
    """Newest first, with undated episodes last."""
    return JSON(archive.episode_page(limit, cursor, show))


@router.get("/episodes/{episode_id}", response_model=EpisodeInFull)
def get_episode(archive: Anyone, episode_id: Id) -> JSON:
    """One episode, with its summary, chapters and ads."""
    return JSON(archive.episode(episode_id))


@router.patch("/episodes/{episode_id}", response_model=EpisodeInFull)
def change_episode(archive: Owner, episode_id: Id, changes: EpisodeChanges) -> JSON:
    """Change the fields given. No sync undoes it."""
    archive.edit_episode(episode_id, **changes.model_dump(exclude_unset=True))
    return JSON(archive.episode(episode_id))


@router.delete("/episodes/{episode_id}", status_code=204)
def delete_episode(archive: Owner, episode_id: Id) -> None:
    """Remove an episode. No sync brings it back."""
    archive.remove_episode(episode_id)


@router.get("/episodes/{episode_id}/segments", response_model=Page[Segment])
def list_segments(archive: Anyone, episode_id: Id, limit: Limit = 100, cursor: Cursor = None) -> JSON:
    """An episode's segments, in order."""
    (first,) = read_cursor(cursor, 1) or (0,)
    return JSON(page_of(archive.segments(episode_id, first, limit + 1), limit, lambda _: str(first + limit)))


@router.post("/episodes/{episode_id}/speakers", response_model=Renamed)
def rename_speaker(archive: Owner, episode_id: Id, renaming: Renaming) -> JSON:
    """Rename a speaker in this episode, or throughout its show. It survives a new transcript."""
    return JSON(Renamed(archive.rename_speaker(episode_id, **renaming.model_dump())))


@router.post("/episodes/{episode_id}/ads", response_model=EpisodeInFull)
def mark_ad(archive: Owner, episode_id: Id, mark: AdMark) -> JSON:
    """Mark the sentences of a stretch as a sponsor read, or unmark them. No sync undoes it."""
    archive.mark_ad(episode_id, **mark.model_dump())
    return JSON(archive.episode(episode_id))


@router.get("/episodes/{episode_id}/speaker-edits", response_model=Page[SpeakerChange])
def list_speaker_edits(archive: Owner, episode_id: Id, limit: Limit = 100, cursor: Cursor = None) -> JSON:
    """The speaker edits that hold for an episode and can be undone, oldest first."""
    return JSON(slice_of(archive.speaker_edits(episode_id), limit, cursor))


@router.delete("/speaker-edits/{edit_id}", status_code=204)
def undo_speaker_edit(archive: Owner, edit_id: Id) -> None:
    """Undo a speaker edit. Speakers that it merged are apart again."""
    archive.undo_speaker_edit(edit_id)


@router.get("/segments/{segment_id}", response_model=Segment)
def get_segment(archive: Anyone, segment_id: Id) -> JSON:
    """One segment."""
    return JSON(archive.segment(segment_id))


@router.patch("/segments/{segment_id}", response_model=Segment)
def correct_segment(archive: Owner, segment_id: Id, correction: Correction) -> JSON:
    """Correct a segment's text, its speaker or both. It is searchable at once, and survives a new transcript."""
    if correction.text is None and correction.speaker is None:
        raise BadInput("Give the segment's `text`, its `speaker` or both")
    if correction.text is not None:
        archive.correct_segment(segment_id, correction.text)
    if correction.speaker is not None:
        archive.set_speaker(segment_id, correction.speaker)
    return JSON(archive.segment(segment_id))
