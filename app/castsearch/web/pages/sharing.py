"""What other sites are given: a search to frame, and a map of the public pages for crawlers."""

import math
from dataclasses import replace
from typing import Annotated

from fastapi import HTTPException, Path, Request, Response

from castsearch.facade import Castsearch
from castsearch.facade.base import cached_per_snapshot
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.headers import EMBED_PATH
from castsearch.web.pages.search import paging
from castsearch.web.rendering.addresses import Here
from castsearch.web.rendering.formats import speaker_path
from castsearch.web.rendering.templates import PageRouter, render, render_xml
from castsearch.web.search_parameters import Searching
from castsearch_ingest.errors import BadInput

router = PageRouter()

MOST_IN_A_SITEMAP = 50_000  # By the protocol.
_SECTIONS = ("/", "/shows", "/episodes", "/speakers", "/topics", "/trends", "/about")
_NOT_CRAWLED = ("/search", "/segments/", "/api/", "/*?")  # They link to endless variations of themselves.
# These fetch one shared link for its preview, and some obey the rules for crawlers.
_PREVIEWERS = ("Twitterbot", "facebookexternalhit", "LinkedInBot", "Slackbot", "Discordbot", "TelegramBot")


@router.page(EMBED_PATH, dependencies=[limits.SEARCH])
def embedded_search(request: Request, archive: Anyone, asked: Searching) -> Response:
    """The gate makes a visitor of whoever asks for this."""
    shows = [archive.show(each) for each in asked.filters.shows]
    form = {"asked": asked, "within": shows[0].title if len(shows) == 1 else None}
    try:
        answer = archive.answer(replace(asked, counts=True)) if asked.q.strip() else None
    except BadInput as error:
        return render(request, "embed.html", 422, **form, answer=None, problem=str(error))
    return render(
        request, "embed.html", **form, answer=answer, problem=None, **paging(asked, [answer] if answer else [])
    )


@router.page("/sitemap.xml")
def sitemap(request: Request, archive: Anyone) -> Response:
    """List the pages, or if they are too many, the sitemaps that do."""
    paths = _public_paths(archive.as_visitor())
    if len(paths) <= MOST_IN_A_SITEMAP:
        return _sitemap(request, paths)
    numbers = range(1, math.ceil(len(paths) / MOST_IN_A_SITEMAP) + 1)
    return _sitemap(request, [f"/sitemap-{number}.xml" for number in numbers], is_index=True)


@router.page("/sitemap-{number}.xml")
def sitemap_part(request: Request, archive: Anyone, number: Annotated[int, Path(ge=1)]) -> Response:
    paths = _public_paths(archive.as_visitor())[(number - 1) * MOST_IN_A_SITEMAP : number * MOST_IN_A_SITEMAP]
    if not paths:
        raise HTTPException(404, "There is no such sitemap.")
    return _sitemap(request, paths)


@router.get("/robots.txt")
async def robots(request: Request) -> Response:
    here, is_closed = Here.of(request), request.app.state.site.settings.require_token
    lines = ["User-agent: *", *(f"Disallow: {here.base_path}{path}" for path in _NOT_CRAWLED)]
    if not is_closed:
        lines += ["", *(f"User-agent: {name}" for name in _PREVIEWERS), f"Disallow: {here.base_path}/api/"]
        lines += ["", f"Sitemap: {here.origin}{here.base_path}/sitemap.xml"]
    return Response("\n".join([*lines, ""]), media_type="text/plain")


def _sitemap(request: Request, paths: list[str], is_index: bool = False) -> Response:
    return render_xml(request, "sitemap.xml", "application/xml", paths=paths, is_index=is_index)


@cached_per_snapshot
def _public_paths(archive: Castsearch) -> list[str]:
    return [
        *_SECTIONS,
        *(f"/shows/{show.id}" for show in archive.shows()),
        *(speaker_path(speaker.name) for speaker in archive.speakers()),
        *(f"/topics/{topic.id}" for topic in archive.topics_by_size()),
        *(f"/episodes/{episode.id}" for episode in archive.episodes() if episode.segments),
    ]
