"""Chapters as a file."""

from fastapi import APIRouter, Response

from castsearch.manage.listings import export_chapters
from castsearch.store.listings import existing_episode
from castsearch.web.access import Anyone
from castsearch.web.answers import Id

router = APIRouter(tags=["Episodes"])


class ChaptersFile(Response):
    media_type = "application/json+chapters"


@router.get("/episodes/{episode_id}/chapters", response_class=ChaptersFile)
def get_chapters(visit: Anyone, episode_id: Id) -> ChaptersFile:
    """Podcasting 2.0 chapters, at an address that a feed's `podcast:chapters` can name. They need times."""
    with visit.archive.database.read() as connection:
        return ChaptersFile(export_chapters(connection, existing_episode(connection, episode_id, visit.owner)))
