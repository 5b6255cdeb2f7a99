"""Find places in an episode's text by time, by word, or by the words that are said there."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from castsearch.ads.sentences import Place as Place
from castsearch.ads.sentences import sentence_bounds
from castsearch.store.derived.chapters import Origin, StoredChapter
from castsearch.store.segments import StoredSegment
from castsearch.text.words import count_words, is_unspaced
from castsearch_ingest.time_map import time_at

INTRODUCTION, UNTITLED = "Introduction", "Untitled"
FIRST_WORDS = 8  # They are the title of a chapter that has no better one.

_OPENING = 60  # Characters.
_LEAST_TO_SEEK = 20  # Fewer characters, such as "Yes.", are said in too many places to be sought far away.


class Text:
    """An episode's segments, of which there is at least one."""

    def __init__(self, segments: Sequence[StoredSegment]) -> None:
        self.segments = segments
        self.is_timed = segments[0].start is not None

    def time(self, place: Place) -> int | None:
        segment = self.segments[place.position]
        return time_at(segment.text, segment.time_map, place.offset)

    def word_offset(self, place: Place) -> int:
        segment = self.segments[place.position]
        return segment.word_offset + count_words(segment.text[: place.offset])

    def sentence_at_time(self, time: int) -> Place:
        """The start of the sentence that begins nearest to a time. Of several that share one time, the first."""
        last = max(bisect_right(self.segments, time, key=lambda each: each.start or 0) - 1, 0)
        return min(self._sentences_near(last), key=lambda place: abs((self.time(place) or 0) - time))

    def sentence_at_word(self, word: int) -> Place:
        return min(self._sentences_near(self._position(word)), key=lambda place: abs(self.word_offset(place) - word))

    def find(self, said: str, word: int) -> Place | None:
        """Where these very words are said, nearest to where they once were."""
        near = self._position(word)
        for positions in ([near], range(len(self.segments) if len(said) >= _LEAST_TO_SEEK else 0)):
            places = [
                Place(position, match.start())
                for position in positions
                if said in self.segments[position].text
                for match in re.finditer(re.escape(said), self.segments[position].text)
            ]
            if places:
                return min(places, key=lambda place: abs(self.word_offset(place) - word))
        return None

    def says(self, words: str) -> bool:
        """Say whether these words are said in a row, whatever their case and punctuation. "…" marks a cut word."""
        letters = re.findall(r"\w", words)
        before = "" if is_unspaced(words[:1]) else r"(?<!\w)"
        after = "" if is_unspaced(words[-1:]) or words.endswith("…") else r"(?!\w)"
        return re.search(before + r"\W*".join(letters) + after, self._whole, re.IGNORECASE) is not None

    def first_words(self, place: Place) -> str:
        opening = self.segments[place.position].text[place.offset :][:_OPENING]
        return " ".join(opening.split()[:FIRST_WORDS]).strip(" ,.")

    def chapter_at(self, place: Place, title: str, origin: Origin) -> StoredChapter:
        opening = self.segments[place.position].text[place.offset : place.offset + _OPENING]
        return StoredChapter(title, self.time(place), self.word_offset(place), opening, origin)

    @cached_property
    def _whole(self) -> str:
        return " ".join(each.text for each in self.segments)

    def _position(self, word: int) -> int:
        return max(bisect_right(self.segments, word, key=lambda each: each.word_offset) - 1, 0)

    def _sentences_near(self, position: int) -> list[Place]:
        positions = range(max(position - 1, 0), min(position + 2, len(self.segments)))
        return [Place(at, start) for at in positions for start, _ in sentence_bounds(self.segments[at].text)]
