"""Counts of the episodes that still wait for something."""

import sqlalchemy as sa

from castsearch.store import episodes, listings, problems, shows
from castsearch.store.derived import vectors


def without_text(connection: sa.Connection) -> list[sa.Row]:
    """(show id, title, state, episodes), for episodes that cannot be searched."""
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
    return list(connection.execute(counted.order_by(states.c.title, states.c.state)))


def count_unembedded(connection: sa.Connection, model: str) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(vectors.lacking(model).subquery())).scalar_one()
