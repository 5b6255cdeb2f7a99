"""Where a moment is read, and where it is heard."""

from castsearch.store.listings import ListedEpisode, SegmentInContext


def moment_url(base_url: str, episode_id: int, milliseconds: int | None, word_offset: int) -> str:
    """Link to a time, or in an untimed transcript to a word, so that the link outlives re-segmentation."""
    place = f"w={word_offset}" if milliseconds is None else f"t={milliseconds / 1000:.3f}".rstrip("0").rstrip(".")
    return f"{base_url}/episodes/{episode_id}?{place}#moment"


def audio_url(base_url: str, episode_id: int, episode: ListedEpisode | SegmentInContext) -> str | None:
    """Link to the recording: our own copy first, which is sure to fit our times, and never a secret address."""
    if episode.has_recording or episode.audio_path:
        return f"{base_url}/api/v1/episodes/{episode_id}/audio"
    return None if episode.audio_is_secret else episode.audio_url


def clip_url(base_url: str, segment: SegmentInContext) -> str | None:
    can_cut = segment.start is not None and (segment.has_recording or segment.audio_path)
    return f"{base_url}/api/v1/segments/{segment.id}/audio" if can_cut else None
