"""An outgoing proxy, and what can still be checked of an address when the proxy makes the connection."""

import re
from typing import Literal

import httpcore
import httpx

from castsearch_ingest.http.addresses import is_public
from castsearch_ingest.http.connections import resolve, tls_context

# A name with no dot, an ending that is kept for private use, or a number in a form that only some resolvers read.
_INTERNAL = re.compile(
    r"[^.]*|.*\.(localhost|localdomain|local|internal|intranet|private|lan|home|corp|arpa|\d+|0x[0-9a-f]*)"
)


def proxy_at(address: str) -> httpcore.Proxy:
    url = httpx.URL(address)
    return httpcore.Proxy(
        httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=b"/"),
        auth=(url.username.encode(), url.password.encode()) if url.userinfo else None,
        ssl_context=tls_context() if url.scheme == "https" else None,
    )


def place_of(host: str, port: int) -> Literal["outside", "here", "behind the proxy"]:
    """Say where a host is: on the internet, on this machine's private network, or seemingly on the proxy's.

    Where only the proxy can look up outside names, the name itself is all that there is to judge.
    """
    try:
        return "outside" if all(map(is_public, resolve(host, port))) else "here"
    except httpcore.ConnectError:
        return "behind the proxy" if _INTERNAL.fullmatch(host.rstrip(".")) else "outside"
