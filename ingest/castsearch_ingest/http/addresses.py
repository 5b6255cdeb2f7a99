"""Which URLs and addresses may be fetched, and with which credentials."""

import ipaddress
from base64 import b64encode
from dataclasses import dataclass, field

import httpx

from castsearch_ingest.errors import BadInput
from castsearch_ingest.http.limits import MAX_URL_LENGTH

_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")

Origin = tuple[str, int]


def parse_url(url: str) -> httpx.URL:
    """An http or https URL. The message of a refusal never repeats it, since it may hold a secret."""
    if len(url) > MAX_URL_LENGTH:
        raise BadInput(f"the address is longer than {MAX_URL_LENGTH:,} characters")
    try:
        parsed = httpx.URL(url)
        is_complete = parsed.host and 0 < (parsed.port or 1) < 65_536
    except (httpx.InvalidURL, ValueError):
        raise BadInput("the address is not a valid URL") from None
    if parsed.scheme not in _DEFAULT_PORTS:
        raise BadInput("only http and https addresses are fetched")
    if not is_complete:
        raise BadInput("the address is not a valid URL")
    return parsed


def origin_of(url: httpx.URL) -> Origin:
    return url.raw_host.decode(), url.port or _DEFAULT_PORTS[url.scheme]


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet. An IPv6 address that wraps an IPv4 one is judged by that."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        wrapped = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(wrapped)) if wrapped else ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast


@dataclass(frozen=True, slots=True)
class Access:
    """What the owner vouched for by typing a URL: its host and port, and any `user:password@` in it."""

    typed_url: str | None = field(default=None, repr=False)

    def trusts(self, url: httpx.URL) -> bool:
        return self.typed_url is not None and origin_of(parse_url(self.typed_url)) == origin_of(url)

    def authorization(self, url: httpx.URL) -> str | None:
        url = self.with_credentials(url)
        return f"Basic {b64encode(f'{url.username}:{url.password}'.encode()).decode()}" if url.userinfo else None

    def with_credentials(self, url: httpx.URL) -> httpx.URL:
        """Typed credentials go to their own origin, or its https twin, and nowhere else."""
        if url.userinfo or self.typed_url is None:
            return url
        typed = parse_url(self.typed_url)
        is_upgrade = url.scheme == "https" and (url.host, url.port) == (typed.host, typed.port)
        is_same = url.scheme == typed.scheme and self.trusts(url)
        return url.copy_with(userinfo=typed.userinfo) if is_same or is_upgrade else url
