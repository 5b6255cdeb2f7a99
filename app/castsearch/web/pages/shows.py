"""All the shows, one show, and every episode."""

from fastapi import Request, Response

from castsearch.web.access import Anyone
from castsearch.web.answers import Cursor, Id, slice_of
from castsearch.web.rendering.templates import PageRouter, render

router = PageRouter()

_SHOWS_A_PAGE, _EPISODES_A_PAGE, _TOPICS = 60, 30, 8


@router.page("/shows")
def shows_page(request: Request, archive: Anyone, cursor: Cursor = None) -> Response:
    overview = archive.overview()
    return render(request, "shows.html", archive=overview, page=slice_of(overview.shows, _SHOWS_A_PAGE, cursor))


@router.page("/shows/{show_id}")
def show_page(request: Request, archive: Anyone, show_id: Id, cursor: Cursor = None) -> Response:
    show = archive.show(show_id)
    feeds = archive.feeds() if archive.is_owner else []
    return render(
        request,
        "show.html",
        show=show,
        page=archive.episode_page(_EPISODES_A_PAGE, cursor, show_id),
        topics=archive.topics_of_show(show_id)[:_TOPICS],
        people=archive.people_of_show(show_id),
        feed=next((feed for feed in feeds if feed.id == show_id), None),
        is_unfollowed=archive.is_owner and show_id in archive.unfollowed(),
        embed_origins=() if archive.settings.require_token else archive.settings.embed_origins,
        can_transcribe=archive.settings.speech_model is not None,
    )


@router.page("/episodes")
def episodes_page(request: Request, archive: Anyone, cursor: Cursor = None) -> Response:
    return render(request, "episodes.html", page=archive.episode_page(_EPISODES_A_PAGE, cursor))
