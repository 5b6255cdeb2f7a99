"""Assemble the web application."""

import contextlib
from collections.abc import AsyncIterator, Mapping
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from castsearch.facade import Castsearch
from castsearch.web import metrics
from castsearch.web.access import Site
from castsearch.web.api import (
    alerts,
    audio,
    chapters,
    episodes,
    exports,
    feeds,
    mcp,
    operations,
    review,
    search,
    shows,
    speakers,
    spellings,
    topics,
    transcripts,
    trends,
)
from castsearch.web.errors import Problem, handle_errors
from castsearch.web.gate import Gate
from castsearch.web.headers import SafeHeaders
from castsearch.web.limits import Rates
from castsearch.web.observer import Observer
from castsearch.web.pages import routes as pages
from castsearch.web.rendering.branding import Branding

# The busiest routes come first, since routes are tried in order.
_API = [
    search.router,
    episodes.router,
    chapters.router,
    speakers.router,
    audio.router,
    shows.router,
    topics.router,
    trends.router,
    feeds.router,
    transcripts.router,
    exports.router,
    spellings.router,
    review.router,
    alerts.router,
    operations.router,
]
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": "A problem document"} for status in ("4XX", "5XX")
}


def create_app(environment: Mapping[str, str], *, on_loopback: bool = True) -> FastAPI:
    """`environment` holds the settings. Syncs that the server starts are given the same."""
    archive = Castsearch(environment=environment)
    settings = archive.settings

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with archive.runtime.serving():
            yield

    app = FastAPI(
        title="Castsearch",
        summary="Search podcasts and other recorded speech.",
        version=version("castsearch"),
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own pages load from a CDN.
        redoc_url=None,
        redirect_slashes=False,  # Its redirects would name the scheme and host that a proxy used to reach us.
        openapi_url=None,  # Served below, where a closed site can refuse it.
        servers=[{"url": settings.base_path}] if settings.base_path else None,
    )
    app.state.site, app.state.rates, app.state.metrics = Site(archive), Rates(settings), metrics.Metrics()
    app.state.branding = Branding.of(settings)
    handle_errors(app)
    for router in _API:
        app.include_router(router, prefix="/api/v1", responses=_PROBLEMS)
    app.include_router(operations.health_router, responses=_PROBLEMS)
    app.include_router(metrics.router, responses=_PROBLEMS)
    for router in (*pages.ROUTERS, mcp.router):
        app.include_router(router, include_in_schema=False)
    app.add_middleware(Gate, settings, on_loopback)
    if settings.cors_origins:
        app.add_middleware(CORSMiddleware, settings.cors_origins, allow_methods=["*"], allow_headers=["*"])
    app.add_middleware(SafeHeaders, settings.embed_origins)
    app.add_middleware(Observer, app.state.metrics, archive.runtime.live)
    return app
