"""TTML and DFXP, and Apple Podcasts' form of it, whose word spans have no spaces between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.front_matter import described
from castsearch_ingest.transcripts.speakers import speaker_name
from castsearch_ingest.transcripts.text.labels import take_labels
from castsearch_ingest.transcripts.words import glue_tokens

_OFFSET = re.compile(r"(\d+(?:\.\d+)?)(h|ms|m|s|f|t)")
_FRAMES = re.compile(r"(\d+):(\d+):(\d+):(\d+(?:\.\d+)?)")
_NUMBER = re.compile(r"[1-9]\d{0,11}")


@dataclass(frozen=True, slots=True)
class _Document:
    seconds_in: dict[str, float]  # For each unit of time.
    agents: dict[str, str]


def read_ttml(root: Any) -> Transcript:
    about = _attributes(root)
    frames, ticks = _rate(about.get("frameRate"), 30), _rate(about.get("tickRate"), 1)
    agents = {_attributes(agent).get("id", ""): agent.findtext("{*}name") for agent in root.iterfind(".//{*}agent")}
    document = _Document({"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": 1 / frames, "t": 1 / ticks}, agents)
    tokens = (token for body in root.iterfind("{*}body") for token in _tokens(body, Cue(""), 0, document))
    cues = glue_tokens(tokens)
    fields = {"title": root.findtext("{*}head//{*}title"), "language": about.get("lang")}
    return described(cues if any(cue.speaker for cue in cues) else take_labels(cues), fields)


def _tokens(element: Any, around: Cue, origin: int, document: _Document) -> Iterator[Cue]:
    own = _attributes(element)
    begin, end, duration = (_time(own.get(name), document) for name in ("begin", "end", "dur"))
    start = around.start if begin is None else origin + begin
    end = origin + end if end is not None else around.end if duration is None else (start or 0) + duration
    speaker = speaker_name(document.agents.get(own.get("agent", "")) or own.get("agent")) or around.speaker
    here = Cue("", start, end, speaker)
    stands_apart = not element.tag.endswith("span") or "unit" in own
    yield replace(here, text=(" " if stands_apart else "") + (element.text or ""))
    # The standard counts a child's times from its parent's start. Apple and others count them from zero.
    first = next((_time(child.get("begin"), document) for child in element.iterfind("*[@begin]")), None)
    inner_origin = origin if first is None else start if start and first < start else 0
    for child in element:
        if isinstance(child.tag, str) and child.tag.rpartition("}")[2] in ("div", "p", "span", "br"):
            yield from _tokens(child, here, inner_origin, document)
        yield replace(here, text=child.tail or "")


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _rate(value: str | None, default: int) -> int:
    return int(value) if value and _NUMBER.fullmatch(value) else default


def _time(value: str | None, document: _Document) -> int | None:
    if offset := _OFFSET.fullmatch(value or ""):
        return milliseconds(float(offset[1]) * document.seconds_in[offset[2]])
    if clock := _FRAMES.fullmatch(value or ""):
        return milliseconds(
            sum(float(n) * document.seconds_in[unit] for n, unit in zip(clock.groups(), "hmsf", strict=True))
        )
    return milliseconds(value)
