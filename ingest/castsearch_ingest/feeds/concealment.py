"""Taking a subscriber's secrets out of what is stored for display, since the owner may publish any show."""

import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

from castsearch_ingest.feeds.secrets import declared_secrets, feed_secrets
from castsearch_ingest.feeds.values import Feed

_URL = re.compile(r"\b[a-z]{3,10}://[^\s<>\"]+", re.IGNORECASE)
_SHORTEST_IN_A_LINK, _SHORTEST_IN_TEXT = 4, 8  # Anything shorter turns up by chance.


@dataclass(frozen=True, slots=True)
class Concealer:
    secrets: frozenset[str]  # Those in the feed's own URLs.
    closed: bool  # Open feeds name their files by hashes and UUIDs, so those count as tokens only in a closed one.

    def is_secret(self, url: str) -> bool:
        if (feed_secrets if self.closed else declared_secrets)(url):
            return True
        return any(secret in unquote(url) for secret in self.secrets if len(secret) >= _SHORTEST_IN_A_LINK)

    def audio_is_secret(self, url: str | None) -> bool:
        """Behind a secret feed, a link to audio may be personal in ways that we cannot see."""
        return url is not None and (bool(self.secrets) or self.is_secret(url))

    def clean(self, subject: Feed) -> Feed:
        return replace(
            subject,
            title=self.text(subject.title),
            description=self.text(subject.description),
            link=self.link(subject.link),
            artwork_url=self.link(subject.artwork_url),
        )

    def text(self, text: str) -> str:
        if "://" in text:
            text = _URL.sub(lambda url: self.link(url[0]) or "…", text)
        for secret in self.secrets:
            text = text.replace(secret, "…") if len(secret) >= _SHORTEST_IN_TEXT else text
        return text

    def link(self, url: str | None) -> str | None:
        try:
            return None if url is None or self.is_secret(url) else url
        except ValueError:  # Something in running text that only resembles a URL.
            return None
