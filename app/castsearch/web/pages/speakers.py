"""All the speakers, one speaker, and the names that are suggested to the owner."""

from fastapi import Request, Response

from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import Cursor, Id, slice_of
from castsearch.web.api.speakers import Name
from castsearch.web.rendering.forms import Posted
from castsearch.web.rendering.templates import PageRouter, render

router = PageRouter()

_SPEAKERS_A_PAGE, _EPISODES_A_PAGE = 100, 20


@router.page("/speakers")
def speakers_page(request: Request, archive: Anyone, cursor: Cursor = None) -> Response:
    speakers = archive.speakers()
    return render(request, "speakers.html", count=len(speakers), page=slice_of(speakers, _SPEAKERS_A_PAGE, cursor))


@router.page("/speakers/{name:path}")
def speaker_page(request: Request, archive: Anyone, name: Name, cursor: Cursor = None) -> Response:
    speaker = archive.speaker(name)
    return render(
        request, "speaker.html", speaker=speaker, page=slice_of(speaker.appearances, _EPISODES_A_PAGE, cursor)
    )


@router.page("/library/speakers")
def suggestions_page(request: Request, archive: Owner, cursor: Cursor = None) -> Response:
    return render(request, "speaker_suggestions.html", page=archive.speaker_suggestions(cursor))


@router.post("/episodes/{episode_id}/dismissed-speakers")
def dismiss_suggestion(posted: Posted, episode_id: Id) -> Response:
    old, new = posted.text("old"), posted.text("new")
    posted.archive.dismiss_speaker_suggestion(episode_id, old, new)
    return posted.done(f"{old} stays as it is.")
