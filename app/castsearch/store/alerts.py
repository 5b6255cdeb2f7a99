"""Saved searches, and the new episodes that each one watches. An alert's address is a secret."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, NamedTuple

import sqlalchemy as sa

from castsearch.store import episodes, listings, problems, shows
from castsearch.store.derived import ads
from castsearch.store.records import Id, SmallInt, column, read_all, read_first, table_of

STAGE = "alerts"


@dataclass(frozen=True, slots=True)
class StoredAlert:
    id: Id
    query: str
    shows: list[str]  # As a search's filters name them.
    speakers: list[str]
    private: bool  # It also tells of private episodes.
    address: str = field(repr=False)  # For Apprise.
    service: str  # What the owner is shown of the address.
    origin: str  # What its links start with, unless the settings name a public address.
    created: datetime
    last_told: datetime | None
    last_episode_id: int  # Up to here, episodes have been sorted into news and back catalogue.


@dataclass(frozen=True, slots=True)
class Watch:
    alert_id: Annotated[int, column(references="alerts.id", primary_key=True)]
    episode_id: Annotated[int, column(references="episodes.id", primary_key=True, index=True)]
    revision: SmallInt  # Of the text that was last searched; 0 if none was.
    told: list[int]  # The word offsets of the segments that the owner has been told of.


class Arrival(NamedTuple):
    id: int
    show_id: int
    published: datetime | None
    segment_count: int


table = table_of("alerts", StoredAlert, sqlite_autoincrement=True)
watches = table_of("alert_watches", Watch)

_episode, _watch = episodes.table.c, watches.c


def create(connection: sa.Connection, **fields: Any) -> int:
    return connection.execute(table.insert().returning(table.c.id), fields).scalar_one()


def get(connection: sa.Connection, alert_id: int) -> StoredAlert | None:
    return read_first(StoredAlert, connection.execute(table.select().where(table.c.id == alert_id)))


def every(connection: sa.Connection) -> list[StoredAlert]:
    return read_all(StoredAlert, connection.execute(table.select().order_by(table.c.id)))


def update(connection: sa.Connection, alert_id: int, **fields: Any) -> None:
    connection.execute(table.update().where(table.c.id == alert_id).values(fields))


def delete(connection: sa.Connection, alert_id: int) -> None:
    connection.execute(watches.delete().where(_watch.alert_id == alert_id))
    connection.execute(table.delete().where(table.c.id == alert_id))
    problems.clear(connection, STAGE, str(alert_id))


def arrivals(connection: sa.Connection, after_id: int) -> list[Arrival]:
    """List the episodes that came after one, with or without text, in order."""
    chosen = sa.select(*_episode[Arrival._fields]).where(_episode.id > after_id, ~_episode.removed)
    return read_all(Arrival, connection.execute(chosen.order_by(_episode.id)))


def latest_dates(connection: sa.Connection, up_to_id: int) -> dict[int, datetime]:
    """Return the date of each show's newest episode, among those that came up to one."""
    chosen = sa.select(_episode.show_id, sa.func.max(_episode.published)).group_by(_episode.show_id)
    return {row[0]: row[1] for row in connection.execute(chosen.where(_episode.id <= up_to_id)) if row[1]}


def watch(connection: sa.Connection, alert_id: int, episode_ids: Iterable[int]) -> None:
    if rows := [{"alert_id": alert_id, "episode_id": each, "revision": 0, "told": []} for each in episode_ids]:
        connection.execute(watches.insert(), rows)


def unsearched(connection: sa.Connection, alert: StoredAlert) -> dict[int, Watch]:
    """Return the watches whose episode has new text, by episode and with its revision. Its ads must be known."""
    chosen = sa.select(*_watch["alert_id", "episode_id", "told"], _episode.revision)
    chosen = chosen.select_from(watches.join(episodes.table).join(shows.table)).where(
        _watch.alert_id == alert.id,
        _watch.revision != _episode.revision,
        listings.visible(alert.private),
        _episode.segment_count > 0,
        ~listings.lacks_row(ads.table),
    )
    return {each.episode_id: each for each in read_all(Watch, connection.execute(chosen))}


def save_watches(connection: sa.Connection, searched: Mapping[int, Watch]) -> None:
    for episode_id, each in searched.items():
        own = (_watch.alert_id == each.alert_id, _watch.episode_id == episode_id)
        connection.execute(watches.update().where(*own).values(revision=each.revision, told=each.told))


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(watches.delete().where(_watch.episode_id == episode_id))
