"""Links as feeds and people write them."""

import re
from urllib.parse import unquote, urljoin, urlsplit

from castsearch_ingest.http.limits import MAX_URL_LENGTH

_APP_SCHEME = re.compile(r"\A(?:feed|itpc|pcast|podcast):(?://)?(?P<inner>https?://)?", re.IGNORECASE)
_WEB_URL = re.compile(r"https?://[^/?#\s]", re.IGNORECASE)


def is_feed_address(text: str) -> bool:
    """Whether something typed is an address, as against a path."""
    return bool(_WEB_URL.match(typed_address(text)))


def typed_address(text: str) -> str:
    """Subscribe buttons use schemes such as `feed://` and `itpc://`, which stand for http."""
    return _APP_SCHEME.sub(lambda found: found["inner"] or "http://", text.strip()).partition("#")[0]


def join_link(link: str, base: str) -> str | None:
    try:
        urlsplit(link)  # With no base, joining would not check it.
        return urljoin(base, link)
    except ValueError:
        return None


def web_link(link: str, base: str) -> str | None:
    """The absolute URL, or None for anything but http and https: `javascript:` must never reach a page."""
    url = join_link(link.strip(), base) if link.strip() else None
    if url is None or len(url) > MAX_URL_LENGTH or not _WEB_URL.match(url):
        return None
    return url.replace(" ", "%20")


def file_name(url: str) -> str:
    return unquote(urlsplit(url).path).rpartition("/")[2]


def extension(url: str) -> str:
    stem, _, suffix = file_name(url).rpartition(".")
    return suffix.lower() if stem else ""
