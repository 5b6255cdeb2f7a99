"""Signing in as the owner, with the token or the link that `serve` prints."""

from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.responses import RedirectResponse

from castsearch.manage.sessions import LIFETIMES
from castsearch.web import limits
from castsearch.web.access import COOKIE, is_signed_in, same_secret
from castsearch.web.rendering.addresses import Here
from castsearch.web.rendering.forms import Posted
from castsearch.web.rendering.notices import set_cookie
from castsearch.web.rendering.templates import PageRouter, render

router = PageRouter()


@router.page("/sign-in")
def sign_in_page(request: Request, key: str = "", next: str = "") -> Response:
    if key:
        limits.count(request, "sign-in")
    # A HEAD request, as from a link checker, does not use the link up.
    key_is_good = bool(key) and request.method == "GET" and request.app.state.site.archive.use_sign_in_key(key)
    if key_is_good or is_signed_in(request):
        return _admit(request, next)
    stale = "That link has been used, is over a day old, or is not for this archive. Give the token instead."
    return _form(request, next, stale if key else None)


@router.post("/sign-in", dependencies=[limits.SIGN_IN])
def sign_in(request: Request, token: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "") -> Response:
    if same_secret(token.strip(), request.app.state.site.token()):
        return _admit(request, next)
    return _form(request, next, "That is not this archive’s token.")


@router.post("/sign-out")
def sign_out(request: Request, posted: Posted) -> Response:
    posted.archive.end_session(request.scope["session"])
    response = RedirectResponse(f"{Here.of(request).base_path}/", 303)
    set_cookie(request, response, COOKIE, "", 0)
    return response


@router.post("/library/token")
def change_token(request: Request, posted: Posted) -> Response:
    """Show the new token on the page itself, since an address or a cookie would keep it."""
    token = posted.archive.change_token()
    request.scope["session"] = posted.archive.start_session()
    return _with_session(request, render(request, "token.html", token=token))


def _form(request: Request, wanted: str, problem: str | None) -> Response:
    return render(request, "sign_in.html", 403 if problem else 200, next=wanted, problem=problem)


def _admit(request: Request, wanted: str) -> Response:
    if not is_signed_in(request):
        request.scope["session"] = request.app.state.site.archive.start_session()
    return _with_session(request, RedirectResponse(Here.of(request).inside(wanted), 303))


def _with_session(request: Request, response: Response) -> Response:
    set_cookie(request, response, COOKIE, request.scope["session"], int(LIFETIMES["session"].total_seconds()))
    return response
