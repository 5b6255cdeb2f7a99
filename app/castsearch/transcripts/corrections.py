"""The owner's corrections, which outlive a new version of the transcript.

A correction is kept as the words that changed, with a few on each side and their place in the episode.
So it finds its place again however the new version is cut or spells those words. If it cannot, it has lapsed.
"""

import bisect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

from castsearch.archive import Archive
from castsearch.store import corrections, episodes, listings, segments
from castsearch.store.corrections import Correction
from castsearch.store.database import Connection
from castsearch.store.derived import ads, mixtures
from castsearch.store.episodes import Episode
from castsearch.store.listings import existing_episode
from castsearch.store.segments import StoredSegment
from castsearch.text.words import count_words, split_words
from castsearch.transcripts.ads import place_again
from castsearch_ingest.errors import BadInput
from castsearch_ingest.segments import Segment
from castsearch_ingest.spacing import UNSPACED
from castsearch_ingest.time_map import carry_over

LONGEST_CORRECTION = 5_000

_CONTEXT_WORDS = 3
_NEARBY_WORDS = 300  # How far a correction may have moved when only one side of its context is left.
_ALIKE_IN_CONTEXT, _ALIKE = 0.55, 0.7
PIECE = re.compile(rf"(?:{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})\S)+)\s*")
_SEGMENT_START = "\n"  # Ends the words before a correction that opens its segment.


def correct_segment(archive: Archive, segment_id: int, text: str) -> set[str]:
    """Replace a segment's text, and return the words that it no longer has. The segment keeps its id."""
    text = " ".join(text.split())
    if not 0 < len(text) <= LONGEST_CORRECTION:
        raise BadInput(f"A segment's text must have from 1 to {LONGEST_CORRECTION:,} characters")
    with archive.database.write() as connection:
        segment = listings.existing_segment(connection, segment_id)
        stored = segments.of_episode(connection, segment.episode_id)
        if changes := _differences([row.text for row in stored], segment.position, text):
            corrections.add(connection, segment.episode_id, changes)
            rewrite_segments(connection, segment.episode_id, {stored[segment.position]: text})
    return set(split_words(segment.text)) - set(split_words(text))


def rewrite_segments(connection: Connection, episode_id: int, texts: Mapping[StoredSegment, str]) -> None:
    """Give some of an episode's segments new text. Their times, topics and ads carry over to the new revision."""
    episode, stretches = existing_episode(connection, episode_id), ads.of_episode(connection, episode_id)
    for segment, text in texts.items():
        source = segment.source_time_map and carry_over(segment.source_time_map, segment.text, text)
        segments.rewrite(connection, segment.id, text, carry_over(segment.time_map, segment.text, text), source)
    words = episode.word_count + sum(count_words(text) - count_words(old.text) for old, text in texts.items())
    mixtures.carry_over(connection, episode.id, episode.revision)
    episodes.update(connection, episode.id, revision=episode.revision + 1, word_count=words)
    if stretches:
        place_again(connection, episode.id, stretches)


def with_corrections(
    connection: Connection, episode: Episode, parts: Sequence[Segment], *, only_lapsed: bool = False
) -> Sequence[Segment]:
    """Apply an episode's corrections to a new version of its text, and record which of them have lapsed."""
    every = corrections.of_episode(connection, episode.id) if episode.revision else []
    if stored := [each for each in every if each.lapsed or not only_lapsed]:
        texts = corrected_texts(connection, stored, [part.text for part in parts])
        parts = [
            part if text == part.text else replace(part, text=text, time_map=carry_over(part.time_map, part.text, text))
            for part, text in zip(parts, texts, strict=True)
            if text
        ]
    return parts


def corrected_texts(connection: Connection, stored: Sequence[Correction], texts: Sequence[str]) -> list[str]:
    """Apply some corrections to the texts of an episode's segments, and record which of them have lapsed."""
    pieces = list(map(_pieces, texts))
    words = [_bare(word) for line in pieces for word in line]
    for correction in stored:
        span = _find(correction, words)
        if span and not _says_already(correction, words[span]):
            _apply(correction, span, pieces, words)
        if correction.lapsed != (span is None):
            corrections.mark(connection, correction.id, lapsed=span is None)
    return ["".join(line).strip() for line in pieces]


def corrected_places(applied: Sequence[Correction], words: list[str]) -> list[slice]:
    """Find each correction among the bare words of the text that it has been applied to.

    Later edits may have moved one and changed the words around it. Then every place where it may be is listed.
    """
    places = []
    for each in (replace(each, old=each.new) for each in applied):
        if found := _find(each, words):
            places.append(found)
        else:
            places += filter(None, (_find(one, words) for one in (replace(each, before=""), replace(each, after=""))))
            places.append(slice(each.word_offset, each.word_offset + len(bare_words(each.new))))
    return places


