"""Signing in as the owner, with the token or the link that `serve` prints."""

from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.responses import RedirectResponse

from castsearch.web import limits
from castsearch.web.access import COOKIE, is_signed_in, same_secret
from castsearch.web.rendering.addresses import Here
from castsearch.web.rendering.forms import Posted
from castsearch.web.rendering.notices import set_cookie
from castsearch.web.rendering.templates import PageRouter, render

router = PageRouter()

_SIGNED_IN_SECONDS = 90 * 24 * 3600


@router.page("/sign-in")
def sign_in_page(request: Request, key: str = "", next: str = "") -> Response:
    if key:
        limits.count(request, "sign-in")
    if is_signed_in(request) or same_secret(key, request.app.state.site.signed("sign-in")):
        return _admit(request, next)
    stale = "That link is not for this archive, or its token has changed since." if key else None
    return _form(request, next, stale)


@router.post("/sign-in", dependencies=[limits.SIGN_IN])
def sign_in(request: Request, token: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "") -> Response:
    if same_secret(token.strip(), request.app.state.site.token):
        return _admit(request, next)
    return _form(request, next, "That is not this archive’s token.")


@router.post("/sign-out")
def sign_out(request: Request, _posted: Posted) -> Response:
    response = RedirectResponse(f"{Here.of(request).base_path}/", 303)
    set_cookie(request, response, COOKIE, "", 0)
    return response


def _form(request: Request, wanted: str, problem: str | None) -> Response:
    return render(request, "sign_in.html", 403 if problem else 200, next=wanted, problem=problem)


def _admit(request: Request, wanted: str) -> Response:
    response = RedirectResponse(Here.of(request).inside(wanted), 303)
    set_cookie(request, response, COOKIE, request.app.state.site.signed("cookie"), _SIGNED_IN_SECONDS)
    return response
