"""When failed work is tried again: one policy for feeds, linked files, audio, local files and alerts."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from castsearch.store import problems
from castsearch.store.database import Connection
from castsearch.store.problems import Problem
from castsearch.store.tables import now
from castsearch_ingest.errors import CastsearchError

FIRST_WAIT = timedelta(minutes=10)
LONGEST_WAIT = timedelta(days=30)

_GONE, _TOO_MANY_REQUESTS = 410, 429


@dataclass(frozen=True)
class RetryPolicy:
    """A first failure is retried at the next sync, and then the wait doubles.

    With `attempts`, a failure that is not transient does not wait, but is given up after that many.
    """

    attempts: int | None = None
    longest_wait: timedelta = LONGEST_WAIT

    def record(
        self,
        connection: Connection,
        stage: str,
        error: CastsearchError,
        name: str,
        show_id: int | None = None,
        episode_id: int | None = None,
        subject: str | None = None,
    ) -> None:
        """Record a failure of the subject, which by default is the episode or else the show."""
        subject, reason, retry_at = subject or str(episode_id or show_id), str(error), None
        earlier = problems.get(connection, stage, subject)
        failures = earlier.attempts if earlier else 0
        if self.attempts is None or is_transient(error):
            retry_at = self._next_try(error, failures)
        elif failures + 1 >= self.attempts > 1:
            reason += "; given up until `castsearch retry`"
        problems.record(connection, stage, subject, name, reason, retry_at, show_id, episode_id)

    def is_due(self, problem: Problem | None) -> bool:
        if problem is None or problem.retry_at:
            return problem is None or not is_waiting(problem.retry_at)
        return self.attempts is None or problem.attempts < self.attempts

    def _next_try(self, error: CastsearchError, failures: int) -> datetime:
        status, asked = _response(error) or (None, None)
        wait = min(FIRST_WAIT * 2 ** min(max(failures - 1, 0), 20), self.longest_wait)
        if status == _GONE:
            wait = LONGEST_WAIT
        elif not failures and (asked or status != _TOO_MANY_REQUESTS):
            wait = timedelta()
        return max(now() + wait, asked or now())


FEEDS = RetryPolicy(longest_wait=timedelta(days=1))
ALERTS = RetryPolicy(longest_wait=timedelta(days=1))
LINKS = RetryPolicy()
EPISODES = RetryPolicy(attempts=3)
FILES = RetryPolicy(attempts=1)  # A file is also read again whenever it changes.


def is_waiting(retry_at: datetime | None) -> bool:
    return retry_at is not None and retry_at > now()


def is_transient(error: CastsearchError) -> bool:
    """Say whether the server is down or busy, rather than lacking or refusing what was asked for."""
    response = _response(error)
    return response is not None and (response[0] is None or response[0] >= 500 or asks_for_a_pause(error))


def asks_for_a_pause(error: CastsearchError) -> bool:
    status, asked = _response(error) or (None, None)
    return asked is not None or status == _TOO_MANY_REQUESTS


def _response(error: CastsearchError) -> tuple[int | None, datetime | None] | None:
    """Return a failed fetch's status and Retry-After, or None for any other error."""
    from castsearch_ingest.http.responses import FetchFailed  # It loads the HTTP client.

    return (error.status, error.retry_at) if isinstance(error, FetchFailed) else None
