"""Telling the URLs that let their holder in from those that anyone may see."""

import re
from contextlib import suppress
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlsplit, urlunsplit

_SECRET_NAME = re.compile(
    r"token|secret|passw|signature|credential|session|jwt|hmac|auth(?!or$)|api_?key|access|licen[cs]e"
    r"|(?:^|[-_.])(?:key|sig|pass|pw|pwd|code|hash|policy|tok|tk|uid|user|username|email|member|subscriber|hdnts)(?:$|[-_.])"
)
_SECRET_FOLDERS = {"private", "token", "tokens", "secret", "key", "auth", "subscriber", "subscribers"}
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_RUN = re.compile(r"[A-Za-z0-9]+")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_HOST = re.compile(r"\w+://(?:[^/?#]*@)?((?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::\d+)?)(?:[/?#]|\Z)")
_SHORTEST_TOKEN = 12
# Hosts whose public feeds are named by long ids.
_PUBLIC_FEEDS = re.compile(
    r"(?:www\.)?omnycontent\.com/d/playlist/|(?:feeds|rss)\.acast\.com/|feeds\.redcircle\.com/|feeds\.simplecast\.com/"
    r"|(?:www\.)?ivoox\.com/|feed\.ausha\.co/|feeds\.audiomeans\.fr/feed/|radiofrance-podcast\.net/|podcasts\.files\.bbci\.co\.uk/"
)
# A playlist's feed is not among these, since the id of an unlisted one is all that guards it.
_YOUTUBE_CHANNEL = re.compile(r"https?://(?:www\.)?youtube\.com/feeds/videos\.xml\?(?:channel_id|user)=[\w-]+")


def looks_like_token(text: str) -> bool:
    """Whether some of it was made by a random number generator: it falls into short pieces, where names have words."""
    return bool(_UUID.search(text)) or any(map(_is_random, _RUN.findall(text))) or _is_base64(text)


def _is_random(run: str) -> bool:
    if len(run) < _SHORTEST_TOKEN:
        return False
    is_hex = re.fullmatch("[0-9a-fA-F]{16,}", run) is not None
    is_riddled_with_digits = len(run) >= 16 and len(re.findall("[0-9]+", run)) >= 3
    is_unpronounceable = len(run) >= 20 and len(re.findall("[aeiouyAEIOUY]", run)) < len(run) / 4
    return is_hex or is_riddled_with_digits or is_unpronounceable or _has_short_pieces(run)


def _is_base64(text: str) -> bool:
    """Its alphabet has - and _, which cut it into runs too short to judge alone."""
    letters = re.sub("[-_]", "", _without_extension(text))
    capitals_inside_words = len(re.findall("[a-z0-9][A-Z]", text))
    return len(letters) >= 14 and capitals_inside_words >= 2 and _has_short_pieces(letters)


def _has_short_pieces(run: str) -> bool:
    return len(run) <= 3 * len(_PIECE.findall(run))


def is_secret_parameter(name: str) -> bool:
    return bool(_SECRET_NAME.search(re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def feed_secrets(url: str) -> set[str]:
    """The parts of a feed's URL that are, or look like, credentials. When in doubt a part counts."""
    parts = urlsplit(url)
    secrets = declared_secrets(url)
    if not _PUBLIC_FEEDS.match(f"{parts.hostname}{parts.path}") and not _YOUTUBE_CHANNEL.fullmatch(url):
        segments = [unquote(segment) for segment in parts.path.split("/")]
        values = [value or name for name, value in parse_qsl(parts.query, keep_blank_values=True)]
        secrets |= {_without_extension(piece) for piece in segments + values if looks_like_token(piece)}
    return secrets


def declared_secrets(url: str) -> set[str]:
    """What the URL itself declares to be a credential."""
    if _YOUTUBE_CHANNEL.fullmatch(url):
        return set()
    parts = urlsplit(url)
    found = {unquote(parts.password or parts.username or "")}
    found |= {value for name, value in parse_qsl(parts.query) if is_secret_parameter(name)}
    folders = pairwise(unquote(parts.path).split("/"))
    found |= {_without_extension(inner) for outer, inner in folders if outer.lower() in _SECRET_FOLDERS}
    return found - {""}


def _without_extension(segment: str) -> str:
    return re.sub(r"\.[A-Za-z0-9]{2,4}$", "", segment)


def host_of(url: str) -> str:
    """For messages and logs, from any text at all."""
    found = _HOST.match(url)
    return found[1] if found else "The address"


def redact(url: str) -> str:
    """Enough of a URL to tell which one it is, for messages and logs. If it may hold a secret, only its host."""
    with suppress(ValueError):
        # A password with a slash in it ends the host early, and leaves its @ in the path.
        if _HOST.match(url) and not re.search("[^/]@", url) and not feed_secrets(url):
            parts = urlsplit(url)
            return urlunsplit(parts._replace(query="…" if parts.query else "", fragment=""))
    return f"{host_of(url)}/…" if _HOST.match(url) else host_of(url)
