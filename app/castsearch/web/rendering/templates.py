"""Fill a template, with what every page's frame needs."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import jinja2
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from castsearch.jobs.report import DEFAULT_LATEST
from castsearch.resources import resource_dir
from castsearch.text.dates import range_mistakes
from castsearch.web.pages.assets import static_path
from castsearch.web.rendering.addresses import Here, address
from castsearch.web.rendering.charts import series_colour, sparkline
from castsearch.web.rendering.formats import FILTERS
from castsearch.web.rendering.forms import form_token
from castsearch.web.rendering.notices import forget_notices, waiting_notices
from castsearch_ingest.details.videos import watch_url, watched_from

_THEME_COOKIE = "castsearch_theme"  # Set by the footer's switch.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class PageRouter(APIRouter):
    def page(self, path: str, **options: Any) -> Callable:
        """Link checkers and monitors ask with HEAD."""
        return self.api_route(path, methods=["GET", "HEAD"], **options)


@cache
def templates(base_path: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resource_dir("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= FILTERS | {
        each.__name__: each for each in (sparkline, series_colour, watch_url, watched_from)
    }
    environment.globals |= {
        "url": partial(address, base_path),
        "static": base_path + static_path(),
        "range_mistakes": range_mistakes,
        "default_latest": DEFAULT_LATEST,
    }
    return environment


def render(request: Request, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    site, here = request.app.state.site, Here.of(request)
    owner = request.scope.get("owner", False)
    # A page that only polls for progress must not use up what a form has left for the next one.
    notices = waiting_notices(request) if owner and "x-polling" not in request.headers else []
    frame = {
        "here": here,
        "site": request.app.state.branding,
        "embedded": request.scope.get("embedded", False),
        "owner": owner,
        "closed": site.settings.require_token and not owner,
        "csrf": form_token(session) if (session := request.scope.get("session")) else "",
        "notices": notices,
        "theme": request.cookies.get(_THEME_COOKIE),
    }
    page = templates(here.base_path).get_template(template).render(frame | context)
    response = HTMLResponse(page.encode(errors="replace"), status, {"Cache-Control": "private, no-cache"})
    if notices:
        forget_notices(request, response)
    return response


def render_xml(request: Request, template: str, media_type: str, **context: Any) -> Response:
    here = Here.of(request)
    document = (
        templates(here.base_path).get_template(template).render(here=here, site=request.app.state.branding, **context)
    )
    headers = {"Cache-Control": "private, no-cache"}
    return Response(_NOT_IN_XML.sub(" ", document), headers=headers, media_type=f"{media_type}; charset=utf-8")
