"""Read what is written about episodes: their titles and notes."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from castsearch.store import episodes, shows
from castsearch.store.listings import visible
from castsearch.store.records import read_all

_episode = episodes.table.c
_RECOGNISED = _episode.transcript_origin.is_not_distinct_from("speech").label("recognised")
_TEXTS = sa.select(_episode.id, _episode.title, _episode.description.label("notes"), _RECOGNISED).join(shows.table)


class EpisodeText(NamedTuple):
    id: int
    title: str
    notes: str | None
    recognised: bool  # Our recogniser wrote its transcript.


def of_episodes(connection: sa.Connection, episode_ids: Collection[int], owner: bool) -> dict[int, EpisodeText]:
    """Return those of these episodes that the audience may see."""
    found = read_all(EpisodeText, connection.execute(_TEXTS.where(_episode.id.in_(episode_ids), visible(owner))))
    return {each.id: each for each in found}
