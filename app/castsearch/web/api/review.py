"""Held and removed episodes, for the owner only."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from castsearch.facade.records import Page
from castsearch.jobs.report import Report
from castsearch.manage.held import Decision
from castsearch.store.sources.holds import HeldEpisode
from castsearch.store.sources.removed import RemovedEpisode
from castsearch.web.access import Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, slice_of

router = APIRouter(tags=["episodes"])


class Deciding(BaseModel):
    decision: Decision = Field(description="`merge` gives its text and source to the episode that it repeats.")


@dataclass(frozen=True)
class Decided:
    message: str


@router.get("/held", response_model=Page[HeldEpisode])
def list_held(archive: Owner, limit: Limit = 50, cursor: Cursor = None) -> Response:
    """The episodes that are held from visitors, since they may repeat a private, removed or corrected one."""
    return JSON(slice_of(archive.held(), limit, cursor))


@router.post("/held/{episode_id}", response_model=Decided)
def decide(archive: Owner, episode_id: Id, body: Deciding) -> Response:
    """Publish, merge or drop a held episode."""
    return JSON(Decided(archive.decide(episode_id, body.decision)))


@router.get("/removed", response_model=Page[RemovedEpisode])
def list_removed(archive: Owner, limit: Limit = 50, cursor: Cursor = None) -> Response:
    """The episodes that were removed one by one, the last first."""
    return JSON(slice_of(archive.removed_episodes(), limit, cursor))


@router.post("/episodes/{episode_id}/restore", response_model=Report)
def restore_episode(archive: Owner, episode_id: Id) -> Response:
    """Bring back a removed episode from its feed or its file."""
    return JSON(archive.restore_episode(episode_id))
