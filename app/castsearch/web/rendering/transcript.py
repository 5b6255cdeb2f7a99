"""Prepare an episode's segments for its page: their marks and colours, their links, and the one that a link names."""

import base64
import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from castsearch.explore.episode import ColouredWord
from castsearch.search import links
from castsearch.search.answer import Span, seconds
from castsearch.store.derived.ads import Stretch
from castsearch.store.segments import StoredSegment
from castsearch.text.clock import clock
from castsearch.text.words import count_words
from castsearch.web.rendering.formats import Tagged, wrapped
from castsearch_ingest.time_map import interpolate, margin_at, pack, unpack, widest_margin


class Line(NamedTuple):
    """A segment, or a piece of one that an ad or a heading cuts."""

    segment_id: int
    position: int  # Of its segment.
    offset: int  # Where it starts in that segment's text.
    word_offset: int
    end_word: int  # Counted only where there are no times.
    speaker: str | None
    opens_turn: bool
    start: float | None
    end: float | None
    edge_margin: float  # How far those two may be off,
    word_margin: float  # and its words.
    video_shift: float
    label: str  # Its time, or else its segment's number.
    url: str
    text: str  # Of the whole segment.
    html: Markup
    attributes: Markup
    ad: Stretch | None


def lines_of(
    base_path: str,
    segments: Sequence[StoredSegment],
    matches: Sequence[tuple[int, Span]],
    quoted: Sequence[tuple[int, Span]],
    colours: Mapping[int, list[ColouredWord]],
    ads: Sequence[Stretch] = (),
    cuts: Iterable[tuple[int, int]] = (),
    video_shifts: Mapping[int, float] | None = None,
) -> list[Line]:
    """All but `ads` name a segment by its position. A line starts at each cut's character offset."""
    tags, lines = _tags(matches, quoted, colours), list[Line]()
    bounds = [((ad.first_position, ad.first_offset), (ad.last_position, ad.last_offset), ad) for ad in ads]
    offsets = defaultdict(set)
    for position, offset in (*cuts, *(place for start, end, _ in bounds for place in (start, end))):
        offsets[position].add(offset)
    for position, whole in enumerate(segments):
        video_shift = video_shifts.get(position, 0) if video_shifts else 0
        for offset, row in _pieces(whole, offsets[position]) if position in offsets else [(0, whole)]:
            ad = next((ad for first, beyond, ad in bounds if first <= (position, offset) < beyond), None)
            start, end = seconds(row.start), seconds(row.end)
            edge_margin, word_margin = row.margin / 1000, widest_margin(row) / 1000
            opens_turn = (row.speaker, ad) != ((lines[-1].speaker, lines[-1].ad) if lines else (None, None))
            # Only numbers and base64, so nothing needs escaping. By the time map, the page follows each word.
            attributes = f'class="{"line turn" if opens_turn else "line"}" data-id="{row.id}"'
            end_word = row.word_offset + count_words(row.text) if start is None else 0
            if start is None:
                attributes += f' data-words="{row.word_offset},{end_word}"'
            else:
                attributes += f' data-start="{start}" data-end="{end}"'
                attributes += f' data-times="{base64.b64encode(row.time_map).decode()}"'
                attributes += f' data-margins="{edge_margin},{word_margin}"' if word_margin else ""
                attributes += f' data-video-shift="{video_shift}"' if video_shift else ""
            own = [
                (max(first - offset, 0), beyond - offset, opening, closing)
                for first, beyond, opening, closing in tags.get(position, ())
                if offset < beyond and first < offset + len(row.text)
            ]
            lines.append(
                Line(
                    segment_id=row.id,
                    position=position,
                    offset=offset,
                    word_offset=row.word_offset,
                    end_word=end_word,
                    speaker=row.speaker,
                    opens_turn=opens_turn,
                    start=start,
                    end=end,
                    edge_margin=edge_margin,
                    word_margin=word_margin,
                    video_shift=video_shift,
                    label=str(position + 1) if start is None else "~" * bool(edge_margin) + clock(start),
                    url=links.moment_url(base_path, row.episode_id, row.start, row.word_offset),
                    text=whole.text,
                    html=wrapped(row.text, own) if own else escape(row.text),
                    attributes=Markup(attributes),
                    ad=ad,
                )
            )
    return lines


def _pieces(segment: StoredSegment, offsets: Iterable[int]) -> Iterator[tuple[int, StoredSegment]]:
    """Cut a segment at the word that follows each offset. Yield each piece's offset, and the piece as a segment."""
    text, anchors = segment.text, unpack(segment.time_map)
    starts = {0, len(text), *(len(text) - len(text[offset:].lstrip()) for offset in offsets)}
    for first, beyond in pairwise(sorted(starts)):
        words = segment.word_offset + count_words(text[:first])
        piece = replace(segment, text=text[first:beyond].rstrip(), word_offset=words)
        if anchors:
            start, end = interpolate(anchors, first), interpolate(anchors, beyond)
            inner = [(at - first, time) for at, time in anchors if first < at < first + len(piece.text)]
            time_map = pack([(0, start), *inner, (len(piece.text), end)])
            margin = max(margin_at(segment, first), margin_at(segment, beyond))
            piece = replace(piece, start=start, end=end, time_map=time_map, margin=margin)
        yield first, piece


def line_holding(lines: Sequence[Line], position: int, offset: int = 0) -> Line:
    return lines[bisect.bisect_right(lines, (position, offset), key=lambda line: (line.position, line.offset)) - 1]


def folds_of(lines: Sequence[Line]) -> list[tuple[Stretch | None, list[Line]]]:
    """Gather the lines of each ad, and those between two ads."""
    return [(ad, list(run)) for ad, run in groupby(lines, lambda line: line.ad)]


def _tags(
    matches: Sequence[tuple[int, Span]], quoted: Sequence[tuple[int, Span]], colours: Mapping[int, list[ColouredWord]]
) -> dict[int, list[Tagged]]:
    """A mark takes the place of any colour under it."""
    tags = {
        position: [(start, end, f'<span class="c{colour}">', "</span>") for start, end, colour in words]
        for position, words in colours.items()
    }
    marks = [(each, f'<mark data-match="{number}">') for number, each in enumerate(matches, 1)]
    for (position, (start, end)), opening in marks + [(each, '<mark class="quoted">') for each in quoted]:
        clear = [tag for tag in tags.get(position, ()) if tag[1] <= start or tag[0] >= end]
        tags[position] = sorted([*clear, (start, end, opening, "</mark>")])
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
