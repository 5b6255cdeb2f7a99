"""Send a file as it is made, without letting its reader set the pace.

The pieces go to a temporary file at full speed, and to the reader from there. So a slow reader holds no turn,
thread or database connection, only some disk.
"""

import logging
import os
import tempfile
from collections.abc import Iterable

import anyio
from fastapi.responses import StreamingResponse
from starlette.concurrency import iterate_in_threadpool
from starlette.types import Receive, Scope, Send

MOST_UNREAD, MOST_UNREAD_BYTES = 100, 2**30
_PIECE = 2**16

log = logging.getLogger(__name__)


class Download(StreamingResponse):
    def __init__(self, pieces: Iterable[bytes], file_name: str, media_type: str) -> None:
        """`file_name` is the program's own, in ASCII. Give the route `limits.STREAM`, so that making takes turns."""
        disposition = {"Content-Disposition": f'attachment; filename="{file_name}"'}
        super().__init__((), headers=disposition, media_type=media_type)
        self.size = 0  # Of the temporary file.
        self.pieces, self._is_made = pieces, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._scope = scope
        await super().__call__(scope, receive, send)

    def cut_off(self) -> None:
        log.warning("A download was cut off, as too many were waiting for slow readers")
        self._work.cancel_scope.cancel()

    async def stream_response(self, send: Send) -> None:
        state = self._scope["app"].state
        unread = state.rates.unread[self._scope["owner"]]
        self._grown = anyio.Event()
        # Not in the system's folder, which may be memory or read-only.
        with tempfile.TemporaryFile(dir=state.site.archive.settings.data_dir) as self._file:
            try:
                async with anyio.create_task_group() as self._work:
                    self._work.start_soon(self._pass_on, send)
                    await self._make()
                    unread.add(self)
            except ExceptionGroup as failures:  # The error handlers know the errors, not a group of them.
                raise failures.exceptions[0] from None
            finally:
                unread.discard(self)

    async def _make(self) -> None:
        async for piece in iterate_in_threadpool(self.pieces):
            self._file.seek(0, os.SEEK_END)
            self.size += self._file.write(piece)
            self._grown.set()
        self._is_made = True
        self._grown.set()
        if end_turn := self._scope.get("end_turn"):
            await end_turn()

    async def _pass_on(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        sent = 0
        while sent < self.size or not self._is_made:
            if sent == self.size:
                self._file.truncate(0)  # A reader who keeps up costs no disk.
                sent = self.size = 0
                self._grown = anyio.Event()
                await self._grown.wait()
            else:
                self._file.seek(sent)
                piece = self._file.read(_PIECE)
                sent += len(piece)
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                await anyio.lowlevel.checkpoint()  # Sending may not yield, and other requests must go on.
        await send({"type": "http.response.body", "body": b""})


class UnreadDownloads:
    """The downloads that are made and wait for their readers. Past the limits, the oldest give way."""

    def __init__(self) -> None:
        self._waiting: list[Download] = []

    def add(self, download: Download) -> None:
        waiting = self._waiting
        waiting.append(download)
        while len(waiting) > MOST_UNREAD or (len(waiting) > 1 and sum(e.size for e in waiting) > MOST_UNREAD_BYTES):
            waiting.pop(0).cut_off()

    def discard(self, download: Download) -> None:
        if download in self._waiting:
            self._waiting.remove(download)
