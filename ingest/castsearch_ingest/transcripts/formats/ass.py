"""SubStation Alpha: ASS and SSA."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass

from castsearch_ingest.cues import Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.formats.captions import read_timed_texts
from castsearch_ingest.transcripts.front_matter import described, fields_in

SIGNS = re.compile(r"^[ \t]*\[(?:Script Info|Events)\][ \t]*$", re.IGNORECASE | re.MULTILINE)
_SECTION = re.compile(r"^[ \t]*\[([\w +]+)\][ \t]*$", re.MULTILINE)
_USUAL_COLUMNS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
# After {\p1}, the text is the outline of a drawing. Any other braces hold styles or comments.
_MARKUP = re.compile(r"\{[^{}]*\\p[1-9][^{}]*\}[^{]*|\{[^{}]*\}")


@dataclass(frozen=True, slots=True)
class Event:
    start: int
    end: int | None
    speaker: str
    text: str


def read_ass(text: str) -> Transcript:
    _, *parts = _SECTION.split(text)
    sections = {name.lower(): body for name, body in zip(parts[::2], parts[1::2], strict=True)}
    columns, events = _USUAL_COLUMNS, []
    for line in sections.get("events", "").split("\n"):
        kind, _, values = line.strip().partition(":")
        if kind.lower() == "format":
            columns = [name.strip().replace("actor", "name") for name in values.lower().split(",")[:-1]] + ["text"]
        elif kind.lower() == "dialogue":
            row = dict(zip(columns, values.split(",", len(columns) - 1), strict=False))
            if not row.keys() >= {"start", "text"}:
                raise BadInput(f"the subtitle line {line[:60]!r} lacks some of the fields that its Format line names")
            start, end = milliseconds(row["start"]) or 0, milliseconds(row.get("end"))
            events.append(Event(start, end, row.get("name", ""), row["text"]))
    return described(read_events(events).cues, fields_in(sections.get("script info", "")))


def read_events(events: Iterable[Event]) -> Transcript:
    """A line that is drawn in several layers, for an outline or a shadow, is said once."""
    return Transcript(read_timed_texts(dict.fromkeys((event.start, event.end, _as_webvtt(event)) for event in events)))


def _as_webvtt(event: Event) -> str:
    text = re.sub(r"\\[Nn]", "\n", _MARKUP.sub("", event.text)).replace(r"\h", " ").strip()
    voice = f"<v {html.escape(event.speaker.strip())}>" if event.speaker.strip() and text else ""
    return voice + html.escape(text)
