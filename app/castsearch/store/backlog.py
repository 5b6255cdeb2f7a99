"""Counts of the episodes that still wait for something."""

from typing import NamedTuple

import sqlalchemy as sa

from castsearch.store import episodes, listings, problems, shows
from castsearch.store.records import read_all


class WithoutText(NamedTuple):
    id: int  # Of the show.
    title: str
    state: str
    episodes: int


def without_text(connection: sa.Connection) -> list[WithoutText]:
    """Count the episodes that cannot be searched, by show and cause."""
    episode, show, problem = episodes.table.c, shows.table.c, problems.table.c
    failed = sa.exists().where(problem.episode_id == episode.id, problem.state == "failed", problem.stage != "chapters")
    state = sa.case(
        (failed, "failed"),
        (episode.transcript_origin == "speech", "silent"),
        (episode.audio_url.is_(None) & episode.audio_path.is_(None), "empty"),
        (episode.wants_transcription, "queued"),
        else_="left_out",
    )
    each = sa.select(show.id, show.title, state.label("state")).select_from(episodes.table.join(shows.table))
    states = each.where(listings.visible(owner=True), episode.segment_count == 0).subquery()
    counted = sa.select(states, sa.func.count().label("episodes")).group_by(*states.c)
    return read_all(WithoutText, connection.execute(counted.order_by(states.c.title, states.c.state)))
