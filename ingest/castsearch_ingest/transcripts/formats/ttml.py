"""TTML and DFXP, and Apple Podcasts' form of it, whose word spans have no spaces between them."""

import re
from dataclasses import dataclass, replace
from typing import Any

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.front_matter import described
from castsearch_ingest.transcripts.speakers import speaker_name
from castsearch_ingest.transcripts.text.labels import take_labels
from castsearch_ingest.transcripts.words import glue_tokens

_OFFSET = re.compile(r"(\d+(?:\.\d+)?)(h|ms|m|s|f|t)")
_FRAMES = re.compile(r"(\d{1,9}):(\d\d?):(\d\d?):(\d{1,9})(?:\.(\d{1,9}))?")
_NUMBER = re.compile(r"\b[1-9]\d{0,11}\b")
_CONTENT = ("{*}div", "{*}p", "{*}span", "{*}br")
_RUBY_ASIDES = ("text", "textContainer", "delimiter")  # A reading, shown above the word that is said.


class _Clock:
    """A document's time expressions, by TTML2's sections 7.2 and 12.3.1, and its appendix I."""

    def __init__(self, parameters: dict[str, str]) -> None:
        def numbers(name: str) -> list[int]:
            return [int(number) for number in _NUMBER.findall(parameters.get(name, ""))]

        self._nominal, self._subframes = (*numbers("frameRate"), 30)[0], (*numbers("subFrameRate"), 1)[0]
        above, below = (*numbers("frameRateMultiplier"), 1, 1)[:2]
        self._rate = self._nominal * above / below
        ticks = (*numbers("tickRate"), self._rate * self._subframes if numbers("frameRate") else 1)[0]
        self._seconds_in = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": 1 / self._rate, "t": 1 / ticks}
        self._is_timecode = parameters.get("timeBase") == "smpte"
        self._drops_frames = parameters.get("dropMode") == "dropNTSC"

    def read(self, value: str | None) -> int | None:
        if offset := _OFFSET.fullmatch((value or "").strip()):
            return milliseconds(float(offset[1]) * self._seconds_in[offset[2]])
        if not (clock := _FRAMES.fullmatch((value or "").strip())):
            return milliseconds(value)
        hours, minutes, seconds, whole, parts = map(int, clock.groups("0"))
        minutes, frames = hours * 60 + minutes, whole + parts / self._subframes
        if not self._is_timecode:
            return milliseconds(minutes * 60 + seconds + frames / self._rate)
        dropped = 2 * (minutes - minutes // 10) * self._drops_frames
        return milliseconds(((minutes * 60 + seconds) * self._nominal + frames - dropped) / self._rate)


@dataclass(frozen=True, slots=True)
class _Document:
    clock: _Clock
    agents: dict[str, str]
    counts_from_zero: bool


def read_ttml(root: Any) -> Transcript:
    about = _attributes(root)
    agents = {_attributes(agent).get("id", ""): agent.findtext("{*}name") for agent in root.iterfind(".//{*}agent")}
    clock = _Clock(about)
    document, tokens = _Document(clock, agents, _counts_from_zero(root, clock)), list[Cue]()
    for body in root.iterfind("{*}body"):
        _collect(tokens, body, Cue(""), 0, document)
    cues = glue_tokens(tokens)
    fields = {"title": root.findtext("{*}head//{*}title"), "language": about.get("lang")}
    return described(cues if any(cue.speaker for cue in cues) else take_labels(cues), fields)


def _counts_from_zero(root: Any, clock: _Clock) -> bool:
    """The standard counts a child's times from its parent's start. Apple and some others count them from zero.

    That is so if no child begins before its parent does, and by the standard some child would never be shown.
    """
    is_apples, never_shown = False, False
    for child in root.iter(*_CONTENT):
        parent = child.getparent()
        begin, start = clock.read(child.get("begin")), clock.read(parent.get("begin"))
        is_apples = is_apples or "unit" in _attributes(child)
        if begin is None or not start:
            continue
        if begin < start and not is_apples:
            return False
        end, length = clock.read(parent.get("end")), clock.read(parent.get("dur"))
        never_shown = never_shown or (begin >= end - start if end else bool(length and begin >= length))
    return is_apples or never_shown


def _collect(tokens: list[Cue], element: Any, around: Cue, origin: int, document: _Document) -> int:
    """Adds the element's text to `tokens`, and returns when it ends. Its own times count from `origin`."""
    own = _attributes(element)
    begin, end, duration = (document.clock.read(own.get(name)) for name in ("begin", "end", "dur"))
    start = origin + (begin or 0)
    is_timed = (begin, end, duration) != (None, None, None)
    if document.counts_from_zero and begin is None:
        start = around.start or 0
    own_end = min((base + time for base, time in ((origin, end), (start, duration)) if time is not None), default=None)
    speaker = speaker_name(document.agents.get(own.get("agent", "")) or own.get("agent")) or around.speaker
    shown_from = start if is_timed or around.start is not None or start else None
    here = Cue("", shown_from, around.end if own_end is None else own_end, speaker)
    stands_apart = not element.tag.endswith("span") or "unit" in own
    tokens.append(replace(here, text=(" " if stands_apart else "") + (element.text or "")))
    latest = start
    for child in element:
        is_content = isinstance(child.tag, str) and f"{{*}}{child.tag.rpartition('}')[2]}" in _CONTENT
        if is_content and _attributes(child).get("ruby") not in _RUBY_ASIDES:
            inner = 0 if document.counts_from_zero else latest if own.get("timeContainer") == "seq" else start
            latest = max(latest, _collect(tokens, child, here, inner, document))
        tokens.append(replace(here, text=child.tail or ""))
    return latest if own_end is None else own_end


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
