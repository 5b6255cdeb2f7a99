"""LRC, the format of timed lyrics, which whisper.cpp and some recorders write too."""

import re
from itertools import zip_longest

from castsearch_ingest.cues import Transcript
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.formats.captions import read_timed_texts
from castsearch_ingest.transcripts.front_matter import described

_TAG = re.compile(r"^[ \t]*\[(ti|ar|al|au|by|la|lr|re|ve|id|length|offset|tool|#):(.*)\][ \t]*$", re.I | re.MULTILINE)
_TIME = r"\d{1,3}:\d\d\.\d{1,3}"
_STAMP = re.compile(r"\[(\d{1,3}:\d\d(?:[.:]\d{1,3})?)\]")
_LINE = re.compile(rf"^[ \t]*(?P<stamps>(?:{_STAMP.pattern})++)(?P<text>.*)", re.MULTILINE)
_ONLY_IN_LRC = re.compile(rf"^\[{_TIME}\](?:\[{_TIME}\]|.*<{_TIME}>)", re.MULTILINE)


def is_lrc(text: str) -> bool:
    """With no tags, repeated lines or word times, it reads as any timed text does."""
    return bool((_TAG.match(text.lstrip()) and _LINE.search(text)) or _ONLY_IN_LRC.search(text))


def read_lrc(text: str) -> Transcript:
    tags = {name.lower(): value.strip() for name, value in _TAG.findall(text)}
    sooner = int(tags["offset"]) if re.fullmatch(r"[+-]?\d{1,7}", tags.get("offset", "")) else 0
    lines = sorted(
        (
            (max((milliseconds(re.sub(r"(:\d\d):", r"\1.", time)) or 0) - sooner, 0), line["text"])
            for line in _LINE.finditer(text)
            for time in _STAMP.findall(line["stamps"])[:50]
        ),
        key=lambda line: line[0],
    )
    ends = [start for start, _ in lines[1:]]
    cues = read_timed_texts((start, end, said) for (start, said), end in zip_longest(lines, ends))
    return described(cues, {"title": tags.get("ti"), "artist": tags.get("ar"), "language": tags.get("la")})
