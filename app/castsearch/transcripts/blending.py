"""Put the words of a second pass into the segments of the first.

The segments keep their cuts and speakers, and a word that both passes heard keeps its time. So whatever points at a
segment or a moment still holds. The first pass's words stay where the owner has corrected them, and where the second
pass did much worse.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from castsearch.transcripts.corrections import PIECE
from castsearch_ingest.cuts import MOST_WORDS
from castsearch_ingest.segments import Segment, cut_into_segments
from castsearch_ingest.spacing import UNSPACED, count_words, join_pieces, separator
from castsearch_ingest.speech.words import Word, spelling, to_cues
from castsearch_ingest.time_map import LATEST_TIME, Anchor, interpolate, pack, unpack

_SAME_WORD_MS = 3000  # Further apart than this, the first pass had the time wrong.
_SAME_PLACE_MS = 500  # For a word that the passes spell differently.
_LEAST_LENGTH = 0.7  # Of the first pass's text.
_LETTERS_SPARED = 40  # A span may lose a stock phrase or two, which the first pass may have invented.
_LEAST_SHARED, _LEAST_SURE = 1 / 3, 0.6  # Below both, the second model does not know this speech.
_MOST_WORDS = 2 * MOST_WORDS  # A segment that grows beyond this is cut.


class HeardSpan(NamedTuple):
    end: int
    words: list[Word]


class Protected(NamedTuple):
    """Words of the first pass by their number in the episode."""

    corrected: Collection[int] = ()  # They stay, and nothing comes between two of them.
    respelled: Mapping[int, Collection[str]] = {}  # They stay, unless the second pass has what the owner replaces.


class Blend(NamedTuple):
    segments: list[Segment]
    words: list[Word]
    taken: list[bool]  # For each span, whether the second pass was good enough.


@dataclass(slots=True)
class _Placed:
    word: Word
    segment: int | None = None
    keeps_time: bool = False


def blend(first: Sequence[Segment], second: Sequence[HeardSpan], protected: Protected) -> Blend | None:
    """Return the new text, or None if the second pass is much poorer than the first throughout."""
    old = [_Placed(word, at, keeps_time=True) for at, part in enumerate(first) for word in _words_of(part)]
    placed, taken, low, closed = list[_Placed](), [], 0, _corrected_times(old, protected.corrected)
    for span in second:
        high, new = low, [piece for word in span.words for piece in _split(word)]
        while high < len(old) and (old[high].word.start < span.end or span is second[-1]):
            high += 1
        were = [each.word for each in old[low:high]]
        taken.append(not _is_poorer(were, new))
        new = [word for word in _with_gaps_filled(were, new) if not any(word.start in times for times in closed)]
        placed += _merge(old, range(low, high), new, protected) if taken[-1] else old[low:high]
        low = high
    has_news = any(span.words for span, is_taken in zip(second, taken, strict=True) if is_taken)
    if not has_news or _letters([each.word for each in placed]) < _LEAST_LENGTH * _letters([e.word for e in old]):
        return None
    _settle(placed, first)
    words = {at: [each.word for each in group] for at, group in groupby(placed, lambda each: each.segment)}
    segments = [each for at, part in enumerate(first) for each in (_refill(part, words[at]) if at in words else [part])]
    return Blend(segments, [each.word for each in placed], taken)


def _corrected_times(old: Sequence[_Placed], corrected: Collection[int]) -> list[range]:
    """Return the times within each run of corrected words, at which no new word is taken.

    Matching by spelling alone would let a deleted passage back in, since it shares common words with what follows it.
    """
    starts = {-1: -_SAME_PLACE_MS, **{at: each.word.start for at, each in enumerate(old)}, len(old): LATEST_TIME}
    runs = (list(run) for is_corrected, run in groupby(starts, corrected.__contains__) if is_corrected)
    return [range(starts[run[0]] + _SAME_PLACE_MS, starts[run[-1]] - _SAME_PLACE_MS) for run in runs]


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """Yield each word's offset, and its text with the space before it."""
    for found in PIECE.finditer(text):
        yield found.start(), " " * text[: found.start()].endswith(" ") + found[0].strip()


def _split(word: Word) -> list[Word]:
    """In a script without spaces, the passes are compared character by character."""
    return [replace(word, text=text) for _, text in _pieces(word.text)]


def _words_of(part: Segment) -> Iterator[Word]:
    anchors = unpack(part.time_map)
    for offset, text in _pieces(part.text):
        start, end = (interpolate(anchors, at) for at in (offset, offset + len(text.strip())))
        yield Word(text if offset or UNSPACED.match(text) else f" {text}", start, end)


def _spellings(words: Sequence[Word]) -> list[str]:
    return [spelling(word.text) for word in words]


