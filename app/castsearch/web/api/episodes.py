"""Episodes and their segments."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from castsearch.manage.edit import edit_episode
from castsearch.manage.remove import remove_episode
from castsearch.search.request import read_cursor
from castsearch.store import listings, segments
from castsearch.store.listings import existing_episode
from castsearch.store.tables import LARGEST_ID
from castsearch.transcripts import corrections
from castsearch.web import views
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, Page, page_of
from castsearch_ingest.errors import NotFound

router = APIRouter(tags=["Episodes"])


class EpisodeChanges(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = Field("", max_length=1_000)
    published: str | None = Field(None, description="A date or moment; null makes it unknown.")
    language: str | None = None
    private: bool = False


class Correction(BaseModel):
    text: str


class Renaming(BaseModel):
    old: str
    new: str
    whole_show: bool = False


@dataclass(frozen=True)
class Renamed:
    segments: int


@router.get("/episodes", response_model=Page[views.Episode])
def list_episodes(
    visit: Anyone,
    limit: Limit = 50,
    cursor: Cursor = None,
    show: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None,
) -> JSON:
    """Newest first, with undated episodes last."""
    return JSON(views.list_episodes(visit, limit, cursor, show))


@router.get("/episodes/{episode_id}", response_model=views.EpisodeInFull)
def get_episode(visit: Anyone, episode_id: Id) -> JSON:
    """One episode, with its chapters."""
    return JSON(views.one_episode(visit, episode_id))


@router.patch("/episodes/{episode_id}", response_model=views.EpisodeInFull)
def change_episode(visit: Owner, episode_id: Id, changes: EpisodeChanges) -> JSON:
    """Change the fields given. No sync undoes it."""
    edit_episode(visit.archive, episode_id, changes.model_dump(exclude_unset=True))
    visit.site.live.refresh()
    return JSON(views.one_episode(visit, episode_id))


@router.delete("/episodes/{episode_id}", status_code=204)
def delete_episode(visit: Owner, episode_id: Id) -> None:
    """Remove an episode. No sync brings it back."""
    remove_episode(visit.archive, episode_id)
    visit.site.live.refresh()


@router.get("/episodes/{episode_id}/segments", response_model=Page[views.Segment])
def list_segments(visit: Anyone, episode_id: Id, limit: Limit = 100, cursor: Cursor = None) -> JSON:
    """An episode's segments, in order."""
    (first,) = read_cursor(cursor, 1) or (0,)
    with visit.archive.database.read() as connection:
        count = existing_episode(connection, episode_id, visit.owner).segment_count
        rows = segments.of_episode(connection, episode_id, min(first, count), limit + 1)
    return JSON(page_of([views.segment_view(row) for row in rows], limit, lambda _: str(first + limit)))


@router.post("/episodes/{episode_id}/speakers", response_model=Renamed)
def rename_speaker(visit: Owner, episode_id: Id, renaming: Renaming) -> JSON:
    """Rename a speaker in this episode, or throughout its show. It survives a new transcript."""
    count = corrections.rename_speaker(
        visit.archive, episode_id, renaming.old, renaming.new, whole_show=renaming.whole_show
    )
    visit.site.live.refresh()
    return JSON(Renamed(count))


@router.get("/segments/{segment_id}", response_model=views.Segment)
def get_segment(visit: Anyone, segment_id: Id) -> JSON:
    """One segment."""
    with visit.archive.database.glance() as connection:
        found = listings.segments_in_context(connection, [segment_id], visit.owner)
    if not found:
        raise NotFound(f"There is no segment {segment_id}")
    return JSON(views.segment_view(found[segment_id]))


@router.patch("/segments/{segment_id}", response_model=views.Segment)
def correct_segment(visit: Owner, segment_id: Id, correction: Correction) -> JSON:
    """Correct a segment's text. It is searchable at once, and survives a new transcript."""
    corrections.correct_segment(visit.archive, segment_id, correction.text)
    visit.site.live.refresh()
    return get_segment(visit, segment_id)
