"""Shows."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from castsearch.manage.edit import edit_show
from castsearch.manage.remove import remove_show
from castsearch.web import views
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, Page, slice_of

router = APIRouter(tags=["Shows"])


class ShowChanges(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = Field("", max_length=1_000)
    language: str | None = None
    private: bool = False
    keep_audio: bool = False


@router.get("/shows", response_model=Page[views.Show])
def list_shows(visit: Anyone, limit: Limit = 100, cursor: Cursor = None) -> JSON:
    """By title."""
    return JSON(slice_of(views.list_shows(visit), limit, cursor))


@router.get("/shows/{show_id}", response_model=views.Show)
def get_show(visit: Anyone, show_id: Id) -> JSON:
    """One show."""
    return JSON(views.one_show(visit, show_id))


@router.patch("/shows/{show_id}", response_model=views.Show)
def change_show(visit: Owner, show_id: Id, changes: ShowChanges) -> JSON:
    """Change the fields given. No sync undoes it."""
    edit_show(visit.archive, show_id, changes.model_dump(exclude_unset=True))
    visit.site.live.refresh()
    return JSON(views.one_show(visit, show_id))


@router.delete("/shows/{show_id}", status_code=204)
def delete_show(visit: Owner, show_id: Id) -> None:
    """Remove a show and its episodes. No sync brings them back."""
    remove_show(visit.archive, show_id)
    visit.site.live.refresh()
