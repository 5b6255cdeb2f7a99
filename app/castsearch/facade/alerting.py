"""Save a search, and be told of its new mentions."""

from dataclasses import dataclass
from datetime import datetime

from castsearch.facade.base import Base
from castsearch.facade.searching import Names, as_names
from castsearch.stages.alerts import delivery
from castsearch.stages.alerts.news import watch_from_now
from castsearch.store import alerts, problems
from castsearch.store.database import Connection
from castsearch.store.tables import now
from castsearch_ingest.errors import BadInput, NotFound


@dataclass(frozen=True)
class Alert:
    """A saved search. Its address is never given back."""

    id: int
    query: str
    shows: list[str]  # Ids.
    speakers: list[str]
    private: bool  # It also tells of private episodes.
    service: str  # Such as E-Mail or Slack.
    created: datetime
    last_told: datetime | None
    problem: str | None  # Why its last message was not delivered.


class Alerting(Base):
    def add_alert(
        self,
        query: str,
        address: str,
        *,
        show: Names = (),
        speaker: Names = (),
        private: bool = False,
        origin: str = "http://127.0.0.1:8000",
    ) -> Alert:
        """Have each sync send the query's new mentions to an Apprise address. What is here already is not told.

        Private episodes are left out unless `private`. Links start with CASTSEARCH_PUBLIC_URL, or else with `origin`.
        """
        from castsearch.search.query import parse_query

        archive, parsed = self._require_owner(), parse_query(query := query.strip())
        shows, speakers = [str(self._show_id(each)) for each in as_names(show)], list(as_names(speaker))
        if not (parsed.groups or parsed.filters or shows or speakers):
            raise BadInput("An alert needs words, a show or a speaker to look for.")
        asked = {"query": query, "shows": shows, "speakers": speakers, "address": address.strip()}
        service = delivery.service_of(address.strip())
        with archive.database.write() as connection:
            for other in alerts.every(connection):
                if all(getattr(other, name) == value for name, value in asked.items()):
                    raise BadInput(f"Alert {other.id} already sends this search to that address.")
            alert_id = alerts.create(
                connection, **asked, private=private, service=service, origin=origin, created=now(), last_episode_id=0
            )
            watch_from_now(connection, alert_id)
            return _shown(connection, _existing(connection, alert_id))

    def alerts(self) -> list[Alert]:
        """List the saved searches, with the last failure of each."""
        with self._require_owner().database.read() as connection:
            return [_shown(connection, each) for each in alerts.every(connection)]

    def test_alert(self, alert_id: int) -> None:
        """Send a trial message to an alert's address, and raise Unavailable if it is not delivered."""
        with self._require_owner().database.read() as connection:
            alert = _existing(connection, alert_id)
        delivery.send_trial(self.settings, alert)

    def remove_alert(self, alert_id: int) -> None:
        """Delete an alert and its address."""
        with self._require_owner().database.write() as connection:
            alerts.delete(connection, _existing(connection, alert_id).id)
        self.runtime.archive.database.empty_log()


def _existing(connection: Connection, alert_id: int) -> alerts.StoredAlert:
    if (alert := alerts.get(connection, alert_id)) is None:
        raise NotFound(f"There is no alert {alert_id}")
    return alert


def _shown(connection: Connection, alert: alerts.StoredAlert) -> Alert:
    problem = problems.get(connection, alerts.STAGE, str(alert.id))
    asked = (alert.query, alert.shows, alert.speakers, alert.private)
    return Alert(alert.id, *asked, alert.service, alert.created, alert.last_told, problem.reason if problem else None)
