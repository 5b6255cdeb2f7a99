"""Finds the sponsor reads, intros and outros in some episodes of one show."""

from collections.abc import Iterator, Sequence

import numpy as np

from castsearch.ads.evidence import Evidence, excerpts
from castsearch.ads.frames import find_frames
from castsearch.ads.repetition import Repetition
from castsearch.ads.sentences import Said, Sentence, Span, runs
from castsearch.ads.sponsors import fitted_weights, in_reads


def find_ads(episodes: Sequence[Sequence[Said]], weights: np.ndarray | None = None) -> list[list[Span]]:
    """Return each episode's spans, in order and apart. The episodes bear on each other, so give only one audience's."""
    weights = fitted_weights() if weights is None else weights
    reads = [
        [
            Span("sponsor", excerpt[first].start, excerpt[beyond - 1].end)
            for excerpt, evidence in episode
            for first, beyond in runs(in_reads(evidence.anchors(), len(excerpt), weights))
        ]
        for episode in gather_evidence(episodes)
    ]
    frames = find_frames(episodes, reads)
    return [sorted(own + more, key=lambda span: span.start) for own, more in zip(reads, frames, strict=True)]


def gather_evidence(episodes: Sequence[Sequence[Said]]) -> Iterator[list[tuple[list[Sentence], Evidence]]]:
    """Yield, for each episode, the excerpts that may hold a read, with what they show."""
    parts = [excerpts(segments) for segments in episodes]
    repetition = Repetition(parts, least=2)
    for segments, own in zip(episodes, parts, strict=True):
        yield [(excerpt, Evidence(segments, excerpt, repetition.shares(excerpt))) for excerpt in own]
