"""Brief episodes with known chapters, made from long ones, since the sets hold hardly any."""

import random
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from benchmarks.chapters.measures import Known
from castsearch.chapters.boundaries import SHORT_EPISODE, SHORTEST_CHAPTER
from castsearch.chapters.evidence import possible_starts
from castsearch.chapters.talk import TalkReader
from castsearch_ingest.cues import Cue
from castsearch_ingest.segments import cut_into_segments

WORDS_A_SECOND = 2.5
EXCERPTS_A_BULLETIN = 3


def brief_episodes(sources: Sequence[Known], count: int) -> list[Known]:
    """Most are excerpts, with what starts they hold. The rest are bulletins, spliced from several episodes."""
    rng, reader, made = random.Random(0), TalkReader("en"), []
    for number in range(count):
        length, stories = SHORT_EPISODE * 6 ** rng.random(), rng.randint(3, 9)
        if number % (EXCERPTS_A_BULLETIN + 1):
            cues, starts = _excerpt(rng.choice(sources), length, rng)
        else:
            readers = rng.choice([[None], ["A", "B", "C"]])
            lengths = [max(SHORTEST_CHAPTER, length / stories * rng.uniform(0.6, 1.4)) for _ in range(stories)]
            parts = [_excerpt(rng.choice(sources), each, rng)[0] for each in lengths]
            cues = [Cue(" ".join(cue.text for cue in part), speaker=rng.choice(readers)) for part in parts]
            starts = np.cumsum([len(reader.read(cut_into_segments([cue]))) for cue in cues])[:-1]
        talk = reader.read(cut_into_segments(cues))
        seconds = np.arange(len(talk)) / WORDS_A_SECOND
        made.append(Known(talk, seconds, seconds[-1], starts / WORDS_A_SECOND))
    return made


def _excerpt(source: Known, length: float, rng: random.Random) -> tuple[list[Cue], np.ndarray]:
    """Whole sentences from anywhere in an episode, and the words among them that start a chapter."""
    places = possible_starts(source.talk)
    first = rng.choice(places[places < places[-1] - length].tolist())
    beyond = places[np.searchsorted(places, first + length)]
    starts = np.searchsorted(source.seconds, source.starts - 0.01)
    inside = (starts >= first + SHORTEST_CHAPTER) & (starts <= beyond - SHORTEST_CHAPTER)
    turns = groupby(range(first, beyond), source.talk.speakers.__getitem__)
    cues = [Cue(" ".join(source.talk.written[at] for at in turn), speaker=str(speaker)) for speaker, turn in turns]
    return cues, starts[inside] - first
