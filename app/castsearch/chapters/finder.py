"""From an episode's segments to its titled chapters."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from castsearch.chapters.boundaries import chapter_starts, fitted_weights
from castsearch.chapters.talk import Talk, TalkReader
from castsearch.chapters.titles import title_chapters
from castsearch.index.catalog import Catalog
from castsearch.store.derived.chapters import Item
from castsearch.store.segments import StoredSegment
from castsearch.text import languages
from castsearch.text.words import count_words, split_words
from castsearch_ingest.time_map import time_at

_PRIOR_WORDS = 5_000  # So that in a small archive no word seems very rare.


class ChapterFinder:
    """The catalog tells which words are too usual for a title. It must be the visitors', since they read titles."""

    def __init__(self, catalog: Catalog) -> None:
        self._term_ids = catalog.vocabulary.term_ids
        self._rates = (np.append(catalog.term_counts, 0) + 1) / (catalog.term_counts.sum() + _PRIOR_WORDS)
        self._reader = cache(TalkReader)

    def chapters(self, segments: Sequence[StoredSegment], language: str) -> list[Item]:
        if not segments:
            return []
        language = language or languages.DEFAULT_LANGUAGE
        talk = self._reader(language).read(segments)
        starts = chapter_starts(talk, fitted_weights())
        usual_rates = self._rates[[self._term_ids.get(term, -1) for term in talk.term_names]]
        speakers = " ".join({segment.speaker or "" for segment in segments})
        names = {languages.term(word, language) for word in split_words(speakers)}
        titles = title_chapters(talk, starts, usual_rates, names)
        return _in_time_order([_item(segments, talk, *each) for each in zip(starts, titles, strict=True)])


def _item(segments: Sequence[StoredSegment], talk: Talk, word: int, title: str) -> Item:
    position, offset = talk.locate(word)
    segment = segments[position]
    start = time_at(segment.text, segment.time_map, offset)
    # The first chapter takes in any music before the first word.
    return Item(
        start=0 if start and not word else start,
        word_offset=segment.word_offset + count_words(segment.text[:offset]),
        title=title,
    )


def _in_time_order(items: list[Item]) -> list[Item]:
    """Where people talk at once, or many words share one time, a later word need not be later in the recording."""
    kept = items[:1]
    for item in items[1:]:
        if item["start"] is None or item["start"] > (kept[-1]["start"] or 0):
            kept.append(item)
    return kept
