"""Finds a show's intro and outro: what several episodes say, word for word, as they open or close."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from castsearch.ads.repetition import Repetition
from castsearch.ads.sentences import Said, Sentence, Span, runs, sentences_of
from castsearch.store.derived.ads import Kind
from castsearch.text.fillers import SMALL_TALK

EDGE = 2_500  # Characters at each end of an episode that are looked at,
EDGE_SHARE = 0.25  # and their greatest share of it.
MIDDLE = 400
LEAST_EPISODES, LEAST_SHARE = 3, 1 / 6  # That must say it. A stock greeting recurs by chance.
LEAST_WORDS = 12

_KINDS: tuple[Kind, Kind] = ("intro", "outro")


def find_frames(episodes: Sequence[Sequence[Said]], reads: Sequence[Sequence[Span]]) -> Iterator[list[Span]]:
    """Yield each episode's intros and outros, which lie outside its sponsor reads."""
    samples = [_samples(segments) for segments in episodes]
    repetition = Repetition(samples, max(LEAST_EPISODES, round(LEAST_SHARE * len(episodes))))
    for (*edges, middle), taken in zip(samples, reads, strict=True):
        # A rerun, or another copy of a file, repeats its middle too.
        if 2 * np.sum(repetition.shares(middle)) > len(middle):
            yield []
        else:
            yield [
                span
                for kind, edge in zip(_KINDS, edges, strict=True)
                for span in _frames(kind, edge, repetition, taken)
            ]


def _samples(segments: Sequence[Said]) -> list[list[Sentence]]:
    """The sentences with which an episode opens, those with which it closes, and a few from its middle."""
    starts = [0, *accumulate(len(segment.text) for segment in segments)]
    total = starts[-1]
    edge, middle = min(EDGE, EDGE_SHARE * total), min(MIDDLE, EDGE_SHARE * total)

    def between(low: float, high: float) -> list[Sentence]:
        positions = range(bisect_right(starts, low) - 1, bisect_left(starts, high))
        return [
            each
            for each in sentences_of(segments, positions)
            if low <= starts[each.start.position] + (each.start.offset + each.end.offset) / 2 < high
        ]

    return [between(0, edge), between(total - edge, total), between(total / 2 - middle, total / 2 + middle)]


def _frames(kind: Kind, edge: Sequence[Sentence], repetition: Repetition, reads: Sequence[Span]) -> Iterator[Span]:
    """Repeated runs of sentences that greet, thank or speak of the show. A repeated news story does none of that.

    Every word must be repeated, so that a sentence which names this week's guest stays ordinary speech.
    """
    free = np.array([not any(read.start <= each.start < read.end for read in reads) for each in edge], bool)
    for first, beyond in runs((repetition.shares(edge) == 1) & free):
        words = [word for sentence in edge[first:beyond] for word in sentence.words]
        if len(words) >= LEAST_WORDS and not SMALL_TALK.isdisjoint(words):
            yield Span(kind, edge[first].start, edge[beyond - 1].end)
