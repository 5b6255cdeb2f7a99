"""The episodes that the owner removed one by one, and whether their source is still there."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from castsearch.store import episodes, shows
from castsearch.store.records import read_all, read_first
from castsearch.store.sources import feed_items, files, holds


@dataclass(frozen=True)
class RemovedEpisode:
    id: int
    title: str
    published: datetime | None
    show_id: int
    show: str
    restorable: bool  # It came from a feed, or its file was there at the last sync.


_episode, _show, _file, _hold = episodes.table.c, shows.table.c, files.table.c, holds.table.c
_HAS_SOURCE = sa.exists().where(feed_items.table.c.episode_id == _episode.id) | sa.exists().where(
    _file.episode_id == _episode.id, ~_file.gone
)
_REMOVED = (
    sa.select(
        *_episode["id", "title", "published", "show_id"], _show.title.label("show"), _HAS_SOURCE.label("restorable")
    )
    .select_from(episodes.table.join(shows.table))
    .where(_episode.removed, ~_show.removed)
    .where(~sa.exists().where(_hold.episode_id == _episode.id, _hold.state == holds.MERGED))
    .order_by(_episode.change.desc(), _episode.id.desc())
)


def listed(connection: sa.Connection) -> list[RemovedEpisode]:
    """The last to be removed comes first."""
    return read_all(RemovedEpisode, connection.execute(_REMOVED))


def get(connection: sa.Connection, episode_id: int) -> RemovedEpisode | None:
    return read_first(RemovedEpisode, connection.execute(_REMOVED.where(_episode.id == episode_id)))


def ids(connection: sa.Connection) -> list[int]:
    """Return every episode that is out, those of removed shows too."""
    chosen = sa.select(_episode.id).select_from(episodes.table.join(shows.table))
    return list(connection.scalars(chosen.where(_episode.removed | _show.removed)))
