"""Failed fetches, and how long each is left alone."""

from datetime import datetime, timedelta
from typing import Any

from castsearch.store import problems
from castsearch.store.database import Connection
from castsearch.store.tables import now
from castsearch_ingest.errors import CastsearchError
from castsearch_ingest.http.responses import FetchFailed

FIRST_WAIT = timedelta(minutes=10)
LONGEST_WAIT_FOR_A_FEED = timedelta(days=1)
LONGEST_WAIT = timedelta(days=30)

_GONE, _TOO_MANY_REQUESTS = 410, 429


def record_failure(
    connection: Connection,
    stage: str,
    error: CastsearchError,
    *,
    name: str,
    show_id: int,
    episode_id: int | None = None,
    longest_wait: timedelta = LONGEST_WAIT,
) -> None:
    """A first failure is usually a hiccup, and is tried at the next sync. After that the wait doubles each time."""
    subject = str(episode_id or show_id)
    earlier = problems.get(connection, stage, subject)
    failures = earlier.attempts if earlier else 0
    status, asked = (error.status, error.retry_at) if isinstance(error, FetchFailed) else (None, None)
    wait = min(FIRST_WAIT * 2 ** min(max(failures - 1, 0), 20), longest_wait)
    if status == _GONE:
        wait = LONGEST_WAIT
    elif not failures and (asked or status != _TOO_MANY_REQUESTS):
        wait = timedelta()
    retry_at = max(now() + wait, asked or now())
    about: dict[str, Any] = {"show_id": show_id, "episode_id": episode_id}
    problems.record(connection, stage, subject, name=name, reason=str(error), retry_at=retry_at, **about)


def is_waiting(retry_at: datetime | None) -> bool:
    return retry_at is not None and retry_at > now()


def asks_for_a_pause(error: CastsearchError) -> bool:
    return isinstance(error, FetchFailed) and (error.retry_at is not None or error.status == _TOO_MANY_REQUESTS)


def may_pass(error: CastsearchError) -> bool:
    """Whether the server is down or busy, as against lacking or refusing what was asked for."""
    return isinstance(error, FetchFailed) and (error.status is None or error.status >= 500 or asks_for_a_pause(error))
