"""The owner's page for an episode's chapters."""

from typing import Any

from fastapi import Request, Response

from castsearch.text.clock import read_time
from castsearch.web.access import Owner
from castsearch.web.answers import Id
from castsearch.web.api.chapters import ChapterStart, Number
from castsearch.web.rendering.forms import Posted, Submission
from castsearch.web.rendering.templates import PageRouter, render
from castsearch_ingest.errors import BadInput

router = PageRouter()


@router.page("/library/episodes/{episode_id}/chapters")
def chapters_page(request: Request, archive: Owner, episode_id: Id) -> Response:
    episode = archive.episode(episode_id)
    in_words = episode.segments > 0 and archive.segments(episode_id, limit=1)[0].start is None
    return render(request, "chapters.html", episode=episode, in_words=in_words)


@router.post("/episodes/{episode_id}/chapters")
def add_chapter(posted: Posted, episode_id: Id) -> Response:
    posted.archive.add_chapter(episode_id, posted.text("title"), **_start(posted))
    return posted.done("The chapter is added.")


@router.post("/episodes/{episode_id}/chapters/{number}/edit")
def change_chapter(posted: Posted, episode_id: Id, number: Number) -> Response:
    _check_unchanged(posted, episode_id, number)
    title, start = posted.text("title") if _differs(posted, "title") else None, _start(posted)
    if title is not None or start:
        posted.archive.edit_chapter(episode_id, number, title=title, **start)
    return posted.done("The chapter is saved.")


@router.post("/episodes/{episode_id}/chapters/{number}/delete")
def delete_chapter(posted: Posted, episode_id: Id, number: Number) -> Response:
    _check_unchanged(posted, episode_id, number)
    return posted.done(f"“{posted.archive.delete_chapter(episode_id, number)}” is deleted. Its text stays.")


@router.post("/episodes/{episode_id}/chapters/reset")
def reset_chapters(posted: Posted, episode_id: Id) -> Response:
    posted.archive.reset_chapters(episode_id)
    return posted.done("Your edits to the chapters are dropped.")


def _start(posted: Submission) -> dict[str, Any]:
    """The start, if it was changed. The form shows whole seconds, so one that was left alone must not move."""
    if _differs(posted, "start"):
        return {"start": read_time(posted.text("start"))}
    if _differs(posted, "word_offset"):
        return {"word_offset": posted.read(ChapterStart).word_offset}
    return {}


def _differs(posted: Submission, name: str) -> bool:
    return posted.text(name) != posted.text(f"was_{name}")


def _check_unchanged(posted: Submission, episode_id: int, number: int) -> None:
    """A sync, or another tab, may have renumbered the chapters since the form was shown."""
    titles = [each.title.split() for each in posted.archive.chapters(episode_id)]
    if titles[number - 1 : number] != [posted.text("was_title").split()]:
        raise BadInput("The chapters have changed since this page was loaded. Reload it and try again.")
