"""YouTube's own caption formats: json3, and the XML of srv1, srv2 and srv3."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.spacing import tidy
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.formats.captions import read_timed_texts, with_speakers
from castsearch_ingest.transcripts.records import Record
from castsearch_ingest.transcripts.words import glue_tokens


def read_json3(document: Record) -> Transcript:
    return _read_events(document["events"])


def read_srv(root: Any) -> Transcript:
    try:
        if paragraphs := root.findall("body/p"):
            return _read_events(map(_event, paragraphs))
        return Transcript(read_timed_texts(map(_timed_text, root.iter("text"))))
    except (ValueError, ArithmeticError) as error:
        raise BadInput("it looks like YouTube's captions, but a time in it is not a number") from error


def _timed_text(element: Any) -> tuple[int, int | None, str]:
    """srv1 counts seconds, and srv2 milliseconds. The text of both is HTML, escaped once more."""
    start = float(element.get("start", 0)) + float(element.get("t", 0)) / 1000
    length = float(element.get("dur", 0)) + float(element.get("d", 0)) / 1000
    return milliseconds(start) or 0, milliseconds(start + length) if length else None, "".join(element.itertext())


def _event(paragraph: Any) -> Record:
    """A paragraph of srv3 as json3 has it."""
    parts, offset = [{"utf8": paragraph.text or ""}], 0
    for span in paragraph:
        offset = int(span.get("t", offset))
        text = "\n" if span.tag == "br" else "".join(span.itertext())
        parts.append({"utf8": text + (span.tail or ""), "tOffsetMs": offset})
    return {"tStartMs": int(paragraph.get("t", 0)), "dDurationMs": int(paragraph.get("d", 0)) or None, "segs": parts}


def _read_events(events: Iterable[Record]) -> Transcript:
    """An event is a caption. Its parts are timed words if a machine wrote it, and rows if a person did."""
    cues: list[Cue] = []
    for event in events:
        parts, start = event.get("segs", []), event.get("tStartMs", 0)
        times = [*(part.get("tOffsetMs", 0) for part in parts), event.get("dDurationMs")]
        spans = pairwise(None if time is None else milliseconds((start + time) / 1000) for time in times)
        words = glue_tokens(Cue(part["utf8"], *span) for part, span in zip(parts, spans, strict=True))
        cues += (replace(word, text=tidy(row)) for word in words for row in word.text.split("\n"))
    return Transcript(with_speakers(cues))
