"""Sockets that check the address they are about to connect to, and that give up at a deadline."""

import socket
import ssl
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import httpcore
import httpx

from castsearch_ingest.errors import BadInput
from castsearch_ingest.http.addresses import is_public

CONNECT_SECONDS = 10.0
SILENCE_SECONDS = 20.0


class Connections(httpcore.NetworkBackend):
    """One thread's open connections. Set `deadline`, on the monotonic clock, before each request."""

    def __init__(self, *, public_only: bool, proxy: httpcore.Proxy | None = None) -> None:
        self.public_only, self.proxy = public_only, proxy
        self.deadline = 0.0
        self.pool = httpcore.ConnectionPool(
            ssl_context=tls_context(),
            proxy=proxy,
            max_keepalive_connections=2,
            keepalive_expiry=5,
            network_backend=self,
        )

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        """Connects to the very address that was checked, so a name cannot resolve differently in between."""
        *others, last = self._addresses(host, port)
        for address in others:
            try:
                return self._connect(address, port)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return self._connect(last, port)

    def _addresses(self, host: str, port: int) -> list[str]:
        addresses = resolve(host, port)
        if self.public_only and not all(map(is_public, addresses)):
            raise not_public(host, port)
        return addresses

    def _connect(self, address: str, port: int) -> httpcore.NetworkStream:
        stream = httpcore.SyncBackend().connect_tcp(address, port, self._patience(CONNECT_SECONDS))
        return _TimedStream(stream, lambda: self._patience(SILENCE_SECONDS))

    def _patience(self, most: float) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise httpcore.ReadTimeout
        return min(left, most)


class _TimedStream(httpcore.NetworkStream):
    """A plain time-out starts again with every byte, so a server that drips could hold a thread for days."""

    def __init__(self, stream: httpcore.NetworkStream, patience: Callable[[], float]) -> None:
        self._stream = stream
        self._patience = patience

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._patience())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._patience())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _TimedStream(self._stream.start_tls(ssl_context, server_hostname, self._patience()), self._patience)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def resolve(host: str, port: int) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise httpcore.ConnectError("the name was not found") from None


def not_public(host: str, port: int) -> BadInput:
    return BadInput(f"{host}:{port} is not a public address; to allow it, name it in CASTSEARCH_PRIVATE_HOSTS")


@cache
def tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()
