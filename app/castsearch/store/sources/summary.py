"""Count what is known about some episodes, for the summary that ends an `add`."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from castsearch.store import episodes, listings, segments, shows

_IDS_A_QUERY = 10_000


@dataclass(frozen=True)
class Summary:
    shows: tuple[str, ...] = ()  # Their titles, the one with the most of these episodes first.
    episodes: int = 0
    with_text: int = 0
    with_date: int = 0
    with_times: int = 0
    with_speakers: int = 0
    playable: int = 0  # With a recording, or a link to audio or video.


def summarise(connection: sa.Connection, episode_ids: Collection[int]) -> Summary:
    episode, segment, ids = episodes.table.c, segments.table.c, list(episode_ids)
    sources = (episode.audio_path, episode.audio_url, episode.video_url)
    facts = sa.select(
        *shows.table.c["id", "title"],
        episode.segment_count > 0,
        episode.published.is_not(None),
        *(
            sa.exists().where(segment.episode_id == episode.id, each.is_not(None))
            for each in segment["start", "speaker"]
        ),
        sa.or_(episode.has_recording, *(each.is_not(None) for each in sources)),
    ).select_from(episodes.table.join(shows.table))
    chosen = (episode.id.in_(ids[first : first + _IDS_A_QUERY]) for first in range(0, len(ids), _IDS_A_QUERY))
    rows = [row for some in chosen for row in connection.execute(facts.where(some, listings.visible(owner=True)))]
    titles = tuple(title for (_, title), _ in Counter(row[:2] for row in rows).most_common())
    return Summary(titles, len(rows), *map(sum, zip(*(row[2:] for row in rows), strict=True)))
