"""Place ads in a stored transcript, and apply the owner's marks, which outlive a sync and a new transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from castsearch.ads.sentences import Place, Span, sentence_bounds
from castsearch.archive import Archive
from castsearch.store import segments
from castsearch.store.database import Connection
from castsearch.store.derived import ads
from castsearch.store.derived.ads import Kind, Mark, Stretch
from castsearch.store.listings import existing_episode
from castsearch.store.segments import StoredSegment
from castsearch.text.words import count_words, split_words
from castsearch_ingest.errors import BadInput
from castsearch_ingest.time_map import LATEST_TIME, time_at


class _Sentence(NamedTuple):
    start: Place
    end: Place
    middle: Place
    time: int | None  # Of its middle.
    word: int

    def lies_in(self, mark: Mark, by_time: bool) -> bool:
        if by_time and self.time is not None and mark.start is not None and mark.end is not None:
            return mark.start <= self.time < mark.end
        return mark.start_word <= self.word < mark.end_word


def mark_stretch(archive: Archive, episode_id: int, start: float, end: float, *, in_words: bool, is_ad: bool) -> None:
    """Mark as a sponsor read, or as ordinary speech, the sentences that lie mostly between two seconds or words."""
    if not 0 <= start < end <= LATEST_TIME:
        raise BadInput("A stretch must start at 0 or later, and end after it starts")
    with archive.database.write() as connection:
        episode, parts = existing_episode(connection, episode_id), segments.of_episode(connection, episode_id)
        if parts and parts[0].start is None and not in_words:
            raise BadInput("This transcript has no times. Give the stretch in words.")
        asked = Mark(is_ad, None, round(1000 * start), round(1000 * end), round(start), round(end))
        chosen = [each for each in _sentences(parts) if each.lies_in(asked, by_time=not in_words)]
        if not chosen:
            raise BadInput("No sentence lies in that stretch")
        (whole,) = stretches_of(parts, [Span("sponsor", chosen[0].start, chosen[-1].end)])
        mark = Mark(is_ad, episode.transcript_digest, whole.start, whole.end, whole.start_word, whole.end_word)
        ads.add_mark(connection, episode_id, mark)
        place_again(connection, episode_id, ads.of_episode(connection, episode_id))


def place_again(connection: Connection, episode_id: int, stretches: Sequence[Stretch]) -> None:
    """Fit stretches to an episode's text and marks as they now are. The next sync looks at the episode afresh."""
    episode, parts = existing_episode(connection, episode_id), segments.of_episode(connection, episode_id)
    spans = [
        Span(each.kind, Place(each.first_position, each.first_offset), Place(each.last_position, each.last_offset))
        for each in stretches
    ]
    spans = with_marks(parts, spans, ads.marks(connection, [episode_id])[episode_id], episode.transcript_digest)
    ads.save(connection, episode_id, episode.revision, episode.is_private, "", stretches_of(parts, spans))


def time_again(connection: Connection, episode_id: int) -> None:
    """Give an episode's ads, and the marks that were made in its present text, the new times of their words."""
    episode, parts = existing_episode(connection, episode_id), segments.of_episode(connection, episode_id)
    marks, stretches = ads.marks(connection, [episode_id])[episode_id], ads.of_episode(connection, episode_id)
    if not (marks or stretches):
        return
    ads.forget(connection, episode_id)
    sentences = list(_sentences(parts))
    for mark in marks:
        chosen = [each for each in sentences if each.lies_in(mark, by_time=False)]
        if chosen and mark.transcript_digest == episode.transcript_digest:
            (whole,) = stretches_of(parts, [Span("sponsor", chosen[0].start, chosen[-1].end)])
            mark = replace(mark, start=whole.start, end=whole.end)
        ads.add_mark(connection, episode_id, mark)
    place_again(connection, episode_id, stretches)


def with_marks(
    parts: Sequence[StoredSegment], spans: Sequence[Span], marks: Sequence[Mark], digest: str | None
) -> list[Span]:
    """Return spans of whole sentences. A later mark overrules an earlier one, and any mark what was found."""

    def kind_of(sentence: _Sentence) -> Kind | None:
        for mark in reversed(marks):
            if sentence.lies_in(mark, by_time=mark.transcript_digest != digest):
                return "sponsor" if mark.is_ad else None
        return next((span.kind for span in spans if span.start <= sentence.middle < span.end), None)

    runs = [(kind, list(run)) for kind, run in groupby(_sentences(parts), kind_of)]
    return [Span(kind, run[0].start, run[-1].end) for kind, run in runs if kind]


def stretches_of(parts: Sequence[StoredSegment], spans: Sequence[Span]) -> list[Stretch]:
    found = []
    for span in spans:
        (first, before), (last, through) = (
            (parts[at], parts[at].text[:offset]) for at, offset in (span.start, span.end)
        )
        tokens = len(split_words(before)), len(split_words(through))
        # A read ends when the next word begins.
        start, end = (
            time_at(part.text, part.time_map, len(part.text) - len(part.text[len(said) :].lstrip()))
            for part, said in ((first, before), (last, through))
        )
        words = first.word_offset + count_words(before), last.word_offset + count_words(through)
        found.append(Stretch(span.kind, *span.start, *span.end, *tokens, start, end, *words))
    return found


def _sentences(parts: Sequence[StoredSegment]) -> Iterator[_Sentence]:
    for at, part in enumerate(parts):
        for start, end in sentence_bounds(part.text):
            middle = (start + end) // 2
            time = time_at(part.text, part.time_map, middle)
            word = part.word_offset + count_words(part.text[:start]) + count_words(part.text[start:end]) // 2
            yield _Sentence(Place(at, start), Place(at, end), Place(at, middle), time, word)
