"""Segments: the speaker documents that search returns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store import archive, corrections, dismissals, episodes
from castsearch.store.records import SmallInt, column, insert_plain, read_all, table_of
from castsearch.store.tables import Text
from castsearch_ingest.time_map import Times, unpack


@dataclass(frozen=True, slots=True)
class StoredSegment:
    id: Annotated[int, column(primary_key=True, autoincrement=False)]
    episode_id: Annotated[int, column(references="episodes.id")]
    position: SmallInt
    passage: SmallInt  # Counts from 0 in each episode.
    word_offset: SmallInt  # Anchors links where there are no times.
    speaker: str | None
    start: int | None
    end: int | None
    continues: bool
    text: str
    time_map: bytes
    margin: Annotated[int, column(type_=sa.Integer, server_default="0")]  # How far its anchors may be off.
    source_time_map: bytes | None  # What it came with, once those two have been fitted to our copy of the audio.
    source_margin: Annotated[int | None, column(type_=sa.Integer)]


table = table_of(
    "segments",
    StoredSegment,
    sa.Column("source_speaker", Text),  # Set once the owner edits the speaker. Empty if the source named none.
    sa.UniqueConstraint("episode_id", "position"),
)

STORED = sa.select(*table.c[StoredSegment.__match_args__])
_DELETE = table.delete().where(table.c.episode_id == sa.bindparam("episode"))


def replace(
    connection: sa.Connection, episode_id: int, rows: Sequence[dict[str, Any]], *, in_place: bool = False
) -> None:
    """Give an episode new segments, whose ids are consecutive and never used again.

    With `in_place` they are the old ones with other words, and keep their ids if they are as many.
    """
    old_ids = [each.id for each in of_episode(connection, episode_id)] if in_place else []
    connection.execute(_DELETE, {"episode": episode_id})
    if rows:
        ids = old_ids if len(old_ids) == len(rows) else archive.reserve_segment_ids(connection, len(rows))
        places = {"id": ids, "episode_id": [episode_id] * len(rows), "position": range(len(rows))}
        insert_plain(connection, table, {**{name: [row[name] for row in rows] for name in rows[0]}, **places})


def of_episode(
    connection: sa.Connection, episode_id: int, first: int = 0, limit: int | None = None
) -> list[StoredSegment]:
    chosen = STORED.where(table.c.episode_id == episode_id, table.c.position >= first)
    return read_all(StoredSegment, connection.execute(chosen.order_by(table.c.position).limit(limit)))


def of_episodes(connection: sa.Connection, episode_ids: Collection[int]) -> dict[int, list[StoredSegment]]:
    """Each episode's segments in order."""
    chosen = STORED.where(table.c.episode_id.in_(episode_ids))
    found: dict[int, list[StoredSegment]] = {episode_id: [] for episode_id in episode_ids}
    for segment in read_all(StoredSegment, connection.execute(chosen.order_by(table.c.episode_id, table.c.position))):
        found[segment.episode_id].append(segment)
    return found


def rewrite(connection: sa.Connection, segment_id: int, text: str, time_map: bytes, source: bytes | None) -> None:
    values = {"text": text, "time_map": time_map, "source_time_map": source}
    connection.execute(table.update().where(table.c.id == segment_id).values(values))


def set_times(connection: sa.Connection, changes: Sequence[tuple[int, Times, Times | None]]) -> None:
    """Store (segment id, times, the source's times if they are others) for each."""
    rows = []
    for segment_id, times, source in changes:
        anchors, (source_time_map, source_margin) = unpack(times.time_map), source or (None, None)
        start, end = (anchors[0][1], anchors[-1][1]) if anchors else (None, None)
        kept = {"source_time_map": source_time_map, "source_margin": source_margin}
        rows.append({"segment": segment_id, "start": start, "end": end, **times._asdict(), **kept})
    connection.execute(table.update().where(table.c.id == sa.bindparam("segment")), rows)


def rename_speaker(connection: sa.Connection, episode_id: int, old: str, new: str) -> int:
    theirs = table.update().where(table.c.episode_id == episode_id, table.c.speaker == old)
    source = sa.func.coalesce(table.c.source_speaker, table.c.speaker)
    return connection.execute(theirs.values(speaker=new, source_speaker=source)).rowcount


def source_speakers(connection: sa.Connection, episode_id: int) -> dict[int, str]:
    """Return the source's speaker of each segment whose speaker the owner has edited."""
    edited = (table.c.episode_id == episode_id, table.c.source_speaker.is_not(None))
    return {row[0]: row[1] for row in connection.execute(sa.select(table.c.id, table.c.source_speaker).where(*edited))}


def set_speakers(connection: sa.Connection, speakers: Sequence[Sequence[Any]]) -> None:
    """Store (segment id, speaker, source's speaker) for each."""
    if rows := [{"segment": each, "speaker": name, "source_speaker": source} for each, name, source in speakers]:
        connection.execute(table.update().where(table.c.id == sa.bindparam("segment")), rows)


def forget(connection: sa.Connection, episode_id: int) -> None:
    """Delete an episode's text, and the owner's edits to it."""
    replace(connection, episode_id, [])
    corrections.forget(connection, episode_id)
    dismissals.forget(connection, episode_id)
    emptied: dict[str, Any] = {
        "segment_count": 0,
        "word_count": 0,
        "transcript_digest": None,
        "transcript_origin": None,
    }
    episodes.update(connection, episode_id, **emptied)
