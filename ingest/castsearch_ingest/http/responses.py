"""Reading a server's answer: its status, and a body that stays within a size."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

import httpx

from castsearch_ingest.errors import BadInput, Unavailable

LONGEST_RETRY_AFTER = timedelta(days=7)
_CHUNK_BYTES = 1 << 20
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_GZIP_MAGIC = b"\x1f\x8b"


class FetchFailed(Unavailable):
    """The server was out of reach, or answered with an error. The message names its host and no more of the URL."""

    def __init__(self, message: str, status: int | None = None, retry_at: datetime | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_at = retry_at  # When the server asked us to come back, if it did.


@dataclass(frozen=True, slots=True)
class Validators:
    """What a conditional request sends back (RFC 9110, 13.1)."""

    etag: str | None = None
    last_modified: str | None = None

    def as_of(self, now: datetime) -> "Validators":
        """Without a date in the future: a server would answer 304 to it, whatever had changed."""
        modified = http_date(self.last_modified or "")
        return Validators(self.etag) if modified and modified > now else self


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str = field(repr=False)  # After redirects, without credentials: the base for relative links.
    moved_to: str | None = field(repr=False)  # As far as the redirects were permanent.
    unchanged: bool
    content_type: str
    validators: Validators
    body: bytes = field(default=b"", repr=False)
    charset: str | None = None


def http_date(header: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return date.replace(tzinfo=date.tzinfo or UTC)


def failure(host: str, status: int, headers: httpx.Headers) -> FetchFailed:
    message = f"{host} answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    return FetchFailed(message, status, _retry_at(headers.get("retry-after", "")))


def _retry_at(header: str) -> datetime | None:
    """RFC 9110, 10.2.3: a number of seconds, or a date."""
    now = datetime.now(UTC)
    if header.isdecimal():
        return now + timedelta(seconds=min(float(header), LONGEST_RETRY_AFTER.total_seconds()))
    date = http_date(header)
    return date and min(date, now + LONGEST_RETRY_AFTER)


def limited_body(chunks: Iterable[bytes], headers: httpx.Headers, max_bytes: int) -> Iterator[bytes]:
    """The decompressed body, refused as soon as it is known to pass `max_bytes`."""
    too_large = BadInput(f"it is larger than the limit of {max_bytes / 1e6:,g} MB")
    if (length := headers.get("content-length", "")).isdigit() and int(length) > max_bytes:
        raise too_large
    is_compressed = headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    size = 0
    for chunk in _inflated(chunks) if is_compressed else chunks:
        if (size := size + len(chunk)) > max_bytes:
            raise too_large
        yield chunk


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A piece at a time: a kilobyte of gzip can hold a megabyte. Gzip may have several members (RFC 1952, 2.2)."""
    inflater = zlib.decompressobj(wbits=_GZIP_OR_ZLIB)
    try:
        for chunk in chunks:
            while chunk:
                if inflater.eof:
                    if not _GZIP_MAGIC.startswith(chunk[:2]):
                        return  # Padding, or a server's afterthought.
                    inflater = zlib.decompressobj(wbits=_GZIP_OR_ZLIB)
                yield inflater.decompress(chunk, _CHUNK_BYTES)
                chunk = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        yield inflater.flush()
    except zlib.error:
        raise FetchFailed("the compressed answer is damaged") from None
    if not inflater.eof:
        raise FetchFailed("the compressed answer is cut short")
