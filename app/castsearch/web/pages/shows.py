"""All the shows, one show, and every episode."""

from fastapi import Request, Response

from castsearch.explore.topics import topics_of_show
from castsearch.sources.feeds.subscribe import list_subscriptions
from castsearch.web import views
from castsearch.web.access import Anyone
from castsearch.web.answers import Cursor, Id, slice_of
from castsearch.web.pages.overview import overview
from castsearch.web.rendering.templates import PageRouter, render

router = PageRouter()

_SHOWS_A_PAGE, _EPISODES_A_PAGE, _TOPICS = 60, 30, 8


@router.page("/shows")
def shows_page(request: Request, visit: Anyone, cursor: Cursor = None) -> Response:
    archive = overview(visit)
    return render(request, "shows.html", archive=archive, page=slice_of(archive.shows, _SHOWS_A_PAGE, cursor))


@router.page("/shows/{show_id}")
def show_page(request: Request, visit: Anyone, show_id: Id, cursor: Cursor = None) -> Response:
    show = views.one_show(visit, show_id)
    feeds = list_subscriptions(visit.archive) if visit.owner else []
    return render(
        request,
        "show.html",
        show=show,
        page=views.list_episodes(visit, _EPISODES_A_PAGE, cursor, show_id),
        topics=topics_of_show(visit.snapshot, show_id)[:_TOPICS],
        feed=next((feed for feed in feeds if feed.id == show_id), None),
        can_transcribe=visit.archive.settings.speech_model is not None,
    )


@router.page("/episodes")
def episodes_page(request: Request, visit: Anyone, cursor: Cursor = None) -> Response:
    return render(request, "episodes.html", page=views.list_episodes(visit, _EPISODES_A_PAGE, cursor))
