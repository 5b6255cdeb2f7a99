"""Prepare an episode's segments for its page: their marks and colours, their links, and the one that a link names."""

import base64
import bisect
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from castsearch.explore.episode import ColouredWord
from castsearch.search import links
from castsearch.search.answer import Span, seconds
from castsearch.store.segments import StoredSegment
from castsearch.text.clock import clock
from castsearch.web.rendering.formats import Tagged, wrapped


class Line(NamedTuple):
    segment_id: int
    word_offset: int
    speaker: str | None
    opens_turn: bool
    start: float | None
    end: float | None
    label: str  # Its time, or else its number.
    url: str
    text: str
    html: Markup
    attributes: Markup


def lines_of(
    base_path: str,
    segments: Sequence[StoredSegment],
    matches: Sequence[tuple[int, Span]],
    colours: Mapping[int, list[ColouredWord]],
    playable: bool,
) -> list[Line]:
    """`matches` and `colours` name a segment by its position."""
    tags, lines, last_speaker = _tags(matches, colours), [], None
    for position, row in enumerate(segments):
        speaker, start, end, text = row.speaker, seconds(row.start), seconds(row.end), row.text
        opens_turn, last_speaker = speaker != last_speaker, speaker
        # Only numbers and base64, so nothing needs escaping. By the time map, the page follows each word.
        attributes = f'class="{"line turn" if opens_turn else "line"}" data-id="{row.id}"'
        if start is not None:
            attributes += f' data-start="{start}" data-end="{end}"'
            attributes += f' data-times="{base64.b64encode(row.time_map).decode()}"' if playable else ""
        lines.append(
            Line(
                segment_id=row.id,
                word_offset=row.word_offset,
                speaker=speaker,
                opens_turn=opens_turn,
                start=start,
                end=end,
                label=str(position + 1) if start is None else clock(start),
                url=links.moment_url(base_path, row.episode_id, row.start, row.word_offset),
                text=text,
                html=wrapped(text, tags[position]) if position in tags else escape(text),
                attributes=Markup(attributes),
            )
        )
    return lines


def _tags(matches: Sequence[tuple[int, Span]], colours: Mapping[int, list[ColouredWord]]) -> dict[int, list[Tagged]]:
    """A match takes the place of any colour under it."""
    tags = {
        position: [(start, end, f'<span class="c{colour}">', "</span>") for start, end, colour in words]
        for position, words in colours.items()
    }
    for number, (position, (start, end)) in enumerate(matches, 1):
        clear = [tag for tag in tags.get(position, ()) if tag[1] <= start or tag[0] >= end]
        tags[position] = sorted([*clear, (start, end, f'<mark data-match="{number}">', "</mark>")])
    return tags


def line_at(lines: Sequence[Line], time: float | None, word: int | None) -> Line | None:
    """The last to begin by then. Turns may overlap, so times need not be in order."""
    if time is not None and (timed := [line for line in lines if line.start is not None]):
        begun = [line for line in timed if (line.start or 0) <= time]
        return max(reversed(begun), key=lambda line: line.start or 0, default=timed[0])
    if word is not None and lines:
        return lines[max(bisect.bisect_right(lines, word, key=lambda line: line.word_offset) - 1, 0)]
    return None


def speakers_of(segments: Sequence[StoredSegment]) -> list[tuple[str, float]]:
    """Each speaker's share of the text, largest first."""
    said: dict[str | None, int] = {}
    for row in segments:
        said[row.speaker] = said.get(row.speaker, 0) + len(row.text)
    total = sum(said.values())
    return sorted(((name, count / total) for name, count in said.items() if name), key=lambda each: -each[1])
