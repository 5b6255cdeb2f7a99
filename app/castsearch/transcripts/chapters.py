"""Place an episode's chapters and summary in its present text, and apply the owner's edits to its chapters.

The owner's first edit makes the whole list theirs, so no sync, feed or new method changes it.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import isfinite

from castsearch.archive import Archive
from castsearch.chapters.places import INTRODUCTION, UNTITLED, Place, Text
from castsearch.store import segments
from castsearch.store.database import Connection
from castsearch.store.derived import ads, chapters
from castsearch.store.derived.chapters import StoredChapter, StoredSentence
from castsearch.store.episodes import Episode
from castsearch.store.listings import existing_episode
from castsearch.text.clock import clock
from castsearch.text.words import phrases_of
from castsearch_ingest.alignment.clocks import from_source
from castsearch_ingest.errors import BadInput, NotFound
from castsearch_ingest.time_map import LATEST_TIME

LONGEST_TITLE = 200
MOST_CHAPTERS = 1_000


@dataclass(frozen=True)
class PlacedChapter:
    stored: StoredChapter
    start: int | None
    place: Place | None  # None where the text has no such time, or there is no text.


class EpisodeOutline:
    """An episode's chapters and key sentences, as they stand in its text now."""

    def __init__(self, connection: Connection, episode: Episode) -> None:
        parts = segments.of_episode(connection, episode.id)
        self.text = Text(parts) if parts else None
        self.ads = ads.of_episode(connection, episode.id)
        # A feed's chapters share its transcript's clock. Those of a file describe the audio itself.
        self._moved_with = parts if episode.transcript_origin == "publisher" else []
        self._found = chapters.of_episode(connection, episode.id) if parts else chapters.Outline()
        edited = chapters.edited(connection, episode.id)
        published = [
            StoredChapter(each["title"], each["start"], origin="publisher") for each in episode.publisher_chapters or []
        ]
        self.is_given = edited is not None or bool(published)
        self.chapters = _in_order(
            list(map(self._place, (published or self._found.chapters) if edited is None else edited))
        )
        if episode.revision > 1:
            self.chapters = list(map(self._retitled, self.chapters))

    def gists(self) -> list[tuple[Place, str] | None]:
        """For each chapter, the first stored gist that lies in it."""
        found: dict[Place | None, tuple[Place, str]] = {}
        starts = sorted(each.place for each in self.chapters if each.place)
        for gist in self._sentences(self._found.gists):
            if at := bisect_right(starts, gist[0]):
                found.setdefault(starts[at - 1], gist)
        return [found.get(each.place) for each in self.chapters]

    def summary(self) -> list[tuple[Place, str]]:
        return self._sentences(self._found.summary)

    def _sentences(self, stored: Sequence[StoredSentence]) -> list[tuple[Place, str]]:
        """One that has been corrected, or marked as an ad, is gone at once."""
        found = [(self.text.find(each.text, each.word_offset), each.text) for each in stored] if self.text else []
        spans = [((ad.first_position, ad.first_offset), (ad.last_position, ad.last_offset)) for ad in self.ads]
        return [(place, said) for place, said in found if place and not any(a <= place < b for a, b in spans)]

    def _retitled(self, chapter: PlacedChapter) -> PlacedChapter:
        """Replace an automatic title whose words are no longer said: by a newer one, or else by its first words."""
        if chapter.stored.origin != "automatic" or self._is_said(chapter.stored.title):
            return chapter
        newer = (each.title for each in self._found.chapters if self._place(each).place == chapter.place)
        opening = self.text.first_words(chapter.place) if self.text and chapter.place else ""
        title = next(filter(self._is_said, newer), opening or UNTITLED)
        return replace(chapter, stored=replace(chapter.stored, title=title))

    def _is_said(self, title: str) -> bool:
        """A title that version 0.1.0 stored is a list, whose phrases are said apart."""
        return title == INTRODUCTION or (self.text is not None and all(map(self.text.says, phrases_of(title))))

    def _place(self, chapter: StoredChapter) -> PlacedChapter:
        """By its first words, or else its time, or else its word."""
        text = self.text
        if text is None:
            return PlacedChapter(chapter, chapter.start, None)
        if chapter.opening and (place := text.find(chapter.opening, chapter.word_offset or 0)):
            return PlacedChapter(chapter, text.time(place), place)
        if chapter.word_offset == 0:
            return PlacedChapter(chapter, 0 if text.is_timed else None, Place(0, 0))
        if text.is_timed and chapter.start is not None:
            start = from_source(self._moved_with, chapter.start) if chapter.word_offset is None else chapter.start
            is_spoken = start < max(each.end or 0 for each in text.segments[-2:])
            return PlacedChapter(chapter, start, text.sentence_at_time(start) if is_spoken else None)
        if chapter.word_offset is None:
            return PlacedChapter(chapter, chapter.start, None)
        place = text.sentence_at_word(chapter.word_offset)
        return PlacedChapter(chapter, text.time(place), place)


