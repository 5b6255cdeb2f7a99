"""Send each alert one message with its new mentions. It runs last, when the ads of new episodes are known."""

import time
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from castsearch.jobs import retry
from castsearch.stages.alerts.delivery import name_of, send_mentions
from castsearch.stages.alerts.news import watch_arrivals
from castsearch.stages.base import Run, Stage
from castsearch.store import alerts, problems
from castsearch.store.alerts import StoredAlert
from castsearch.store.database import Connection
from castsearch.store.tables import now
from castsearch_ingest.errors import CastsearchError

if TYPE_CHECKING:
    from castsearch.index.snapshot import Snapshot


def send_alerts(run: Run, deadline: float) -> bool:
    """Say whether the deadline left an alert unserved."""

    @cache
    def snapshot(private: bool) -> "Snapshot":
        from castsearch.index.cache import update_indexes
        from castsearch.stages.alerts.finding import snapshot_of_words

        current = update_indexes(run.archive, run.progress)
        return snapshot_of_words(current[-1 if private else 0], run.archive.settings.base_path)

    with run.archive.database.read() as connection:
        saved, failed = alerts.every(connection), problems.of_stage(connection, alerts.STAGE)
    for alert in saved:
        with run.archive.database.write() as connection:
            watch_arrivals(connection, alert.id)
    for alert in saved:
        problem = failed.get(str(alert.id))
        if retry.ALERTS.is_due(problem) and not (problem and problem.updated >= run.started):
            if time.monotonic() >= deadline:
                return True
            _serve(run, alert, snapshot)
    return False


def _serve(run: Run, alert: StoredAlert, snapshot: Callable[[bool], "Snapshot"]) -> None:
    """Mentions count as told only once the message has gone, so a failure loses none."""
    from castsearch.stages.alerts.finding import new_mentions

    database, subject = run.archive.database, str(alert.id)
    with database.read() as connection:
        watches = alerts.unsearched(connection, alert)
    try:
        hits, searched = new_mentions(snapshot(alert.private), alert, watches) if watches else ([], {})
        if hits:
            send_mentions(run.archive.settings, alert, hits)
    except CastsearchError as error:
        name = f"The alert for “{name_of(alert)}”"
        run.report.failures.append(f"{name}: {error}")
        with database.write() as connection:
            if alerts.get(connection, alert.id):
                retry.ALERTS.record(connection, alerts.STAGE, error, name, subject=subject)
        return
    with database.write() as connection:
        alerts.save_watches(connection, searched)
        alerts.update(connection, alert.id, last_told=now() if hits else alert.last_told)
        problems.clear(connection, alerts.STAGE, subject)


def _pending(connection: Connection, _settings: object) -> set[int]:
    return {each for alert in alerts.every(connection) for each in alerts.unsearched(connection, alert)}


STAGE = Stage(alerts.STAGE, "Alerts", 90, _pending, send_alerts, alerts.forget)
