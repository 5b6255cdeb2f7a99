"""noScribe's HTML, in which an anchor named ts_START_END_SPEAKER holds each piece of speech."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lxml import etree

from castsearch_ingest.cues import Cue
from castsearch_ingest.spacing import tidy
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.speakers import looks_like_name, speaker_name

_ANCHOR = re.compile(r"#?ts_(\d{1,12})_(\d{1,12})(?:_(//)?(.*))?")
# Timestamps, pauses, and the slashes around speech that overlaps another's.
_MARKS = re.compile(r"\[\d\d:\d\d:\d\d\]|\(\.+\)|\(\d+ \w+ [pP]ause\)|(?<!:)//")
_LABEL = re.compile(r"([^:]{1,40}?) ?:(?: |$)")


@dataclass(slots=True)
class _Piece:
    anchor: re.Match[str]
    opens_paragraph: bool
    texts: list[str]


def is_noscribe(page: Any) -> bool:
    return any(map(_anchor, page.iter("a")))


def read_noscribe(page: Any) -> list[Cue]:
    """A speaker who was renamed in the text keeps the code, such as S00, in the anchors. The name is believed."""
    names: dict[str, str] = {}
    cues = []
    for piece in _pieces(page):
        start, end, overlaps, code = piece.anchor.groups("")
        text, speaker = tidy(_MARKS.sub(" ", "".join(piece.texts))), names.get(code, code)
        label = _LABEL.match(text)
        if label and (label[1] == code or (code and (piece.opens_paragraph or overlaps) and looks_like_name(label[1]))):
            text, speaker = text[label.end() :], label[1]
            names[code] = speaker
        if text:
            cues.append(
                Cue(text, milliseconds(int(start) / 1000), milliseconds(int(end) / 1000), speaker_name(speaker))
            )
    return cues


def _anchor(element: Any) -> re.Match[str] | None:
    return _ANCHOR.fullmatch(element.get("name") or element.get("href") or "") if element.tag == "a" else None


def _pieces(page: Any) -> Iterator[_Piece]:
    """What stands above the first anchor is the tool's header. An editor may leave text outside its anchor."""
    piece, is_new_paragraph = None, True
    for event, element in etree.iterwalk(page, events=("start", "end")):
        anchor = _anchor(element) if event == "start" else None
        if anchor and not (piece and piece.anchor.groups() == anchor.groups()):
            yield from [piece] if piece else []
            piece, is_new_paragraph = _Piece(anchor, is_new_paragraph, []), False
        is_new_paragraph = is_new_paragraph or element.tag == "p"
        if piece:
            gap = " " if element.tag in ("p", "br") else ""
            piece.texts += (gap, (element.text if event == "start" else element.tail) or "")
    yield from [piece] if piece else []
