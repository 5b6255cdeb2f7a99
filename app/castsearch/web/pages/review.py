"""The library's actions on held and removed episodes."""

from fastapi import Request, Response

from castsearch.web.access import Owner
from castsearch.web.answers import Cursor, Id, slice_of
from castsearch.web.api.review import Deciding
from castsearch.web.rendering.forms import Posted
from castsearch.web.rendering.notices import Notice
from castsearch.web.rendering.templates import PageRouter, render

router = PageRouter()

_EPISODES_A_PAGE = 50


@router.post("/library/held/{episode_id}")
def decide(posted: Posted, episode_id: Id) -> Response:
    return posted.done(posted.archive.decide(episode_id, posted.read(Deciding).decision))


@router.page("/library/removed")
def removed_page(request: Request, archive: Owner, cursor: Cursor = None) -> Response:
    return render(request, "removed.html", removed=slice_of(archive.removed_episodes(), _EPISODES_A_PAGE, cursor))


@router.post("/library/removed/{episode_id}")
def restore(posted: Posted, episode_id: Id) -> Response:
    report = posted.archive.restore_episode(episode_id)
    lines = [Notice("failure", line) for line in report.failures] + [Notice("note", line) for line in report.notes]
    return posted.done("The episode is back.", *lines)
