"""Log lines on stderr, with no secret in them."""

import logging
import re
import sys
import time
from urllib.parse import unquote

from castsearch.settings import Settings

_URL = re.compile(r"\b[a-z][a-z0-9+]{1,20}://[^\s'\"<>]+")
_PASSWORD = re.compile(r"://[^:/]*:(.+)@|password=([^&]+)")
_SHORTEST_HIDDEN = 6  # Anything shorter would blot out parts of ordinary words.


class _Discreet(logging.Formatter):
    """Our own messages hold no secrets, but a library's message or traceback may quote an address or a setting."""

    converter = staticmethod(time.gmtime)

    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s[%(process)d]: %(message)s", "%Y-%m-%dT%H:%M:%SZ")
        self._secrets = [secret for secret in secrets if len(secret) >= _SHORTEST_HIDDEN]

    def format(self, record: logging.LogRecord) -> str:
        from castsearch_ingest.feeds.secrets import redact

        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "…")
        return _URL.sub(lambda found: redact(found[0]), text)


class _Stderr(logging.Handler):
    """Looks up sys.stderr for each line, as Python's own last resort does."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            print(self.format(record), file=sys.stderr, flush=True)
        except Exception:
            self.handleError(record)


_handler = _Stderr()


def start_logging(settings: Settings) -> None:
    """Libraries are heard only from warnings up: below that, HTTP clients log whole addresses."""
    addresses = (settings.given_database_url, settings.proxy)
    passwords = [found[1] or found[2] for address in addresses if (found := _PASSWORD.search(address or ""))]
    _handler.setFormatter(_Discreet([settings.token or "", *passwords, *map(unquote, passwords)]))
    logging.getLogger().addHandler(_handler)
    logging.getLogger("castsearch").setLevel(settings.log_level)
