"""Count, time and log each request."""

import logging
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from castsearch.live import LiveSearch
from castsearch.web.metrics import Metrics
from castsearch_ingest.errors import Unavailable, is_panic

_API = "/api/v1"
_SLOW_SECONDS = 5
_READS = {"GET", "HEAD", "OPTIONS"}
_METHODS = _READS | {"POST", "PUT", "PATCH", "DELETE"}

log = logging.getLogger(__name__)


class Observer:
    def __init__(self, app: ASGIApp, metrics: Metrics, live: LiveSearch) -> None:
        self._app, self._metrics, self._live = app, metrics, live

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 500

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting_status)
        except BaseException as error:
            self._live.suspect_damage()
            if is_panic(error):  # As it is, no handler would answer.
                status = 503
                raise Unavailable("The index failed, and is being checked. Try again shortly.") from error
            raise
        finally:
            self._note(scope, status, time.perf_counter() - started)

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        # Labels come from fixed sets, or strangers could fill the memory with series.
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._metrics.count(method, _route(scope), status, seconds)
        notable = (scope.get("owner") and method not in _READS) or (seconds > _SLOW_SECONDS and status < 206)
        level = logging.WARNING if status >= 500 else logging.INFO if notable else logging.DEBUG
        if log.isEnabledFor(level):
            # The query string is left out: it holds what people search for, and the key of a sign-in link.
            client = (scope.get("client") or "-")[0]
            log.log(level, "%s %s %.200r %d %.0f ms", client, method, scope["path"], status, seconds * 1000)


def _route(scope: Scope) -> str:
    """A route knows its own pattern, but not the prefix that its router was included under."""
    if (pattern := getattr(scope.get("route"), "path", None)) is None:
        return "other"
    return _API + pattern if scope["path"].startswith(f"{scope['root_path']}{_API}/") else pattern
