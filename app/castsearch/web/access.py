"""Who is asking, and what they may see."""

import hashlib
import hmac
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPBearer

from castsearch.facade import Castsearch
from castsearch.settings import Settings

COOKIE = "castsearch_owner"


@dataclass(frozen=True)
class Site:
    """What one web process holds."""

    archive: Castsearch

    @property
    def settings(self) -> Settings:
        return self.archive.settings

    @property
    def token(self) -> str:
        return self.settings.token or self.archive.runtime.live.stored_token

    def signed(self, purpose: str) -> str:
        """A secret derived from the token, so that a cookie or form never holds the token itself."""
        return sign(self.token, purpose)


def sign(token: str, purpose: str) -> str:
    return hmac.new(token.encode(), purpose.encode(), hashlib.sha256).hexdigest()


def same_secret(given: str | None, expected: str) -> bool:
    return given is not None and hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def has_token(request: Request) -> bool:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and same_secret(token.strip(), request.app.state.site.token)


def is_signed_in(request: Request) -> bool:
    cookie = request.cookies.get(COOKIE)
    return cookie is not None and same_secret(cookie, request.app.state.site.signed("cookie"))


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
