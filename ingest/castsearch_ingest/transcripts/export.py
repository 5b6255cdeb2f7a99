"""Segments, written as WebVTT, SRT, Podcasting 2.0 JSON or text. Each can be read back."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import orjson

from castsearch_ingest.cues import Cue
from castsearch_ingest.errors import BadInput
from castsearch_ingest.segments import Segment
from castsearch_ingest.spacing import tidy
from castsearch_ingest.time_map import interpolate, unpack
from castsearch_ingest.transcripts.clock import stamp
from castsearch_ingest.transcripts.formats.captions import ENTITY

_OPENS_MARKUP = re.compile(r"<(?=[a-zA-Z/]|\d+:)|\{(?=\\)")
# A caption fills two rows of 42 at most, and ends with its sentence, or else between words, where it can.
_CAPTION = re.compile(r"(?=\S)(?:.{10,82}?(?:[.!?](?= )|[。！？])|.{1,84}(?= |\Z)|[!-~]+|.{1,42})")


@dataclass(frozen=True, slots=True)
class Export:
    segments: Sequence[Segment]
    title: str
    published: datetime | None
    language: str | None


@dataclass(frozen=True, slots=True)
class Format:
    extension: str
    media_type: str
    write: Callable[[Export], str]


def write_vtt(export: Export) -> str:
    blocks = ["WEBVTT", "\n".join(["NOTE", *(line.replace("-->", "→") for line in _header(export))])]
    for cue in _timed_captions(export):
        voice = f"<v {_escaped_for_vtt(cue.speaker)}>" if cue.speaker else ""
        blocks.append(f"{_span(cue, '.')}\n{voice}{_escaped_for_vtt(cue.text)}")
    return "\n\n".join(blocks) + "\n"


def write_srt(export: Export) -> str:
    blocks, speaker = [], None
    for number, cue in enumerate(_timed_captions(export), 1):
        label = f"{cue.speaker}: " if cue.speaker and cue.speaker != speaker else ""
        blocks.append(f"{number}\n{_span(cue, ',')}\n{_escaped_for_srt(label + cue.text)}\n")
        speaker = cue.speaker
    return "\n".join(blocks)


def write_json(export: Export) -> str:
    records = [
        _without_nulls(speaker=cue.speaker, startTime=_seconds(cue.start), endTime=_seconds(cue.end), body=cue.text)
        for segment in export.segments
        for cue in _captions(segment)
    ]
    about = _without_nulls(version="1.0.0", title=export.title, published=export.published, language=export.language)
    return orjson.dumps(about | {"segments": records}, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def write_text(export: Export) -> str:
    paragraphs = ["\n".join(_header(export))]
    for segment in export.segments:
        time = "" if segment.start is None else f"[{stamp(segment.start).partition('.')[0]}] "
        paragraphs.append(time + (f"{segment.speaker}: " if segment.speaker else "") + segment.text)
    return "\n\n".join(paragraphs) + "\n"


FORMATS = {
    "vtt": Format("vtt", "text/vtt", write_vtt),
    "srt": Format("srt", "application/x-subrip", write_srt),
    "json": Format("json", "application/json", write_json),
    "text": Format("txt", "text/plain", write_text),
}


def _header(export: Export) -> list[str]:
    date = export.published and export.published.isoformat()
    fields = {"Title": tidy(export.title), "Date": date, "Language": export.language}
    return [f"{name}: {value}" for name, value in fields.items() if value]


def _captions(segment: Segment) -> Iterator[Cue]:
    anchors = unpack(segment.time_map)
    speaker = segment.speaker and tidy(segment.speaker)
    if not anchors:
        yield Cue(segment.text, speaker=speaker)
    for found in _CAPTION.finditer(segment.text) if anchors else ():
        start = interpolate(anchors, found.start())
        yield Cue(found[0], start, max(interpolate(anchors, found.end()), start + 1), speaker)


def _timed_captions(export: Export) -> list[Cue]:
    if not all(segment.time_map for segment in export.segments):
        raise BadInput("This transcript has no times, which captions need. Export it as text or JSON.")
    cues = [cue for segment in export.segments for cue in _captions(segment)]
    return sorted(cues, key=lambda cue: cue.start or 0)


def _span(cue: Cue, decimal_mark: str) -> str:
    return f"{stamp(cue.start or 0, decimal_mark)} --> {stamp(cue.end or 0, decimal_mark)}"


def _escaped_for_vtt(text: str) -> str:
    return html.escape(text, quote=False).replace("{\\", "&#123;\\")


def _escaped_for_srt(text: str) -> str:
    """SRT defines no escapes, so only what a player might take for markup is touched."""
    text = ENTITY.sub(lambda entity: f"&amp;{entity[0][1:]}", text)
    return _OPENS_MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", text).replace("-->", "--&gt;")


def _seconds(time: int | None) -> float | None:
    return None if time is None else time / 1000


def _without_nulls(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}
