"""Shows."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from castsearch.facade.records import Page, Show
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, slice_of

router = APIRouter(tags=["Shows"])


class Changes(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = Field("", max_length=1_000)
    description: str | None = Field(None, max_length=100_000)
    link: str | None = Field(None, description="Its page.")
    artwork_url: str | None = None
    language: str | None = None
    private: bool = False


class ShowChanges(Changes):
    keep_audio: bool = False


@router.get("/shows", response_model=Page[Show])
def list_shows(archive: Anyone, limit: Limit = 100, cursor: Cursor = None) -> JSON:
    """By title."""
    return JSON(slice_of(archive.shows(), limit, cursor))


@router.get("/shows/{show_id}", response_model=Show)
def get_show(archive: Anyone, show_id: Id) -> JSON:
    """One show."""
    return JSON(archive.show(show_id))


@router.patch("/shows/{show_id}", response_model=Show)
def change_show(archive: Owner, show_id: Id, changes: ShowChanges) -> JSON:
    """Change the fields given. No sync undoes it."""
    archive.edit_show(show_id, **changes.model_dump(exclude_unset=True))
    return JSON(archive.show(show_id))


@router.delete("/shows/{show_id}", status_code=204)
def delete_show(archive: Owner, show_id: Id) -> None:
    """Remove a show and its episodes. No sync brings them back."""
    archive.remove_show(show_id)
