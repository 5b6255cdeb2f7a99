"""Headers that tell a browser to trust nothing but this site's own scripts and styles, and to keep nothing private."""

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' https: http:",  # Artwork and audio stay with their publishers.
    "media-src 'self' https: http:",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
)
_CACHE = "cache-control"
_HEADERS = [
    (b"content-security-policy", "; ".join(_POLICY).encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),  # A publisher does not learn what was searched for.
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"permissions-policy", b"camera=(), microphone=(), geolocation=()"),
]


class SafeHeaders:
    """Plain ASGI, which adds no task or copy to a search."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message.get("headers", ()), *_HEADERS]}
                # What the owner is sent may be private, and must not be there for Back after signing out.
                if scope.get("owner") and "immutable" not in (headers := MutableHeaders(scope=message)).get(_CACHE, ""):
                    headers[_CACHE] = "no-store"
            await send(message)

        await self._app(scope, receive, with_headers)
