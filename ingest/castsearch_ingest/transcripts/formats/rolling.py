"""Rolling captions show each line again above the next one. Only its first showing is speech."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from castsearch_ingest.spacing import tidy

_HOLD_MS = 100  # Nothing is said in so short a cue: it holds the picture while the lines move up.
_LONGEST_GAP_MS = 1000
_MOST_LINES = 4
_MOST_WORDS = 60


@dataclass(frozen=True, slots=True)
class Line:
    marked_up: str
    plain: str
    has_word_times: bool


@dataclass(frozen=True, slots=True)
class Caption:
    start: int
    end: int | None
    lines: list[Line]


def without_overlap(captions: Sequence[Caption]) -> list[Caption]:
    """Rolling is a habit of the whole file, so a line that is simply said twice stays."""
    pairs = list(pairwise(captions))
    repeated = [_repeated_lines(before, caption) for before, caption in pairs]
    stacked = [count % len(now.lines) for count, (_, now) in zip(repeated, pairs, strict=True) if len(now.lines) > 1]
    has_word_times = any(line.has_word_times for caption in captions for line in caption.lines)
    if _is_habit(stacked, least=1 if has_word_times else 2):
        fresh = [replace(now, lines=now.lines[count:]) for count, (_, now) in zip(repeated, pairs, strict=True)]
        return [captions[0], *fresh]
    repeated = [_repeated_words(before, caption) for before, caption in pairs]
    if not has_word_times and _is_habit(repeated, least=3):
        return [captions[0], *(_after_words(now, count) for count, (_, now) in zip(repeated, pairs, strict=True))]
    return list(captions)


def _is_habit(overlaps: Sequence[int], least: int) -> bool:
    return sum(count > 0 for count in overlaps) >= max(least, len(overlaps) / 2)


def _repeated_lines(before: Caption, caption: Caption) -> int:
    shown = [line.plain for line in before.lines if line.plain]
    lines = caption.lines
    is_hold = caption.end is not None and caption.end - caption.start <= _HOLD_MS
    for count in range(min(len(lines), _MOST_LINES), 0, -1):
        top = lines[:count]
        was_shown = [line.plain for line in top] == shown[-count:] and not any(line.has_word_times for line in top)
        if was_shown and (count < len(lines) or is_hold or (" " in top[0].plain and _follows(before, caption))):
            return count
    return 0


def _repeated_words(before: Caption, caption: Caption) -> int:
    """Live captions grow or slide a few words at a time."""
    if not _follows(before, caption):
        return 0
    shown, words = _words(before), _words(caption)
    counts = range(1, min(len(shown), len(words) - 1, _MOST_WORDS) + 1)
    fits = [count for count in counts if words[0] == shown[-count] and words[:count] == shown[-count:]]
    fits = [count for count in fits if count > 1 or len(shown) == 1]
    return fits[0] if len(fits) == 1 else 0  # Several fit a chant.


def _follows(before: Caption, caption: Caption) -> bool:
    return caption.start - (before.end or before.start) <= _LONGEST_GAP_MS


def _words(caption: Caption) -> list[str]:
    return [word for line in caption.lines for word in line.plain.split()]


def _after_words(caption: Caption, count: int) -> Caption:
    rest = " ".join(_words(caption)[count:])
    return replace(caption, lines=[Line(rest, rest, has_word_times=False)]) if count else caption


def without_highlights(captions: Sequence[Caption]) -> list[Caption]:
    """Whisper can show a caption again for each of its words, with that word underlined. Each is kept once."""
    sayings: list[tuple[str, dict[int, Caption]]] = []  # A text, and the caption shown from each offset in it.
    for caption in captions:
        marked_up = " ".join(line.marked_up for line in caption.lines)
        text, place = marked_up.replace("<u>", "").replace("</u>", ""), marked_up.find("<u>")
        if not sayings or text != sayings[-1][0] or 0 <= place <= next(reversed(sayings[-1][1])):
            sayings.append((text, {place: caption}))
        elif place >= 0:
            sayings[-1][1][place] = caption
    if not _is_habit([sum(place >= 0 for place in shown) > 1 for _, shown in sayings], least=1):
        return list(captions)
    return [piece for text, shown in sayings for piece in _pieces(text, shown)]


def _pieces(text: str, shown: dict[int, Caption]) -> Iterator[Caption]:
    """A word that is never underlined stays with the one before it."""
    places = [place for place in shown if place >= 0] or [-1]
    for place, (begin, stop) in zip(places, pairwise([0, *places[1:], len(text)]), strict=True):
        yield replace(shown[place], lines=[Line(text[begin:stop], tidy(text[begin:stop]), has_word_times=False)])
