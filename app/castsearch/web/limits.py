"""Limits on how often an address may ask, how much it may send, and how much costly work runs at once.

Each web process counts for itself.
"""

import contextlib
import ipaddress
import math
import os
import time
from collections.abc import AsyncIterator, Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import anyio
from fastapi import Depends, HTTPException, Request
from starlette.types import Message, Receive

from castsearch.settings import Settings
from castsearch.web.downloads import UnreadDownloads

if TYPE_CHECKING:
    from limits import RateLimitItem
    from limits.strategies import RateLimiter

LARGEST_BODY = 8 * 2**20
# Parsed JSON can take twenty times its size. A small body, such as a sign-in, is never turned away.
_VISITORS_BODIES, _SMALL_BODY = 2 * LARGEST_BODY, 2**16
AT_ONCE = {"work": 2, "stream": 4}  # For all visitors together, and as many again for the owner.
_MOST_WAITING, _LONGEST_WAIT_SECONDS = 100, 60
# More would only fight for the interpreter and the processor's caches, and finish in no particular order.
_SEARCHES_AT_ONCE = (os.cpu_count() or 1) + 2


class Rates:
    def __init__(self, settings: Settings) -> None:
        self.a_minute = {
            "sign-in": 10,
            "wrong token": 30,
            "clip": settings.clips_per_minute,
            "analysis": settings.analyses_per_minute,
            "search": settings.searches_per_minute,
        }
        self._slots = {(kind, owner): anyio.Semaphore(n) for kind, n in AT_ONCE.items() for owner in (False, True)}
        self.searches = anyio.Semaphore(_SEARCHES_AT_ONCE, fast_acquire=True)
        self.unread = {owner: UnreadDownloads() for owner in (False, True)}

    @contextlib.asynccontextmanager
    async def slot(self, request: Request, kind: str) -> AsyncIterator[None]:
        """Wait for a turn at costly work, holding no thread meanwhile. Refuse when the queue is too long or slow."""
        slots = self._slots[kind, bool(request.scope.get("owner"))]
        patience = _LONGEST_WAIT_SECONDS if slots.statistics().tasks_waiting < _MOST_WAITING else 0
        with anyio.move_on_after(patience) as waiting:
            await slots.acquire()
        if waiting.cancelled_caught:
            raise _busy()
        try:
            yield
        finally:
            slots.release()

    def count(self, request: Request, kind: str) -> None:
        """Count one request, and refuse it if it is past the allowance."""
        if self.a_minute[kind] and not self._limiter.hit(_per_minute(self.a_minute[kind]), kind, _sender(request)):
            raise self._refusal(request, kind)

    def count_guess(self, request: Request, wrong_secret: str | None) -> None:
        """Past the allowance the right secret is refused too, or the answer would still tell a guesser all."""
        kind = "wrong token"
        if not self._limiter.test(_per_minute(self.a_minute[kind]), kind, _sender(request)):
            raise self._refusal(request, kind)
        # A script or browser that repeats one stale secret is not guessing.
        if wrong_secret and self._limiter.hit(_per_minute(1), str(hash(wrong_secret)), _sender(request)):
            self.count(request, kind)

    @cached_property
    def _limiter(self) -> "RateLimiter":
        from limits import storage, strategies

        return strategies.FixedWindowRateLimiter(storage.MemoryStorage())

    def _refusal(self, request: Request, kind: str) -> HTTPException:
        window = self._limiter.get_window_stats(_per_minute(self.a_minute[kind]), kind, _sender(request))
        seconds = max(1, math.ceil(window.reset_time - time.time()))
        detail = f"This address is past the {kind} limit of {self.a_minute[kind]} a minute. Try again in {seconds} s."
        return HTTPException(429, detail, {"Retry-After": str(seconds)})


def count(request: Request, kind: str) -> None:
    request.app.state.rates.count(request, kind)


def _limit(kind: str, *, spares_owner: bool = True) -> Any:
    async def check(request: Request) -> None:
        if not (spares_owner and request.scope.get("owner")):
            count(request, kind)

    return Depends(check)


def in_turn(kind: str, scope: Literal["function", "request"], when: Callable[[Request], bool] = lambda _: True) -> Any:
    """Return a dependency that holds a slot until the route returns, or with "request", until its Download is made."""

    async def hold(request: Request) -> AsyncIterator[None]:
        async with contextlib.AsyncExitStack() as turn:
            if when(request):
                await turn.enter_async_context(request.app.state.rates.slot(request, kind))
                request.scope["end_turn"] = turn.aclose
            yield

    return Depends(hold, scope=scope)


async def _wait_to_search(request: Request) -> AsyncIterator[None]:
    async with request.app.state.rates.searches:
        yield


QUEUED = Depends(_wait_to_search, scope="function")  # First come, first served, and none is refused.
COSTLY = in_turn("work", "function")
STREAM = in_turn("stream", "request")
SIGN_IN = _limit("sign-in", spares_owner=False)
CLIPS = _limit("clip")
ANALYSIS = _limit("analysis")
SEARCH = _limit("search")


class Bodies:
    """Bounds each request's body, and all that visitors have sent in the requests that are under way."""

    def __init__(self) -> None:
        self._held = 0

    @contextlib.contextmanager
    def at_most(self, largest: int, request: Request, receive: Receive) -> Iterator[Receive]:
        """Refuse a larger body when a route reads it, whether or not its length was declared."""
        received = held = 0

        def check(size: int) -> None:
            if size > largest:
                raise HTTPException(413, f"The request's body is larger than the limit of {largest // 2**20:,} MB.")

        async def limited() -> Message:
            nonlocal received, held
            declared = request.headers.get("content-length", "")
            check(int(declared) if declared.isdecimal() else 0)
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            if received > _SMALL_BODY and not request.scope["owner"]:
                self._held, held = self._held - held + received, received
                if self._held > _VISITORS_BODIES:
                    raise _busy()
            return message

        try:
            yield limited
        finally:
            self._held -= held


def _busy() -> HTTPException:
    detail = "The server is busy with other clips, exports or analyses. Try again shortly."
    return HTTPException(503, detail, {"Retry-After": "10"})


def _per_minute(amount: int) -> "RateLimitItem":
    from limits import RateLimitItemPerMinute

    return RateLimitItemPerMinute(amount)


def _sender(request: Request) -> str:
    """An IPv6 subscriber has a whole /64 to pick addresses from."""
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or int(address) >> 64)