def bare_words(text: str) -> list[str]:
    """Split text into words without case or punctuation, which a new version may change."""
    return [_bare(piece) for piece in PIECE.findall(text)]


def _pieces(text: str) -> list[str]:
    """Split into words with the space that follows each; single characters where there are no spaces."""
    return PIECE.findall(text if UNSPACED.match(text[-1:]) else text + " ")


def _differences(lines: Sequence[str], position: int, new_text: str) -> list[dict[str, Any]]:
    """List the changes in the order to apply them, so the words before each are the corrected ones.

    Context comes from the neighbouring segments too, since a turn may be a single common word.
    """
    old, new = _pieces(lines[position]), _pieces(new_text)
    earlier, later = (
        [word for line in side for word in _pieces(line)]
        for side in (lines[:position], lines[position + 1 : position + 1 + _CONTEXT_WORDS])
    )
    return [
        {
            "word_offset": len(earlier) + new_start,
            "before": "".join((earlier[-_CONTEXT_WORDS:] + new[:new_start])[-_CONTEXT_WORDS:])
            + _SEGMENT_START * (new_start == 0),
            "old": "".join(old[start:end]),
            "new": "".join(new[new_start:new_end]),
            "after": "".join((old[end:] + later)[:_CONTEXT_WORDS]),
        }
        for action, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if action != "equal"
    ]


def _says_already(correction: Correction, found: list[str]) -> bool:
    return found == bare_words(correction.new) != bare_words(correction.old)


def _apply(correction: Correction, span: slice, pieces: list[list[str]], words: list[str]) -> None:
    """Change each segment's pieces, and the bare words of the whole episode to match."""
    added, place, end = PIECE.findall(correction.new), span.start, span.stop
    words[place:end] = map(_bare, added)
    starts = [0, *accumulate(map(len, pieces))]
    # Words that are only added, where two segments meet, stay on the side that they were typed on.
    joins_earlier = place == end and not correction.before.endswith(_SEGMENT_START)
    first = max(0, min(bisect.bisect_right(starts, place - joins_earlier), len(pieces)) - 1)
    for at in range(first, max(first + 1, bisect.bisect_left(starts, end))):
        pieces[at][max(0, place - starts[at]) : end - starts[at]] = added if at == first else []


def _find(correction: Correction, words: list[str]) -> slice | None:
    """Find the words that a correction is about: as they were, as corrected, or else spelt in a third way."""
    before, old, new, after = map(bare_words, (correction.before, correction.old, correction.new, correction.after))
    versions = sorted((old, new), key=len, reverse=True)  # Where both fit, the longer is the better evidence.
    both_sides = [(before, after, len(words) + correction.word_offset)]
    one_side = [(left, right, _NEARBY_WORDS) for left, right in ((before, []), ([], after)) if old and (left or right)]
    # The less context there is, the more alike a third spelling must be.
    for contexts, least in ((both_sides, _ALIKE_IN_CONTEXT), (one_side, _ALIKE)):
        for left, right, reach in contexts:
            for at in _places_after(left, words, correction.word_offset, reach):
                for middle in versions:
                    if words[at : at + len(middle) + len(right)] == middle + right:
                        return slice(at, at + len(middle))
        for left, right, reach in contexts if old and (before or after) else ():
            for at in _places_after(left or right, words, correction.word_offset, reach):
                spans = _spans_between(left, right, words, at, longest=len(versions[0]) + 2)
                scores = [_likeness(words[span], versions) for span in spans]
                if spans and max(scores) >= least:
                    return spans[scores.index(max(scores))]
    return None


def _spans_between(left: list[str], right: list[str], words: list[str], at: int, longest: int) -> list[slice]:
    """List the short spans that fit a context. `at` follows its left side or, if it has none, its right."""
    sizes = range(1, longest + 1)
    if left:
        return [slice(at, at + size) for size in sizes if words[at + size : at + size + len(right)] == right]
    return [slice(max(at - len(right) - size, 0), at - len(right)) for size in sizes]


def _likeness(words: list[str], versions: list[list[str]]) -> float:
    """Measure from 0 to 1 how nearly words are spelt like one of the versions. A changed number is no misspelling."""
    found = "".join(words)
    if any(map(str.isdigit, found)):
        return 0
    return max(SequenceMatcher(None, found, "".join(version), autojunk=False).ratio() for version in versions)


def _places_after(left: list[str], words: list[str], centre: int, reach: int) -> Iterator[int]:
    """Yield the places that follow the words `left`, nearest to the centre first."""
    for distance in range(reach + 1):
        for at in (centre - distance, centre + distance) if distance else (centre,):
            if len(left) <= at <= len(words) and words[at - len(left) : at] == left:
                yield at


def _bare(word: str) -> str:
    return "".join(filter(str.isalnum, word)).casefold()
