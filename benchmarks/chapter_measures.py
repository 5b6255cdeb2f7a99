"""Episodes whose chapters are known, and how well found chapters agree with them.

A set is a folder with `episodes/` and `boundaries.json`, which lists by file name the seconds at which each
chapter after the first starts.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from castsearch.chapters.talk import Talk, TalkReader
from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.transcripts import read_transcript

NEAR_SECONDS = 30


@dataclass(frozen=True, eq=False)
class Known:
    talk: Talk
    seconds: np.ndarray  # When each word is said.
    duration: float
    starts: np.ndarray  # In seconds.


def load_set(folder: Path) -> list[Known]:
    starts, reader, episodes = json.loads((folder / "boundaries.json").read_bytes()), TalkReader("en"), []
    for path in sorted(path for path in (folder / "episodes").rglob("*.*") if path.stem in starts):
        segments = cut_into_segments(read_transcript(path.read_bytes(), path.name).cues)
        talk = reader.read(segments)
        seconds = np.interp(talk.offsets, *talk.anchors.T) / 1000
        episodes.append(Known(talk, seconds, segments[-1].end / 1000, np.array(starts[path.stem])))
    return episodes


def pk(episode: Known, found: np.ndarray) -> float:
    """Beeferman's Pk: how often two moments, half a mean chapter apart, are wrongly joined or wrongly parted."""
    apart = episode.duration / (len(episode.starts) + 1) / 2
    pairs = np.arange(episode.duration - apart)[:, None] + [0, apart]
    truly, supposedly = (
        np.ptp(np.digitize(pairs, starts, right=True), axis=1) > 0 for starts in (episode.starts, found)
    )
    return float((truly ^ supposedly).mean())


def matches(truth: np.ndarray, found: np.ndarray) -> int:
    """The most pairs of a true start and a found one that are near, with each used once."""
    count = at = 0
    for start in truth:
        at = max(at, int(np.searchsorted(found, start - NEAR_SECONDS)))
        if at < len(found) and found[at] <= start + NEAR_SECONDS:
            count, at = count + 1, at + 1
    return count


def agreement(episodes: Sequence[Known], first_words: Sequence[Sequence[int]]) -> tuple[float, float]:
    """Mean Pk, and F1 over all starts, given the word at which each episode's chapters start."""
    found = [np.sort(episode.seconds[list(words[1:])]) for episode, words in zip(episodes, first_words, strict=True)]
    matched = sum(matches(episode.starts, own) for episode, own in zip(episodes, found, strict=True))
    everything = sum(map(len, found)) + sum(len(episode.starts) for episode in episodes)
    return float(np.mean(list(map(pk, episodes, found)))), 2 * matched / everything


def cell(figures: tuple[float, float]) -> str:
    return "{:.3f} / {:.3f}".format(*figures)
