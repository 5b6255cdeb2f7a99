"""The steps of an episode's alignment, each of which stores its state together with the times that go with it.

A transcript is *to check* if its times are fine enough to keep, and else *to align*. The check ends in *fits* or
*to align*, and aligning in *aligned*, *fits* or *mismatch*. While times are in doubt they carry a margin.
"""

from collections.abc import Sequence
from dataclasses import replace

from castsearch.store import episodes, problems, segments
from castsearch.store.database import Connection
from castsearch.store.derived import alignments, spans
from castsearch.store.derived.alignments import STAGE, Alignment
from castsearch.store.derived.recordings import Recording
from castsearch.store.segments import StoredSegment
from castsearch.transcripts.times import retime, source_times
from castsearch_ingest.alignment.check import Verdict, agree, length_margin, needs_word_times
from castsearch_ingest.time_map import LONGEST_MARGIN_MS, Times, margin_over

MISMATCH = (
    "the transcript is not what its audio says, so its times were left as they are; "
    "check the file and the episode's language"
)


def begin(connection: Connection, episode: Recording) -> None:
    """Judge a new transcript, or one with new audio, by what needs no recogniser."""
    parts, earlier = segments.of_episode(connection, episode.id), alignments.get(connection, episode.id)
    if not parts or (earlier and earlier.state != "stale"):
        return
    problems.clear(connection, STAGE, str(episode.id))
    episodes.update(connection, episode.id, duration=episode.duration)
    if earlier and earlier.duration == episode.duration and _is_aligned(parts):  # The file may only have been touched.
        _save(connection, episode, parts, "to check")
    else:
        state = "to align" if needs_word_times(_as_given(parts)) else "to check"
        _save(connection, episode, parts, state, _in_doubt(episode, parts))


def after_check(connection: Connection, episode: Recording, parts: Sequence[StoredSegment], verdict: Verdict) -> None:
    if not verdict.fits:
        _save(connection, episode, parts, "to align", _in_doubt(episode, parts, max(verdict.error, margin_over(0))))
    elif _is_aligned(parts):
        _settle(connection, episode, parts, "aligned", None)
    else:
        _settle(connection, episode, parts, "fits", list(map(source_times, parts)))


def after_aligning(
    connection: Connection, episode: Recording, parts: Sequence[StoredSegment], times: Sequence[Times] | None
) -> bool:
    """Store the outcome, and say whether the episode has new times. A mismatch keeps its spans for another try."""
    given = _as_given(parts)
    if times is None:
        _save(connection, episode, parts, "mismatch", _in_doubt(episode, parts))
        problems.record(connection, STAGE, str(episode.id), episode.name, MISMATCH, None, episode.show_id, episode.id)
        return False
    if not needs_word_times(given) and agree(given, _with_times(parts, times)):
        _settle(connection, episode, parts, "fits", list(map(source_times, parts)))
        return False
    _settle(connection, episode, parts, "aligned", times)
    return True


def undo(connection: Connection, episode_id: int) -> None:
    """Go back to the source's times. Ours fit only the download that they were aligned to."""
    parts = segments.of_episode(connection, episode_id)
    retime(connection, parts, list(map(source_times, parts)))
    alignments.forget(connection, episode_id)
    problems.clear(connection, STAGE, str(episode_id))


def _settle(
    connection: Connection,
    episode: Recording,
    parts: Sequence[StoredSegment],
    state: str,
    times: Sequence[Times] | None,
) -> None:
    _save(connection, episode, parts, state, times)
    spans.forget(connection, episode.id)
    problems.clear(connection, STAGE, str(episode.id))


def _save(
    connection: Connection,
    episode: Recording,
    parts: Sequence[StoredSegment],
    state: str,
    times: Sequence[Times] | None = None,
) -> None:
    if times is not None:
        retime(connection, parts, times)
    alignments.save(connection, Alignment(episode.id, parts[0].id, episode.duration or 0, state))


def _in_doubt(episode: Recording, parts: Sequence[StoredSegment], least: int = 0) -> list[Times]:
    """Return the source's times, with the margin that the recording's length calls for."""
    given = _as_given(parts)
    if not given[0].time_map:
        return list(map(source_times, parts))
    by_length = length_margin(given, episode.duration or 0, may_have_ads=episode.audio_path is None)
    margin = min(max(by_length, least), LONGEST_MARGIN_MS)
    return [Times(each.time_map, max(each.margin, margin)) for each in given]


def _is_aligned(parts: Sequence[StoredSegment]) -> bool:
    return any(part.time_map != source_times(part).time_map for part in parts)


def _as_given(parts: Sequence[StoredSegment]) -> list[StoredSegment]:
    return _with_times(parts, list(map(source_times, parts)))


def _with_times(parts: Sequence[StoredSegment], times: Sequence[Times]) -> list[StoredSegment]:
    return [replace(part, time_map=own.time_map, margin=own.margin) for part, own in zip(parts, times, strict=True)]
