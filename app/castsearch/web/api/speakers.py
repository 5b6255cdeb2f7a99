"""Speakers, a show's people, and the names that are suggested to the owner."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel

from castsearch.facade.records import Page
from castsearch.facade.speakers import ShowPerson, Speaker, SpeakerInFull
from castsearch.search.request import MOST_HITS
from castsearch.speakers.suggestions import SpeakerSuggestion
from castsearch.store.tables import LARGEST_ID
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, slice_of

router = APIRouter(tags=["Speakers"])

Name = Annotated[str, Path(max_length=1_000, description="In any case, with or without accents.")]


class Dismissal(BaseModel):
    old: str
    new: str


@router.get("/speakers", response_model=Page[Speaker])
def list_speakers(archive: Anyone, limit: Limit = 100, cursor: Cursor = None) -> JSON:
    """The speakers who have a name, those in most episodes first."""
    return JSON(slice_of(archive.speakers(), limit, cursor))


@router.get("/speakers/{name:path}", response_model=SpeakerInFull)
def get_speaker(archive: Anyone, name: Name, segments: Annotated[int, Query(ge=0, le=MOST_HITS)] = 5) -> JSON:
    """A speaker's episodes, speaking time, main topics and typical segments. A search takes `speaker` too."""
    return JSON(archive.speaker(name, segments=segments))


@router.get("/shows/{show_id}/people", response_model=Page[ShowPerson])
def list_people(archive: Anyone, show_id: Id, limit: Limit = 100, cursor: Cursor = None) -> JSON:
    """A show's hosts and guests, those in most episodes first."""
    return JSON(slice_of(archive.people_of_show(show_id), limit, cursor))


@router.get("/speaker-suggestions", response_model=Page[SpeakerSuggestion])
def list_suggestions(
    archive: Owner, cursor: Cursor = None, episode: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None
) -> JSON:
    """Names to merge, and names for unnamed voices. Confirm one by renaming the speaker. A page may be empty."""
    return JSON(archive.speaker_suggestions(cursor, episode_id=episode))


@router.post("/episodes/{episode_id}/dismissed-speakers", status_code=204)
def dismiss_suggestion(archive: Owner, episode_id: Id, dismissal: Dismissal) -> None:
    """Turn a suggestion down, so that it is not made again."""
    archive.dismiss_speaker_suggestion(episode_id, dismissal.old, dismissal.new)
