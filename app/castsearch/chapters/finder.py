"""Make an episode's outline from its segments: titled chapters, a gist for each, and a summary."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from castsearch.chapters.boundaries import chapter_starts, fitted_weights
from castsearch.chapters.places import Place, Text
from castsearch.chapters.salience import Salience
from castsearch.chapters.sentences import Sentences, Span
from castsearch.chapters.talk import Talk, TalkReader
from castsearch.chapters.titles import Encode, fitted_title_weights, title_chapters
from castsearch.index.catalog import Catalog
from castsearch.store.derived.ads import Stretch
from castsearch.store.derived.chapters import Outline, StoredChapter, StoredSentence
from castsearch.store.segments import StoredSegment
from castsearch.text import languages
from castsearch.text.words import split_words
from castsearch.topics.model import unit_rows

_PRIOR_WORDS = 5_000  # So that in a small archive no word seems very rare.


class ChapterFinder:
    """The catalog tells which words are too usual for a title. It must be the visitors', since they read titles."""

    def __init__(self, catalog: Catalog) -> None:
        self._term_ids = catalog.vocabulary.term_ids
        self._rates = (np.append(catalog.term_counts, 0) + 1) / (catalog.term_counts.sum() + _PRIOR_WORDS)
        self._reader = cache(TalkReader)

    def outline(
        self,
        segments: Sequence[StoredSegment],
        language: str | None,
        ads: Sequence[Stretch] = (),
        given: Sequence[tuple[Place, str]] = (),
        vectors: bytes | None = None,
        encode: Encode | None = None,
    ) -> Outline:
        """`given` are the places and titles of the publisher's or the owner's chapters, which then get the gists."""
        text = Text(segments)
        whole = self._reader(language or languages.DEFAULT_LANGUAGE).read(segments, _meanings(segments, vectors))
        kept = np.ones(len(whole), bool)
        for ad in ads:
            first = whole.word_at(ad.first_position, ad.first_offset)
            kept[first : whole.word_at(ad.last_position, ad.last_offset)] = False
        if not kept.any():
            return Outline()
        talk = whole.only(kept) if ads else whole
        rates = self._rates[[self._term_ids.get(term, -1) for term in talk.term_names]]
        salience = Salience(talk, _in_time_order(talk, text, chapter_starts(talk, fitted_weights())), rates)
        titles = title_chapters(talk, salience, encode, fitted_title_weights())
        chapters = [
            _chapter(talk, text, first, title) for (first, _), title in zip(salience.chapters(), titles, strict=True)
        ]
        if given:
            titled = {0: ""} | {word: title for place, title in given if (word := talk.word_at(*place)) < len(talk)}
            salience, titles = Salience(talk, sorted(titled), rates), [titled[word] for word in sorted(titled)]
        sentences = Sentences(talk, salience, np.flatnonzero(np.diff(np.flatnonzero(kept)) > 1) + 1)
        gists = sentences.gists(_terms_of(talk, titles))
        return Outline(
            chapters,
            [_sentence(whole, talk, text, span) for span in gists if span],
            [_sentence(whole, talk, text, span) for span in sentences.summary()],
        )


def _meanings(segments: Sequence[StoredSegment], vectors: bytes | None) -> np.ndarray | None:
    if vectors is None:
        return None
    passages = np.frombuffer(vectors, np.int8).reshape(segments[-1].passage + 1, -1)
    return unit_rows(passages.astype(np.float32))[[segment.passage for segment in segments]]


def _in_time_order(talk: Talk, text: Text, starts: list[int]) -> list[int]:
    """Where people talk at once, or many words share one time, a later word need not be later in the recording."""
    kept, latest = starts[:1], 0
    for word in starts[1:]:
        if (time := text.time(Place(*talk.locate(word)))) is None or time > latest:
            kept.append(word)
            latest = time or 0
    return kept


def _chapter(talk: Talk, text: Text, word: int, title: str) -> StoredChapter:
    """The first chapter takes in any music or advertisement before its first word."""
    if word == 0:
        return StoredChapter(title, 0 if text.is_timed else None, 0)
    return text.chapter_at(Place(*talk.locate(word)), title, "automatic")


def _terms_of(talk: Talk, titles: Sequence[str]) -> list[list[int]]:
    numbers = {name: number for number, name in enumerate(talk.term_names)}
    terms = ({languages.term(word, talk.language) for word in split_words(title)} for title in titles)
    return [[numbers[term] for term in own if term in numbers] for own in terms]


def _sentence(whole: Talk, talk: Talk, text: Text, span: Span) -> StoredSentence:
    place = Place(*talk.locate(span[0]))
    following = int(np.searchsorted(whole.offsets, talk.offsets[span[1] - 1], "right"))
    position, offset = whole.locate(following) if following < len(whole) else (None, None)
    said = text.segments[place.position].text[place.offset : offset if position == place.position else None]
    return StoredSentence(text.word_offset(place), said.strip())
