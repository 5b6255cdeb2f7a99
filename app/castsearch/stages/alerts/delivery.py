"""Write an alert's message and send it through Apprise. No error and no log line repeats the address."""

import logging
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from castsearch.search.answer import Hit
from castsearch.settings import Settings
from castsearch.store.alerts import StoredAlert
from castsearch.text.clock import clock
from castsearch.text.numbers import counted
from castsearch_ingest.errors import BadInput, Unavailable

if TYPE_CHECKING:
    from apprise import Apprise

_MOST_QUOTED = 50
_SECONDS_TO_SEND = 60
_STATUS = re.compile(r"error=([1-5]\d\d)\b")  # As Apprise logs a refusal.
_PING = re.compile(r"(?<!\w)@")  # In a chat, a transcript's "@everyone" would call everyone.


def name_of(alert: StoredAlert) -> str:
    return " ".join(" ".join([alert.query, *alert.speakers]).split()) or "anything new"


def service_of(address: str) -> str:
    """Check an address, and name the service that it leads to. Even its host may be a secret."""
    return str(_sender(address)[0].service_name)


def send_mentions(settings: Settings, alert: StoredAlert, hits: Sequence[Hit]) -> None:
    """Send one message, which quotes as many of the hits as the service has room for and links to the rest."""
    sender = _sender(alert.address)
    origin = settings.public_origin or alert.origin
    title = f"{settings.site_name}: {counted(len(hits), 'new mention')} of “{name_of(alert)[:80]}”"
    asked = urlencode({"q": alert.query, "show": alert.shows, "speaker": alert.speakers, "sort": "added"}, doseq=True)
    quoted = [_quotation(hit, origin) for hit in hits[:_MOST_QUOTED]]
    while True:
        left = len(hits) - len(quoted)
        rest = [f"{f'And {left:,} more: ' if quoted else ''}{origin}{settings.base_path}/search?{asked}"] * bool(left)
        body = "\n\n".join(quoted + rest)
        if not quoted or len(title) + len(body) < sender[0].body_maxlen:
            return _send(sender, title, body)
        quoted.pop()


def send_trial(settings: Settings, alert: StoredAlert) -> None:
    body = f"New mentions of “{name_of(alert)}” will arrive here, after each sync."
    _send(_sender(alert.address), f"{settings.site_name}: a test", body)


def _quotation(hit: Hit, origin: str) -> str:
    at = None if hit.match_time is None else f"at {clock(hit.match_time, hit.time_is_estimate)}"
    source = ", ".join(filter(None, (hit.speaker, hit.episode.title, hit.episode.show.title, at)))
    return _PING.sub("@\u2060", f"“{hit.snippet.text}”\n— {source}") + f"\n{origin}{hit.url}"


def _sender(address: str) -> "Apprise":
    from apprise import Apprise, AppriseAsset

    logging.getLogger("apprise").propagate = False  # Its lines quote addresses.
    sender = Apprise(asset=AppriseAsset(app_id="Castsearch", app_desc="Castsearch", allow_path=[]))
    # With several, one failure would have the others told twice.
    if not sender.add(address) or len(sender) != 1:
        raise BadInput(
            "address: give one that Apprise knows, such as mailtos://user:password@example.org, "
            "a Slack or Discord webhook, or jsons://example.org/hook"
        )
    return sender


def _send(sender: "Apprise", title: str, body: str) -> None:
    statuses: list[str] = []
    if not sender.notify(
        body,
        title,
        body_format="text",
        timeout=_SECONDS_TO_SEND,
        log_callback=lambda entry, _: statuses.extend(_STATUS.findall(entry.message)),
    ):
        cause = f"it answered with error {statuses[-1]}" if statuses else "it was out of reach, or refused it"
        raise Unavailable(f"The message to {sender[0].service_name} was not delivered: {cause}")
