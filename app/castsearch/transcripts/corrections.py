"""The owner's corrections and speaker names, which outlive a new version of the transcript.

A correction is kept as the words that changed, with a few on each side and their place in the episode.
So it finds its place again however the new version is cut, and lapses if the publisher has mended the words.
"""

import bisect
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

from castsearch.archive import Archive
from castsearch.store import corrections, episodes, listings, segments
from castsearch.store.corrections import Correction
from castsearch.store.database import Connection
from castsearch.store.derived import mixtures
from castsearch.store.episodes import Episode
from castsearch.store.listings import existing_episode, existing_show
from castsearch.text.words import count_words
from castsearch_ingest.errors import BadInput, NotFound
from castsearch_ingest.segments import Segment
from castsearch_ingest.spacing import UNSPACED
from castsearch_ingest.time_map import carry_over

LONGEST_CORRECTION = 5_000
LONGEST_NAME = 200

_CONTEXT_WORDS = 3
_NEARBY_WORDS = 300  # How far a correction may have moved when only one side of its context is left.
_PIECE = re.compile(rf"(?:{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})\S)+)\s*")
_SEGMENT_START = "\n"  # Ends the words before a correction that opens its segment.


def correct_segment(archive: Archive, segment_id: int, text: str) -> int:
    """Replace a segment's text, and return its episode's id. The segment keeps its own."""
    text = " ".join(text.split())
    if not 0 < len(text) <= LONGEST_CORRECTION:
        raise BadInput(f"A segment's text must have from 1 to {LONGEST_CORRECTION:,} characters")
    with archive.database.write() as connection:
        if (segment := listings.segments_in_context(connection, [segment_id], True).get(segment_id)) is None:
            raise NotFound(f"There is no segment {segment_id}. Its transcript may have changed since.")
        lines = [row.text for row in segments.of_episode(connection, segment.episode_id)]
        if changes := _differences(lines, segment.position, text):
            corrections.add(connection, segment.episode_id, changes)
            segments.rewrite(connection, segment_id, text, carry_over(segment.time_map, segment.text, text))
            episode = existing_episode(connection, segment.episode_id)
            words = episode.word_count + count_words(text) - count_words(segment.text)
            mixtures.carry_over(connection, episode.id, episode.revision)
            episodes.update(connection, episode.id, revision=episode.revision + 1, word_count=words)
    return segment.episode_id


def rename_speaker(archive: Archive, episode_id: int, old: str, new: str, *, whole_show: bool = False) -> int:
    """Rename a speaker, and return how many segments were theirs. Across a show, it holds for later episodes too."""
    new = " ".join(new.split())
    if not 0 < len(new) <= LONGEST_NAME:
        raise BadInput(f"A speaker's name must have from 1 to {LONGEST_NAME} characters")
    with archive.database.write() as connection:
        show = existing_show(connection, existing_episode(connection, episode_id).show_id)
        renamed = 0
        for each in episodes.ids_of_show(connection, show.id) if whole_show else [episode_id]:
            if count := segments.rename_speaker(connection, each, old, new):
                episodes.touch(connection, each)
                renamed += count
        if not renamed:
            raise NotFound(f"No speaker there is called {old!r}")
        corrections.add_rename(connection, show.id, None if whole_show else episode_id, old, new)
    return renamed


def with_owner_edits(connection: Connection, episode: Episode, parts: Sequence[Segment]) -> Sequence[Segment]:
    for old, new in corrections.renames(connection, episode.show_id, episode.id):
        parts = [replace(part, speaker=new) if part.speaker == old else part for part in parts]
    if episode.revision and (stored := corrections.of_episode(connection, episode.id)):
        pieces = [_pieces(part.text) for part in parts]
        words = [_bare(word) for line in pieces for word in line]
        for correction in stored:
            _apply(correction, pieces, words)
        texts = ["".join(line).strip() for line in pieces]
        parts = [
            part if text == part.text else replace(part, text=text, time_map=carry_over(part.time_map, part.text, text))
            for part, text in zip(parts, texts, strict=True)
            if text
        ]
    return parts


def _pieces(text: str) -> list[str]:
    """Split into words with the space that follows each; single characters where there are no spaces."""
    return _PIECE.findall(text if UNSPACED.match(text[-1:]) else text + " ")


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


def _apply(correction: Correction, pieces: list[list[str]], words: list[str]) -> None:
    """Change each segment's pieces, and the bare words of the whole episode to match."""
    place = _find_place(correction, words)
    if place is None:
        return
    added, end = _PIECE.findall(correction.new), place + len(_PIECE.findall(correction.old))
    words[place:end] = map(_bare, added)
    starts = [0, *accumulate(map(len, pieces))]
    # Words that are only added, where two segments meet, stay on the side that they were typed on.
    joins_earlier = place == end and not correction.before.endswith(_SEGMENT_START)
    first = max(0, min(bisect.bisect_right(starts, place - joins_earlier), len(pieces)) - 1)
    for at in range(first, max(first + 1, bisect.bisect_left(starts, end))):
        pieces[at][max(0, place - starts[at]) : end - starts[at]] = added if at == first else []


def _find_place(correction: Correction, words: list[str]) -> int | None:
    before, old, new, after = (
        [_bare(word) for word in _PIECE.findall(text)]
        for text in (correction.before, correction.old, correction.new, correction.after)
    )
    tries = [(before, after, len(words) + correction.word_offset)]
    tries += [(left, right, _NEARBY_WORDS) for left, right in ((before, []), ([], after)) if old and (left or right)]
    for left, right, reach in tries:
        # Where both versions fit, the longer is the better evidence.
        versions = sorted((old, new), key=len, reverse=True)
        for at in _outwards(correction.word_offset, reach):
            if at >= len(left) and words[at - len(left) : at] == left:
                for middle in versions:
                    if words[at : at + len(middle) + len(right)] == middle + right:
                        return at if middle is old else None  # Else the new version says it already.
    return None


def _outwards(centre: int, reach: int) -> Iterator[int]:
    yield centre
    for distance in range(1, reach + 1):
        yield from (centre - distance, centre + distance)


def _bare(word: str) -> str:
    """Drop case and punctuation, which a new version may change."""
    return "".join(filter(str.isalnum, word)).casefold()
