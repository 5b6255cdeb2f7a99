"""Judge a transcript's own times: by how close together they are, and by a few seconds of its recording."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from statistics import median
from typing import NamedTuple

from castsearch_ingest.alignment.matching import match
from castsearch_ingest.alignment.placing import in_runs
from castsearch_ingest.alignment.tokens import spoken_tokens, written_tokens
from castsearch_ingest.speech.words import Word
from castsearch_ingest.time_map import TimedText, gap_margin, interpolate, unpack

Probe = tuple[int, int]  # Its start and end in the recording, in ms.

PROBES_A_WINDOW, PROBE_MS = 6, 4000  # With the silence between them, they fill one of Whisper's windows.
_MS_A_WINDOW, _MOST_WINDOWS = 15 * 60_000, 8
_NEARBY_MS = 8000
_TOLERANCE_MS = 1200  # Good captions, and the times worked out between their edges, are off by less.
_SAME_LENGTH_MS, _SHORTEST_AD_MS = 3000, 10_000
_MOST_ESTIMATED = 0.2  # Of the text.
LEAST_WORDS, _LEAST_WORDS_ELSEWHERE = 3, 6  # For a probe to be understood, and to be found far from its time.
_WORDS_COMPARED = 15  # A shift must last this long to be more than the recogniser's own error.


class Verdict(NamedTuple):
    fits: bool
    error: int = 0  # The most that a probe was found to be off, in ms.


def needs_word_times(segments: Sequence[TimedText]) -> bool:
    """Say whether a transcript has no times, or times only its turns or long paragraphs."""
    maps = [unpack(segment.time_map) for segment in segments]
    if not all(maps):
        return True
    estimated = sum(
        right[0] - left[0]
        for segment, anchors in zip(segments, maps, strict=True)
        for left, right in pairwise(anchors)
        if segment.margin or gap_margin(left, right)
    )
    only_starts = len(maps) > 1 and all(len(own) == 2 and own[1][1] == after[0][1] for own, after in pairwise(maps))
    in_whole_seconds = all(anchors[0][1] % 1000 == 0 for anchors in maps)
    return (only_starts and in_whole_seconds) or estimated > _MOST_ESTIMATED * sum(len(each.text) for each in segments)


def choose_probes(segments: Sequence[TimedText], duration: int) -> list[Probe]:
    """Spread short stretches evenly over the words. The last has the last words, which every ad before them moves."""
    times = sorted(_word_times(segments))
    count = PROBES_A_WINDOW * min(max(ceil(duration / _MS_A_WINDOW), 1), _MOST_WINDOWS)
    last = next(time for time in times if time >= times[-1] - PROBE_MS * 3 // 4)
    starts = [last]
    for number in reversed(range(count - 1)):
        if (start := times[len(times) * number // (count - 1)]) + PROBE_MS <= starts[-1]:
            starts.append(start)
    return [(start, start + PROBE_MS) for start in reversed(starts)]


def judge(segments: Sequence[TimedText], probes: Sequence[Sequence[Word]], duration: int) -> Verdict:
    """Say whether the words heard in each probe are written at that time.

    A probe that is not understood is passed over, unless that leaves too few or the end of the text unchecked.
    """
    written, times = written_tokens(each.text for each in segments), _word_times(segments)
    errors: list[int | None] = []
    for words in probes:
        spoken = spoken_tokens(words)
        start, end = (spoken[0].start - _NEARBY_MS, spoken[-1].end + _NEARBY_MS) if spoken else (0, 0)
        nearby = [at for at, time in enumerate(times) if start <= time < end]
        pairs = [(nearby[at], other) for at, other in match([written[at] for at in nearby], spoken)]
        if in_runs(pairs) < max(LEAST_WORDS, len(spoken) / 3):
            pairs = match(written, spoken)
            pairs = pairs if in_runs(pairs) >= _LEAST_WORDS_ELSEWHERE else []
        errors.append(abs(round(median(spoken[other].start - times[at] for at, other in pairs))) if pairs else None)
    found = [error for error in errors if error is not None]
    ends_with_it = abs(duration - _end_of(segments)) <= _SAME_LENGTH_MS
    is_covered = 2 * len(found) >= len(errors) and (errors[-1] is not None or ends_with_it)
    return Verdict(is_covered and max(found) <= _TOLERANCE_MS, max(found, default=0))


def agree(segments: Sequence[TimedText], aligned: Sequence[TimedText]) -> bool:
    """Say whether two timings of one text differ nowhere by more than good captions do."""
    errors = [new - old for old, new in zip(_word_times(segments), _word_times(aligned), strict=True)]
    starts = range(max(len(errors) - _WORDS_COMPARED, 0) + 1)
    return all(abs(median(errors[at : at + _WORDS_COMPARED])) <= _TOLERANCE_MS for at in starts)


def length_margin(segments: Sequence[TimedText], duration: int, *, may_have_ads: bool) -> int:
    """Return how far times may be off because the recording ends before their text, or so late that it may hold ads."""
    surplus = duration - _end_of(segments)
    return abs(surplus) if surplus < -_SAME_LENGTH_MS or (may_have_ads and surplus >= _SHORTEST_AD_MS) else 0


def _end_of(segments: Sequence[TimedText]) -> int:
    return max(unpack(each.time_map)[-1][1] for each in segments)


def _word_times(segments: Sequence[TimedText]) -> list[int]:
    """When each of `written_tokens` begins."""
    maps = [unpack(each.time_map) for each in segments]
    return [interpolate(maps[token.segment], token.start) for token in written_tokens(each.text for each in segments)]
