"""Give a stored transcript other times. Its ids, words and revision stay, so nothing is indexed or embedded again."""

from collections.abc import Sequence
from dataclasses import replace

from castsearch.store import archive, segments
from castsearch.store.database import Connection
from castsearch.store.derived import chapters
from castsearch.store.listings import existing_episode
from castsearch.store.segments import StoredSegment
from castsearch.transcripts.ads import time_again
from castsearch.transcripts.chapters import EpisodeOutline
from castsearch_ingest.time_map import Times


def source_times(segment: StoredSegment) -> Times:
    """Return the times that a segment came with."""
    if segment.source_time_map is None:
        return Times(segment.time_map, segment.margin)
    return Times(segment.source_time_map, segment.source_margin or 0)


def retime(connection: Connection, parts: Sequence[StoredSegment], times: Sequence[Times]) -> bool:
    """Store new times for all of an episode's segments, and say whether any differ. Ads and chapters follow."""
    changes = [
        (part.id, new, None if new == source_times(part) else source_times(part))
        for part, new in zip(parts, times, strict=True)
        if new != (part.time_map, part.margin)
    ]
    if not changes:
        return False
    episode = existing_episode(connection, parts[0].episode_id)
    before = EpisodeOutline(connection, episode) if chapters.edited(connection, episode.id) else None
    segments.set_times(connection, changes)
    archive.next_change(connection)
    if any(new.time_map != part.time_map for part, new in zip(parts, times, strict=True)):
        time_again(connection, episode.id)
        if before and (text := EpisodeOutline(connection, episode).text):
            # The owner's chapter falls back on its time when its first words are corrected.
            moved = [
                replace(each.stored, start=text.time(each.place)) if each.place and each.stored.opening else each.stored
                for each in before.chapters
            ]
            chapters.set_edited(connection, episode.id, moved)
    return True