def _letters(words: Sequence[Word]) -> int:
    return sum(map(len, _spellings(words)))


def _is_poorer(old: Sequence[Word], new: Sequence[Word]) -> bool:
    if _letters(new) < min(_LEAST_LENGTH * _letters(old), _letters(old) - _LETTERS_SPARED):
        return True
    is_unlike = LCSseq.similarity(_spellings(old), _spellings(new)) < _LEAST_SHARED * len(old)
    return bool(new) and is_unlike and fmean(word.probability for word in new) < _LEAST_SURE


def _with_gaps_filled(old: Sequence[Word], new: Sequence[Word]) -> list[Word]:
    """Add the first pass's words where the second has none for a sentence or more, as when it lost a window."""
    starts, filled = [word.start for word in new], list(new)
    gaps = [(at, list(words)) for at, words in groupby(old, lambda word: bisect_right(starts, word.start))]
    for at, words in reversed(gaps):
        since, until = starts[at - 1] + _SAME_PLACE_MS if at else 0, starts[at] if at < len(new) else LATEST_TIME
        missed = [word for word in words if since <= word.start < until - _SAME_PLACE_MS]
        if _letters(missed) > _LETTERS_SPARED:
            filled[at:at] = missed
    return filled


def _merge(old: Sequence[_Placed], numbers: range, new: Sequence[Word], protected: Protected) -> Iterator[_Placed]:
    steps = Levenshtein.opcodes(_spellings([old[number].word for number in numbers]), _spellings(new))
    for is_equal, run in groupby(steps, lambda step: step.tag == "equal"):
        group = list(run)
        were = range(numbers.start + group[0].src_start, numbers.start + group[-1].src_end)
        are = new[group[0].dest_start : group[-1].dest_end]
        if is_equal:
            for number, word in zip(were, are, strict=True):
                if _stays(range(number, number + 1), [word], protected):
                    yield old[number]
                else:
                    yield replace(_in_place_of(old[number], word, _SAME_WORD_MS), segment=old[number].segment)
        elif _stays(were, are, protected):
            yield from (old[number] for number in were)
        else:
            yield from (_in_place_of(old[at], word, _SAME_PLACE_MS) for at, word in zip(were, are, strict=False))
            yield from map(_Placed, are[len(were) :])


def _stays(were: range, are: Sequence[Word], protected: Protected) -> bool:
    if not were:
        return were.start - 1 in protected.corrected and were.start in protected.corrected
    heard = "".join(_spellings(are))
    is_respelled = (not any(wrong in heard for wrong in protected.respelled.get(number, [""])) for number in were)
    return any(number in protected.corrected for number in were) or any(is_respelled)


def _in_place_of(old: _Placed, word: Word, within: int) -> _Placed:
    if abs(word.start - old.word.start) > within:
        return _Placed(word)
    return replace(old, word=replace(word, start=old.word.start))


def _settle(placed: Sequence[_Placed], first: Sequence[Segment]) -> None:
    """Give each new word a time and a segment between those of the words around it."""
    borders = [((before.end or 0) + (after.start or 0)) // 2 for before, after in pairwise(first)]
    latest, last_segment = LATEST_TIME, len(first) - 1
    for each in reversed(placed):
        if each.keeps_time:
            latest = each.word.start
        else:  # A word that shared its time with the one before it would lose its anchor.
            each.word = replace(each.word, start=max(min(each.word.start, latest - 1), 0))
        if each.segment is not None:
            last_segment = each.segment
        else:
            each.segment = min(bisect_right(borders, (each.word.start + each.word.end) // 2), last_segment)
    for before, each in pairwise(placed):
        each.word = replace(each.word, start=max(each.word.start, before.word.start))
        each.segment = max(each.segment or 0, before.segment or 0)
        before.word = replace(before.word, end=min(before.word.end, each.word.start))
    for each in placed:
        each.word = replace(each.word, end=max(each.word.end, each.word.start))


def _refill(part: Segment, words: Sequence[Word]) -> list[Segment]:
    pieces = [replace(piece, speaker=part.speaker, continues=True) for piece in cut_into_segments(to_cues(words))]
    if len(pieces) > 1 and count_words(join_pieces(piece.text for piece in pieces)) <= _MOST_WORDS:
        pieces = [_joined(pieces)]
    return [*pieces[:-1], replace(pieces[-1], continues=part.continues)] if pieces else [part]


def _joined(pieces: Sequence[Segment]) -> Segment:
    text, anchors = "", list[Anchor]()
    for piece in pieces:
        text += separator(text, piece.text) if text else ""
        anchors += ((len(text) + offset, time) for offset, time in unpack(piece.time_map))
        text += piece.text
    return replace(pieces[0], text=text, end=pieces[-1].end, time_map=pack(list(dict(anchors).items())))
