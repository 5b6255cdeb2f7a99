"""The sound of an episode, and clips of it, as one audience may hear them."""

from pathlib import Path

from castsearch.archive import Archive
from castsearch.identity.digests import was_replaced
from castsearch.stages.audio import recording_path
from castsearch.store import listings
from castsearch.store.listings import ListedEpisode, existing_episode
from castsearch_ingest.errors import BadInput, NotFound

LONGEST_CLIP_MS = 10 * 60_000


def episode_audio(archive: Archive, episode_id: int, owner: bool) -> Path | str:
    """Return a file of ours, or else the publisher's address."""
    episode = _episode(archive, episode_id, owner)
    if path := _file(archive, episode):
        return path
    if episode.audio_url and not episode.audio_is_secret:
        return episode.audio_url
    raise NotFound(f"No audio of episode {episode_id} is stored here.")


def episode_clip(archive: Archive, episode_id: int, start: int, end: int, owner: bool) -> bytes:
    from castsearch_ingest.speech.copies import cut_clip

    path = _file(archive, _episode(archive, episode_id, owner))
    if path is None:
        raise NotFound(f"No audio of episode {episode_id} is stored here, so no clip can be cut.")
    if not 0 < end - start <= LONGEST_CLIP_MS:
        raise BadInput(f"A clip must end after it starts, and last at most {LONGEST_CLIP_MS // 1000} seconds.")
    return cut_clip(path, start, end)


def segment_clip(archive: Archive, segment_id: int, owner: bool) -> bytes:
    with archive.database.read() as connection:
        segment = listings.segments_in_context(connection, [segment_id], owner).get(segment_id)
    if segment is None:
        raise NotFound(f"There is no segment {segment_id}.")
    if segment.start is None or segment.end is None or segment.end + segment.margin <= segment.start:
        raise NotFound(f"Segment {segment_id} has no times, so no clip can be cut.")
    start = max(segment.start - segment.margin, 0)
    end = min(segment.end + segment.margin, start + LONGEST_CLIP_MS)
    return episode_clip(archive, segment.episode_id, start, end, owner)


def _episode(archive: Archive, episode_id: int, owner: bool) -> ListedEpisode:
    with archive.database.read() as connection:
        return existing_episode(connection, episode_id, owner)


def _file(archive: Archive, episode: ListedEpisode) -> Path | None:
    """The owner's own file stands in until sync has made the copy."""
    copy = recording_path(archive.settings, episode.id)
    if episode.has_recording and copy.is_file():
        return copy
    if not (episode.audio_path and Path(episode.audio_path).is_file()):
        return None
    with archive.database.connect() as connection:
        return None if was_replaced(connection, episode.id, episode.audio_path) else Path(episode.audio_path)
