"""Where and how long a speaker speaks, and whom a show's feed names."""

from collections.abc import Collection

import sqlalchemy as sa

from castsearch.store import episodes, listings, segments, shows

_episode, _segment = episodes.table.c, segments.table.c


def speaking_times(connection: sa.Connection, episode_ids: Collection[int], names: Collection[str]) -> dict[int, int]:
    """Return the milliseconds that these names speak in each of the episodes that has times."""
    theirs = (
        _segment.episode_id.in_(listings.many(episode_ids)),
        _segment.speaker.in_(names),
        _segment.start.is_not(None),
    )
    chosen = sa.select(_segment.episode_id, sa.func.sum(_segment.end - _segment.start)).where(*theirs)
    return {episode_id: int(time) for episode_id, time in connection.execute(chosen.group_by(_segment.episode_id))}


def episode_titles(connection: sa.Connection, episode_ids: Collection[int], owner: bool) -> dict[int, str]:
    chosen = sa.select(_episode.id, _episode.title).select_from(episodes.table.join(shows.table))
    chosen = chosen.where(_episode.id.in_(listings.many(episode_ids)), listings.visible(owner))
    return {row.id: row.title for row in connection.execute(chosen)}


def people_of_show(connection: sa.Connection, show_id: int, owner: bool) -> dict[int, dict[str, str | None]]:
    """Return, for each episode whose feed names any, its people with their roles."""
    chosen = sa.select(_episode.id, _episode.people).select_from(episodes.table.join(shows.table))
    chosen = chosen.where(_episode.show_id == show_id, _episode.people.is_not(None), listings.visible(owner))
    return {row.id: {each["name"]: each.get("role") for each in row.people} for row in connection.execute(chosen)}
