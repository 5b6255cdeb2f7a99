"""Spellings that the owner corrects throughout the archive."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict

from castsearch.facade.records import Page
from castsearch.facade.spellings import SpellingChange
from castsearch.store.respellings import Respelling
from castsearch.transcripts.respellings import RespellingPreview
from castsearch.web.access import Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, slice_of

router = APIRouter(tags=["Spellings"])


class NewSpelling(BaseModel):
    model_config = ConfigDict(extra="forbid")

    old: str
    new: str


@router.get("/spellings", response_model=Page[Respelling])
def list_spellings(archive: Owner, limit: Limit = 100, cursor: Cursor = None) -> JSON:
    """The corrections that hold, oldest first."""
    return JSON(slice_of(archive.corrected_spellings(), limit, cursor))


@router.get("/spellings/preview", response_model=RespellingPreview)
def preview_spelling(archive: Owner, old: str = "", new: str = "") -> JSON:
    """What correcting a spelling would change."""
    return JSON(archive.preview_spelling(old, new))


@router.post("/spellings", status_code=201, response_model=SpellingChange)
def correct_spelling(archive: Owner, spelling: NewSpelling) -> JSON:
    """Replace a word or phrase in every transcript, and in those that arrive later."""
    return JSON(archive.correct_spelling(spelling.old, spelling.new), 201)


@router.delete("/spellings/{spelling_id}", response_model=SpellingChange)
def undo_spelling(archive: Owner, spelling_id: Id) -> JSON:
    """Drop a correction, and put back the words that it replaced."""
    return JSON(archive.undo_spelling(spelling_id))
