"""Cues as they come, made regular: tidy, never empty, and either all timed or all untimed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from castsearch_ingest.cues import Cue
from castsearch_ingest.spacing import count_words, tidy
from castsearch_ingest.time_map import gap_margin

_USUAL_WORD_MS = 400
_LONGEST_WORD_MS = 1000  # Any more time before the next word begins is a pause.


def regular_cues(cues: Sequence[Cue]) -> list[Cue]:
    """A cue with word times becomes one cue for each word."""
    pieces: list[Cue] = []
    for cue in cues:
        if cue.word_starts:
            pieces += _words(cue, cue.word_starts)
        elif text := tidy(cue.text):
            pieces.append(cue if text == cue.text else Cue(text, cue.start, cue.end, cue.speaker))
    if all(cue.start is None for cue in pieces):
        return pieces
    if all(cue.start is not None and cue.end is not None and cue.start <= cue.end for cue in pieces):
        return pieces
    return list(_with_times_filled(pieces))


def _words(cue: Cue, starts: Sequence[int]) -> Iterator[Cue]:
    ends = [min(after, start + _LONGEST_WORD_MS) for start, after in pairwise(starts)]
    for word, start, end in zip(cue.text.split(), starts, [*ends, cue.end], strict=True):
        if text := tidy(word):
            yield Cue(text, start, end, cue.speaker)


def _with_times_filled(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Cues with no times of their own share, by their length, the time between the known ones."""
    waiting: list[Cue] = []
    since = 0
    for cue in cues:
        if cue.start is not None:
            yield from _spread(waiting, min(since, cue.start), cue.start)
            waiting, since = [], cue.start
        if cue.start is not None and cue.end is not None and cue.start <= cue.end:
            since = cue.end
            yield cue
        else:
            waiting.append(cue)
    yield from _spread(waiting, since, None)


def _spread(cues: Sequence[Cue], start: int, end: int | None) -> Iterator[Cue]:
    is_given = len(cues) == 1 and cues[0].start is not None and end is not None
    if cues and cues[0].start is not None:
        start = cues[0].start
    if end is None or end < start:
        end = start + _USUAL_WORD_MS * sum(count_words(cue.text) for cue in cues)
    total, done = sum(len(cue.text) for cue in cues), 0
    margin = 0 if is_given else gap_margin((0, start), (total, end))
    for cue in cues:
        begins = start + (end - start) * done // total
        done += len(cue.text)
        yield Cue(cue.text, begins, start + (end - start) * done // total, cue.speaker, margin=margin)
