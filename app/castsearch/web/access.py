"""Who is asking, and what they may see."""

import contextlib
import hmac
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPBearer

from castsearch.facade import Castsearch
from castsearch.store.database import DatabaseError

COOKIE = "castsearch_owner"


class Site:
    """What one web process holds."""

    def __init__(self, archive: Castsearch) -> None:
        self.archive, self.settings = archive, archive.settings
        self._last_token = archive.token()

    def token(self) -> str:
        """Read the token, which another process may have changed. The last one serves while the database is away."""
        with contextlib.suppress(DatabaseError):
            self._last_token = self.archive.token()
        return self._last_token


def authenticate(request: Request) -> None:
    """Check a request's token and cookie against the database, and note the outcome for its route."""
    site, cookie = request.app.state.site, request.cookies.get(COOKIE)
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    request.scope["has_token"] = scheme.lower() == "bearer" and same_secret(token.strip(), site.token())
    with contextlib.suppress(DatabaseError):
        request.scope["session"] = cookie if cookie and site.archive.has_session(cookie) else None


def same_secret(given: str | None, expected: str) -> bool:
    return given is not None and hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def has_token(request: Request) -> bool:
    return bool(request.scope.get("has_token"))


def is_signed_in(request: Request) -> bool:
    return bool(request.scope.get("session"))


def token_needed() -> HTTPException:
    detail = "This needs the token, sent as `Authorization: Bearer ...`. `castsearch token` prints it."
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


async def _anyone(request: Request) -> Castsearch:
    site, owner = request.app.state.site, has_token(request) or is_signed_in(request)
    if site.settings.require_token and not owner:
        raise token_needed()
    return site.archive.for_request(owner=owner)


async def _owner(request: Request, _scheme: Annotated[object, Security(HTTPBearer(auto_error=False))]) -> Castsearch:
    # A browser sends the cookie with another site's form too, so it is never enough for a write here.
    if not (has_token(request) or (request.method in ("GET", "HEAD") and is_signed_in(request))):
        raise token_needed()
    return request.app.state.site.archive.for_request(owner=True)


Anyone = Annotated[Castsearch, Depends(_anyone)]
Owner = Annotated[Castsearch, Depends(_owner)]
