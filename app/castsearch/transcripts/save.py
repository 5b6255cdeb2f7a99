"""Store an episode's transcript as segments, whichever source it came from."""

import hashlib
from collections.abc import Sequence
from typing import Any, Literal

import orjson

from castsearch.identity.fingerprints import Fingerprint, of_words
from castsearch.identity.screen import keep
from castsearch.store import episodes, segments
from castsearch.store.database import Connection
from castsearch.store.tables import now
from castsearch.text.words import count_words
from castsearch.transcripts.corrections import with_corrections
from castsearch.transcripts.respellings import apply_respellings
from castsearch.transcripts.speakers import apply_speaker_edits
from castsearch_ingest.segments import Segment

PASSAGE_WORDS = 60
_COPIED = ("text", "speaker", "start", "end", "time_map", "continues", "margin")

Origin = Literal["publisher", "file", "speech"]


def store_transcript(
    connection: Connection,
    episode_id: int,
    parts: Sequence[Segment],
    origin: Origin,
    words: Fingerprint | None = None,
    *,
    in_place: bool = False,
) -> bool:
    """Store a transcript with the owner's edits applied again, and say whether anything changed.

    `words` is its fingerprint, if that is at hand. With `in_place` it is the stored segments with other words, and
    has the owner's corrections already. The transaction must end with `Screen.check`.
    """
    episode = episodes.get(connection, episode_id)
    if episode is None or episode.removed:
        return False
    digest = _digest(parts)
    if digest == episode.transcript_digest:
        episodes.update(connection, episode_id, transcript_origin=origin)
        return False
    keep(connection, episode_id, "words", words or of_words(part.text for part in parts), is_new=True)
    parts = with_corrections(connection, episode, parts, only_lapsed=in_place)
    lengths = [count_words(part.text) for part in parts]
    segments.replace(connection, episode_id, _rows(parts, lengths), in_place=in_place)
    apply_speaker_edits(connection, episode, new_text=not in_place)
    episodes.update(
        connection,
        episode_id,
        transcript_origin=origin,
        transcript_digest=digest,
        transcript_added=episode.transcript_added or now(),
        revision=episode.revision + 1,
        segment_count=len(parts),
        word_count=sum(lengths),
        duration=max((part.end or 0 for part in parts), default=0) or episode.duration,
    )
    apply_respellings(connection, episode_id)
    return True


def pool_into_passages(lengths: Sequence[int]) -> list[int]:
    """Number each segment's passage. Turns in conversation are too short to have a subject, so neighbours pool."""
    numbers, passage, pooled, left = [], 0, 0, sum(lengths)
    for length in lengths:
        if pooled >= PASSAGE_WORDS and left >= PASSAGE_WORDS / 2:
            passage, pooled = passage + 1, 0
        numbers.append(passage)
        pooled, left = pooled + length, left - length
    return numbers


def _rows(parts: Sequence[Segment], lengths: Sequence[int]) -> list[dict[str, Any]]:
    rows, word_offset = [], 0
    for part, length, passage in zip(parts, lengths, pool_into_passages(lengths), strict=True):
        rows.append({name: getattr(part, name) for name in _COPIED} | {"passage": passage, "word_offset": word_offset})
        word_offset += length
    return rows


def _digest(parts: Sequence[Segment]) -> str:
    digest = hashlib.sha256(orjson.dumps([(part.start, part.end, part.continues) for part in parts]))
    digest.update("\0".join(f"{part.speaker}\0{part.text}" for part in parts).encode(errors="replace"))
    digest.update(b"".join(part.time_map for part in parts))
    return digest.hexdigest()
