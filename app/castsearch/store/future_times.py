"""Repair the times that were stored while the clock ran ahead, since work would otherwise wait for them."""

from datetime import timedelta

import sqlalchemy as sa

from castsearch.store import problems
from castsearch.store.derived import models
from castsearch.store.sources import feed_files, feeds
from castsearch.store.tables import now

_SKEW = timedelta(minutes=10)  # Between machines that share a database.
_LONG_AGO = timedelta(days=1)  # Enough for a feed's validators to be distrusted.


def repair(connection: sa.Connection) -> None:
    """Treat what seems to have happened in the future as past, and what it scheduled as due."""
    present = now()
    problem, feed, file = problems.table.c, feeds.table.c, feed_files.table.c
    repairs: list[tuple[sa.Column, dict[str, object]]] = [
        (problem.updated, {"updated": present, "retry_at": None}),
        (feed.checked, {"checked": present}),
        (feed.fetched, {"fetched": present - _LONG_AGO}),
        (file.checked, {"checked": present, "recheck_at": present}),
        (file.first_seen, {"first_seen": present}),
        (models.table.c.trained, {"trained": present}),
    ]
    for column, values in repairs:
        connection.execute(column.table.update().where(column > present + _SKEW).values(values))
