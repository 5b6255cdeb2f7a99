"""What every request passes before its route: the Host check, the path prefix, and the limits on senders."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from castsearch.settings import Settings
from castsearch.sources.folders.uploads import LARGEST_UPLOAD
from castsearch.web import limits
from castsearch.web.access import COOKIE, authenticate, has_token, is_signed_in
from castsearch.web.errors import problem
from castsearch.web.headers import EMBED_PATH

_UPLOAD_PATHS = ("/api/v1/uploads", "/api/v1/feeds/opml", "/library")
_LARGEST_FORM = LARGEST_UPLOAD + limits.LARGEST_BODY
_HOST = re.compile(r"(?:\[(.+)\]|([^:]+?))\.?(?::\d*)?")


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, on_loopback: bool) -> None:
        self._app, self._prefix = app, unquote(settings.base_path)
        self._bodies = limits.Bodies()
        self._checks_host = on_loopback or bool(settings.allowed_hosts)
        names = (urlsplit(settings.public_url or "").hostname, *settings.allowed_hosts)
        self._hosts = frozenset(name.encode("idna").decode().lower() for name in names if name)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        path = self._own_path(scope["path"], request)
        scope["embedded"] = path == EMBED_PATH  # Another site frames it, so nobody is the owner there.
        try:
            self._check_host(request.headers.get("host", "localhost"))
            scope["owner"] = not scope["embedded"] and await _is_owner(request)
        except HTTPException as refusal:
            await problem(refusal.status_code, refusal.detail, refusal.headers)(scope, receive, send)
            return
        scope["root_path"], scope["path"] = self._prefix, self._prefix + path
        largest = _LARGEST_FORM if scope["owner"] and path.startswith(_UPLOAD_PATHS) else limits.LARGEST_BODY
        with self._bodies.at_most(largest, request, receive) as limited:
            await self._app(scope, limited, send)

    def _check_host(self, header: str) -> None:
        """Any web page can point its own name at 127.0.0.1 and then read what answers there (DNS rebinding)."""
        if self._checks_host and not _is_ours(header, self._hosts):
            advice = "If visitors reach it by that name, set CASTSEARCH_PUBLIC_URL to the address that they use."
            raise HTTPException(400, f"This server does not answer for the host {header[:100]!r}. {advice}")

    def _own_path(self, path: str, request: Request) -> str:
        """The path without the prefix, whether or not the proxy has taken it off."""
        if not self._prefix or not f"{path}/".startswith(f"{self._prefix}/"):
            return path
        # Under a prefix such as /search, the bare word can only be our own page, passed on by a proxy that strips.
        if path == self._prefix and any(route.matches(request.scope)[0] != Match.NONE for route in request.app.routes):
            return path
        return path.removeprefix(self._prefix) or "/"


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


@lru_cache(maxsize=64)
def _is_ours(header: str, hosts: frozenset[str]) -> bool:
    found = _HOST.fullmatch(header.lower())
    return bool(found and ((name := found[1] or found[2]) in hosts or is_loopback(name)))


async def _is_owner(request: Request) -> bool:
    """Authenticate a request. Any route tells a right secret from a wrong one, so each counts as a sign-in attempt."""
    header, cookie = request.headers.get("authorization"), request.cookies.get(COOKIE)
    if header is None and cookie is None:
        return False
    await run_in_threadpool(authenticate, request)
    owner = has_token(request) or is_signed_in(request)
    # Basic credentials are meant for a proxy, and differ for each of its users.
    token = header if header and header.lower().startswith("bearer") else ""
    request.app.state.rates.count_guess(request, None if owner else token + (cookie or ""))
    return owner
