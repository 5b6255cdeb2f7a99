"""Lists of records with a text and times: Podcasting 2.0, the Whisper family, and the rows of tables."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Any

from castsearch_ingest.cues import Cue
from castsearch_ingest.spacing import count_words
from castsearch_ingest.transcripts.clock import is_stamp, milliseconds
from castsearch_ingest.transcripts.speakers import speaker_name
from castsearch_ingest.transcripts.words import attach_punctuation, glue_tokens, split_at_words

Record = Mapping[str, Any]

_RANGES = ("timestamps", "timerange", "range", "timespan", "interval")
_NAMES = {
    "text": ("body", "text", "transcript", "punctuatedword", "word", "content", "sentence", "utterance", "dialogue"),
    "start": ("starttime", "start", "startms", "begin", "from", "offset", "timestamp", "timecode", "time", *_RANGES),
    "end": ("endtime", "end", "endms", "to", "stop"),
    "duration": ("duration", "dur"),
    "speaker": ("speakername", "speaker", "speakerlabel", "speakerid", "voice", "name"),
}
_RANGE = re.compile(r"[\[(]?(\d[\d:.,]*s?) ?(?:--?>|[-–—→]|to|, ) ?(\d[\d:.,]*s?)[\])]?")
_SLOWEST_WORD = 50  # Nobody takes this many seconds over a word, and nobody says one in so few milliseconds.


@dataclass(frozen=True, slots=True)
class Layout:
    """The key under which the records hold each thing."""

    text: str
    start: str
    end: str
    duration: str
    speaker: str


def layout_of(keys: Iterable[str]) -> Layout:
    by_name = {re.sub(r"[^a-z]", "", key.lower()): key for key in keys}
    return Layout(**{part: next((by_name[n] for n in names if n in by_name), "") for part, names in _NAMES.items()})


def read_records(records: Sequence[Record], in_milliseconds: bool | None = None) -> list[Cue]:
    """Where the format does not say what its numbers count, the pace of the speech does."""
    layout = layout_of(set().union(*records))
    if any(_range(record.get(layout.start)) for record in records[:20]):
        records = [_with_range_split(record, layout) for record in records]
        layout = replace(layout, end=layout.end or "end")
    if in_milliseconds is None:
        in_milliseconds = _counts_milliseconds(records, layout)
    cues = [_cue(record, layout, in_milliseconds) for record in records]
    if any(record.get("words") for record in records):
        pairs = zip(cues, records, strict=True)
        return [piece for cue, record in pairs for piece in _with_words(cue, record.get("words"), in_milliseconds)]
    if any(" " in cue.text.strip() for cue in cues):
        is_timed = all(cue.start is not None for cue in cues)
        return sorted(cues, key=lambda cue: cue.start or 0) if is_timed else cues
    carry_spaces = sum(cue.text != cue.text.strip() for cue in cues) * 4 > len(cues)
    return glue_tokens(cues) if carry_spaces else attach_punctuation(cues)


def _range(time: Any) -> Sequence[Any] | None:
    """The start and end in one value: `[1, 4]`, `{"from": 1, "to": 4}` or "0:01 - 0:04"."""
    if isinstance(time, str):
        found = _RANGE.fullmatch(time.strip())
        return found.groups() if found else None
    if isinstance(time, dict) and (layout := layout_of(time)).start:
        return time[layout.start], time.get(layout.end)
    return time if isinstance(time, list) and len(time) == 2 else None


def _with_range_split(record: Record, layout: Layout) -> Record:
    span = _range(record.get(layout.start))
    return {**record, layout.start: span[0], layout.end or "end": span[1]} if span else record


def is_time(cell: str) -> bool:
    return is_stamp(cell) or bool(_range(cell))


def _cue(record: Record, layout: Layout, in_milliseconds: bool) -> Cue:
    start, end, text = record.get(layout.start), record.get(layout.end), record.get(layout.text)
    read = _thousandths if in_milliseconds else milliseconds
    start, end = read(start), read(end)
    if end is None and start is not None and (duration := read(record.get(layout.duration))) is not None:
        end = start + duration
    if isinstance(text, (list, dict)):
        raise TypeError(layout.text)
    return Cue("" if text is None else str(text), start, end, speaker_name(record.get(layout.speaker)))


def _thousandths(value: Any) -> int | None:
    with suppress(ValueError):  # What is no number may be a clock time, and is refused as any other time is.
        value = None if value is None else float(value) / 1000
    return milliseconds(value)


def _with_words(cue: Cue, words: Any, in_milliseconds: bool) -> list[Cue]:
    if not isinstance(words, list) or not words or not isinstance(words[0], dict):
        return [cue]
    timed = read_records([{**word, "words": None} for word in words], in_milliseconds)
    if cue.text.strip():
        return split_at_words(cue, timed)
    return [Cue(word.text, word.start, word.end, cue.speaker or word.speaker) for word in timed]


def _counts_milliseconds(records: Sequence[Record], layout: Layout) -> bool:
    if layout.start == "startTime" or layout.start.lower().endswith(("ms", "ms)")):
        return layout.start != "startTime"
    rows = [record for record in records[:200] if record.get(layout.start) not in (None, "")]
    try:
        starts = [float(row[layout.start]) for row in rows]
        spans = [float(row[layout.end]) - float(row[layout.start]) for row in rows if row.get(layout.end)]
    except (TypeError, ValueError):
        return False  # They are clock times.
    spans = spans or [after - before for before, after in pairwise(starts)]
    paces = [span / count_words(str(row.get(layout.text))) for span, row in zip(spans, rows, strict=False) if span > 0]
    return bool(paces) and median(paces) > _SLOWEST_WORD
