"""Headers that tell a browser to trust nothing but this site's own scripts and styles, and to keep nothing private."""

from collections.abc import Sequence

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

EMBED_PATH = "/embed"  # The one page that other sites may frame.
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' https: http:",  # Artwork and audio stay with their publishers.
    "media-src 'self' https: http:",
    "form-action 'self'",
    "base-uri 'none'",
)
_CACHE = "cache-control"
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),  # A publisher does not learn what was searched for.
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"permissions-policy", b"camera=(), microphone=(), geolocation=()"),
]


def _headers(framers: Sequence[str]) -> list[tuple[bytes, bytes]]:
    policy = (*_POLICY, "frame-ancestors " + (" ".join(framers) or "'none'"))
    return [(b"content-security-policy", "; ".join(policy).encode()), *_HEADERS]


class SafeHeaders:
    """Plain ASGI, which adds no task or copy to a search."""

    def __init__(self, app: ASGIApp, embed_origins: Sequence[str]) -> None:
        self._app, self._unframed, self._framed = app, _headers(()), _headers(embed_origins)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                added = self._framed if scope.get("embedded") else self._unframed
                message = {**message, "headers": [*message.get("headers", ()), *added]}
                # What the owner is sent may be private, and must not be there for Back after signing out.
                if scope.get("owner") and "immutable" not in (headers := MutableHeaders(scope=message)).get(_CACHE, ""):
                    headers[_CACHE] = "no-store"
            await send(message)

        await self._app(scope, receive, with_headers)
