"""Where a moment is read, and where it is heard."""

from castsearch.search.answer import Hit
from castsearch.store.listings import ListedEpisode, SegmentInContext
from castsearch.store.segments import StoredSegment
from castsearch.text.words import count_words
from castsearch_ingest.time_map import time_at


def moment_url(base_url: str, episode_id: int, milliseconds: int | None, word_offset: int) -> str:
    """Link to a time, or in an untimed transcript to a word, so that the link outlives re-segmentation."""
    place = f"w={word_offset}" if milliseconds is None else f"t={milliseconds / 1000:.3f}".rstrip("0").rstrip(".")
    return f"{base_url}/episodes/{episode_id}?{place}#moment"


def url_before_alignment(base_url: str, hit: Hit, segment: StoredSegment) -> str:
    """Return the link that a hit had by its transcript's own times, or by its words if there were none."""
    text, source = segment.text, segment.source_time_map
    if source is None or hit.match_time is None:
        return hit.url
    places = (*(start for start, _ in hit.highlights), *range(len(text)))
    offset = next((at for at in places if time_at(text, segment.time_map, at) == round(1000 * hit.match_time)), 0)
    word_offset = segment.word_offset + count_words(text[:offset])
    return moment_url(base_url, segment.episode_id, time_at(text, source, offset), word_offset)


def audio_url(base_url: str, episode_id: int, episode: ListedEpisode | SegmentInContext) -> str | None:
    """Link to the recording: our own copy first, which is sure to fit our times, and never a secret address."""
    if episode.has_recording or episode.audio_path:
        return f"{base_url}/api/v1/episodes/{episode_id}/audio"
    return None if episode.audio_is_secret else episode.audio_url


def video_time_map(segment: StoredSegment, episode: ListedEpisode | SegmentInContext) -> bytes:
    """Return the times that fit an episode's video. It lacks the ads that a host put in our download."""
    return (episode.audio_path is None and segment.source_time_map) or segment.time_map


def clip_url(base_url: str, segment: SegmentInContext) -> str | None:
    can_cut = segment.start is not None and (segment.has_recording or segment.audio_path)
    return f"{base_url}/api/v1/segments/{segment.id}/audio" if can_cut else None
