"""Episodes whose chapters are known, and how well found chapters agree with them.

A set is a folder with `episodes/` and `boundaries.json`, which lists by file name the seconds at which each
chapter after the first starts. It may have `titles.json`, which lists each chapter's start and title, or
`queries.jsonl`, whose queries are then taken for titles.
"""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from castsearch.chapters.talk import Talk, TalkReader
from castsearch.encoders.embedding import Encoder, load_encoder
from castsearch.encoders.files import find_model
from castsearch.settings import read_settings
from castsearch.text.words import count_words
from castsearch.transcripts.save import pool_into_passages
from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.transcripts import read_transcript

NEAR_SECONDS = 30


@dataclass(frozen=True, eq=False)
class Known:
    talk: Talk
    seconds: np.ndarray  # When each word is said.
    duration: float
    starts: np.ndarray  # In seconds.
    headings: Sequence[tuple[float, str]] = ()  # The editor's titles, each with its start.

    def plain(self) -> "Known":
        """The episode as it is before it is embedded."""
        return replace(self, talk=replace(self.talk, meanings=None))


@cache
def encoder() -> Encoder:
    """The embedding model that the settings name."""
    return load_encoder(find_model(read_settings(os.environ).embedding_model, download=True))


@cache
def encode(phrase: str) -> np.ndarray:
    return encoder().encode_query(phrase)


def load_set(folder: Path) -> list[Known]:
    starts, headings = json.loads((folder / "boundaries.json").read_bytes()), _headings(folder)
    reader, episodes = TalkReader("en"), []
    for path in sorted(path for path in (folder / "episodes").rglob("*.*") if path.stem in starts):
        segments = cut_into_segments(read_transcript(path.read_bytes(), path.name).cues)
        talk = reader.read(segments, _meanings([segment.text for segment in segments]))
        seconds, own = np.interp(talk.offsets, *talk.anchors.T) / 1000, sorted(map(tuple, headings.get(path.stem, [])))
        episodes.append(Known(talk, seconds, segments[-1].end / 1000, np.array(starts[path.stem]), own))
    return episodes


def _meanings(texts: list[str]) -> np.ndarray:
    """Each segment's passage, embedded as a sync does it."""
    passages = pool_into_passages(list(map(count_words, texts)))
    pooled = [" ".join(text for text, _ in own) for _, own in groupby(zip(texts, passages, strict=True), itemgetter(1))]
    return np.array([encoder().encode_passage(text, "en") for text in pooled], np.float32)[passages]


def _headings(folder: Path) -> dict[str, list[tuple[float, str]]]:
    if (folder / "titles.json").exists():
        return json.loads((folder / "titles.json").read_bytes())
    found, queries = defaultdict(list), folder / "queries.jsonl"
    for query in map(json.loads, queries.read_text().splitlines() if queries.exists() else []):
        for item in query["relevant"]:
            found[item["episode"]] += [(start, query["text"]) for start, _ in item["spans"]]
    return found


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