def add_chapter(archive: Archive, episode_id: int, title: str, start: float | None, word: int | None) -> None:
    """Start a chapter at the sentence nearest to a second or a word."""
    with _editing(archive, episode_id) as (episode, outline, items):
        if len(items) >= MOST_CHAPTERS:
            raise BadInput(f"An episode may have {MOST_CHAPTERS:,} chapters")
        items.append(_new_chapter(episode, outline, outline.chapters, _checked(title), start, word))


def edit_chapter(
    archive: Archive, episode_id: int, number: int, title: str | None, start: float | None, word: int | None
) -> None:
    """Rename a chapter, move it, or both. Chapters are numbered from 1."""
    with _editing(archive, episode_id) as (episode, outline, items):
        at = _index(items, number)
        if (title, start, word) == (None, None, None):
            raise BadInput("Give the chapter a new title or a new start")
        if title is not None:
            items[at] = replace(items[at], title=_checked(title), origin="owner")
        if (start, word) != (None, None):
            others = outline.chapters[:at] + outline.chapters[at + 1 :]
            moved = _new_chapter(episode, outline, others, items[at].title, start, word)
            items[at] = replace(moved, origin=items[at].origin)


def delete_chapter(archive: Archive, episode_id: int, number: int) -> str:
    """Join a chapter's text to the one before it, and return its title."""
    with _editing(archive, episode_id) as (_, _, items):
        return items.pop(_index(items, number)).title


def reset_chapters(archive: Archive, episode_id: int) -> None:
    """Go back to the publisher's chapters, or else the automatic ones."""
    with archive.database.write() as connection:
        chapters.set_edited(connection, existing_episode(connection, episode_id).id, None)


@contextmanager
def _editing(archive: Archive, episode_id: int) -> Iterator[tuple[Episode, EpisodeOutline, list[StoredChapter]]]:
    with archive.database.write() as connection:
        episode = existing_episode(connection, episode_id)
        outline = EpisodeOutline(connection, episode)
        items = [each.stored for each in outline.chapters]
        yield episode, outline, items
        chapters.set_edited(connection, episode_id, items)


def _new_chapter(
    episode: Episode,
    outline: EpisodeOutline,
    others: Sequence[PlacedChapter],
    title: str,
    start: float | None,
    word: int | None,
) -> StoredChapter:
    text, place = outline.text, None
    if word is not None and start is None:
        if text is None or not 0 <= word < episode.word_count:
            raise BadInput(f"The transcript has no word {word:,}: it has {episode.word_count:,}")
        place = text.sentence_at_word(word)
        chapter = text.chapter_at(place, title, "owner")
    elif start is not None and word is None:
        end = episode.duration or LATEST_TIME
        if not (isfinite(start) and 0 <= 1000 * start < end):
            raise BadInput(f"A chapter must start between 0:00 and {clock(end / 1000)}")
        if text and not text.is_timed and not any(each.place is None for each in outline.chapters):
            raise BadInput("This transcript has no times. Give the start as a number of words.")
        chapter = StoredChapter(title, round(1000 * start), origin="owner")
        if text and text.is_timed:
            place = text.sentence_at_time(round(1000 * start))
            chapter = text.chapter_at(place, title, "owner")
    else:
        raise BadInput("Give a chapter's start either as a time or as a word")
    if place == Place(0, 0):  # It takes in any music before the first word.
        chapter = StoredChapter(title, chapter.start and 0, 0, origin="owner")
    for other in others:
        if (place and other.place == place) or (chapter.start is not None and other.start == chapter.start):
            raise BadInput(f"The chapter “{other.stored.title}” starts there already")
    return chapter


def _in_order(placed: list[PlacedChapter]) -> list[PlacedChapter]:
    return sorted(placed, key=lambda each: (each.start or 0, each.place or Place(0, 0)))


def _index(items: Sequence[StoredChapter], number: int) -> int:
    if not 1 <= number <= len(items):
        raise NotFound(f"There is no chapter {number}: the episode has {len(items)}")
    return number - 1


def _checked(title: str) -> str:
    title = " ".join(title.split())
    if not 0 < len(title) <= LONGEST_TITLE:
        raise BadInput(f"A chapter's title must have from 1 to {LONGEST_TITLE} characters")
    return title
