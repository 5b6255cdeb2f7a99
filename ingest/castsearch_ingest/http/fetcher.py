"""The one way out to the network. Every limit sits here, where nothing can go round it."""

import os
import re
import ssl
import string
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Self
from urllib.parse import quote

import httpcore
import httpx

from castsearch_ingest.errors import BadInput
from castsearch_ingest.files import move
from castsearch_ingest.http.addresses import Access, Origin, origin_of, parse_url
from castsearch_ingest.http.connections import Connections, not_public
from castsearch_ingest.http.proxies import place_of, proxy_at
from castsearch_ingest.http.responses import Fetched, FetchFailed, Validators, failure, http_date, limited_body

USER_AGENT = f"Castsearch/{version('castsearch')} (self-hosted podcast search engine)"
REQUESTS_PER_HOST = 8
MAX_REDIRECTS = 15  # Audio links pass through a chain of download counters.

_REDIRECTS = {301, 302, 303, 307, 308}
_PERMANENT_REDIRECTS = {301, 308}
_UNCONDITIONAL = Validators()
_CHARSET = re.compile(r";\s*charset=\"?([\w-]+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Limits:
    max_bytes: int  # After decompression.
    seconds: float  # For the whole exchange, redirects included.


DOCUMENT_LIMITS = Limits(max_bytes=100_000_000, seconds=120)
AUDIO_LIMITS = Limits(max_bytes=4_000_000_000, seconds=3_600)


class Fetcher:
    """Safe to share between threads. Raises `FetchFailed` for what may pass, `BadInput` for what is refused."""

    def __init__(self, allowed_private_hosts: Iterable[str] = (), proxy: str | None = None) -> None:
        """Each allowed host is `name` or `name:port`. `proxy` is the address of an HTTP proxy."""
        self._proxy, self._place_of = proxy_at(proxy) if proxy else None, cache(place_of)
        self._allowed = {host.strip().lower() for host in allowed_private_hosts}
        self._lock = threading.Lock()
        self._slots: dict[Origin, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(REQUESTS_PER_HOST))
        self._connections: dict[tuple[int, bool, bool], Connections] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for connections in list(self._connections.values()):
            connections.pool.close()

    def get(
        self, url: str, access: Access, validators: Validators = _UNCONDITIONAL, limits: Limits = DOCUMENT_LIMITS
    ) -> Fetched:
        with self._open(url, access, validators.as_of(datetime.now(UTC)), limits) as (fetched, chunks):
            return replace(fetched, body=b"".join(chunks))

    def download(
        self,
        url: str,
        access: Access,
        path: Path,
        limits: Limits = AUDIO_LIMITS,
        on_bytes: Callable[[int], object] = lambda count: None,
    ) -> Fetched:
        """Streams to `path`, which appears only once it is whole. `on_bytes` may raise, to stop the download."""
        partial = path.with_name(f"{path.name}.part")
        try:
            with self._open(url, access, _UNCONDITIONAL, limits) as (fetched, chunks), partial.open("wb") as file:
                if fetched.content_type == "text/html":
                    raise FetchFailed("the link leads to a web page instead of a recording")
                for chunk in chunks:
                    on_bytes(file.write(chunk))
            move(partial, path)
        finally:
            partial.unlink(missing_ok=True)
        return fetched

    @contextmanager
    def _open(
        self, address: str, access: Access, validators: Validators, limits: Limits
    ) -> Iterator[tuple[Fetched, Iterable[bytes]]]:
        url, moved_to, all_permanent = parse_url(address), None, True
        seconds_left = limits.seconds
        for _ in range(MAX_REDIRECTS + 1):
            with self._slot(url):
                began = time.monotonic()  # Waiting for a turn at the host is not the host's slowness.
                with self._request(url, access, validators, began + seconds_left) as response:
                    headers = httpx.Headers(response.headers, encoding="latin-1")
                    if response.status not in _REDIRECTS or "location" not in headers:
                        fetched = _describe(url, moved_to, response.status, headers, validators)
                        body = limited_body(response.iter_stream(), headers, limits.max_bytes)
                        yield fetched, response.iter_stream() if fetched.unchanged else body
                        return
            seconds_left -= time.monotonic() - began
            url = _redirected(url, headers["location"])
            if all_permanent := all_permanent and response.status in _PERMANENT_REDIRECTS:
                moved_to = str(url)
        raise BadInput(f"it redirects more than {MAX_REDIRECTS} times")

    def _slot(self, url: httpx.URL) -> threading.Semaphore:
        with self._lock:
            return self._slots[origin_of(url)]

    @contextmanager
    def _request(
        self, url: httpx.URL, access: Access, validators: Validators, deadline: float
    ) -> Iterator[httpcore.Response]:
        host = url.netloc.decode()
        connections = self._connections_for(url, access)
        connections.deadline = deadline
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        try:
            with connections.pool.stream("GET", target, headers=_headers(url, access, validators)) as response:
                yield response
        except httpcore.TimeoutException:
            raise FetchFailed(f"{host} took too long to answer{self._advice(connections)}") from None
        except httpcore.ConnectError as error:
            if error.args and isinstance(cause := error.args[0], ssl.SSLCertVerificationError):
                raise FetchFailed(f"the certificate of {host} cannot be trusted: {cause.verify_message}") from None
            raise FetchFailed(f"could not connect to {host}: {error}{self._advice(connections)}") from None
        except httpcore.ProxyError as error:
            raise FetchFailed(f"the proxy would not connect to {host}: {error}") from None
        except (httpcore.NetworkError, httpcore.ProtocolError):  # Their messages can quote the URL.
            raise FetchFailed(f"the answer from {host} broke off or was not HTTP") from None

    def _connections_for(self, url: httpx.URL, access: Access) -> Connections:
        """Trusted connections are kept apart, so that a stranger's link can never reuse one."""
        names = {url.host, url.netloc.decode(), "{}:{}".format(*origin_of(url))}
        public_only = not access.trusts(url) and self._allowed.isdisjoint(names)
        proxy = self._proxy
        if proxy:
            place = self._place_of(*origin_of(url))
            if public_only and place != "outside":
                raise not_public(*origin_of(url))
            # The proxy itself is the owner's choice, wherever it is. It could not reach our own network for us.
            proxy, public_only = None if place == "here" else proxy, False
        key = (threading.get_ident(), public_only, proxy is None)
        with self._lock:
            if key not in self._connections:
                self._connections[key] = Connections(public_only=public_only, proxy=proxy)
            return self._connections[key]

    def _advice(self, connections: Connections) -> str:
        if self._proxy:
            return " (through CASTSEARCH_PROXY)" if connections.proxy else ""
        is_expected = os.environ.get("https_proxy") or os.environ.get("HTTPS_PROXY")
        return "; if it needs a proxy, set CASTSEARCH_PROXY" if is_expected else ""


def _headers(url: httpx.URL, access: Access, validators: Validators) -> list[tuple[bytes, bytes]]:
    headers = {
        "Host": url.netloc.decode(),
        "User-Agent": USER_AGENT,
        "Accept": "*/*",
        "Accept-Encoding": "gzip",
        "Authorization": access.authorization(url),
        "If-None-Match": validators.etag,
        "If-Modified-Since": validators.last_modified,
    }
    return [(name.encode(), value.encode("latin-1")) for name, value in headers.items() if value]


def _describe(url: httpx.URL, moved_to: str | None, status: int, headers: httpx.Headers, sent: Validators) -> Fetched:
    unchanged = status == httpx.codes.NOT_MODIFIED and sent != _UNCONDITIONAL
    if status not in (httpx.codes.OK, httpx.codes.NON_AUTHORITATIVE_INFORMATION) and not unchanged:
        raise failure(url.netloc.decode(), status, headers)
    received = Validators(headers.get("etag"), headers.get("last-modified"))
    charset = _CHARSET.search(headers.get("content-type", ""))
    return Fetched(
        url=str(url.copy_with(userinfo=b"", fragment=None)),
        moved_to=moved_to,
        unchanged=unchanged,
        content_type=headers.get("content-type", "").partition(";")[0].strip().lower(),
        validators=sent if unchanged else received.as_of(http_date(headers.get("date", "")) or datetime.now(UTC)),
        charset=charset[1] if charset else None,
    )


def _redirected(url: httpx.URL, location: str) -> httpx.URL:
    try:
        return parse_url(str(url.join(quote(location, safe=string.punctuation, encoding="latin-1"))))
    except (httpx.InvalidURL, ValueError):
        raise BadInput("it redirects to an address that is not a valid URL") from None
