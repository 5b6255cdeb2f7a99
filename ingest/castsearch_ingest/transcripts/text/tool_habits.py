"""What particular tools put in a text export is rewritten in the usual way, or dropped if nobody said it."""

import re
from itertools import pairwise

from castsearch_ingest.transcripts.clock import CLOCK, milliseconds, stamp
from castsearch_ingest.transcripts.text.labels import LABEL

_NOT_SPEECH = re.compile(
    r"Transcribed by https://otter\.ai\s*\Z|^SUMMARY KEYWORDS *\n[^:\n]*\n(?:\s*SPEAKERS *\n.*\n)?"
    r"|^(?:Meeting|Transcription) ended after \d\d:\d\d:\d\d[^\w\n]*$"  # Google Meet
    r"|^This editable transcript was computer generated and might contain errors\..{0,80}"
    r"|^AI-generated content may be incorrect\.?[ \t]*$|^.{1,80} (?:started|stopped) transcription[ \t]*$"  # Teams
    r"|^(?:Search transcript|Sync to video time)[ \t]*$"  # YouTube
    r"|\((?:Transcribed by TurboScribe|This file is longer than 30 minutes)[^()]{0,150}\)",
    re.MULTILINE,
)
_SECONDS = (
    re.compile(r"^ *\[ *(\d{1,6}\.\d+)s? *--?> *(\d{1,6}\.\d+)s?\]", re.MULTILINE),  # faster-whisper
    re.compile(r"^(\d{1,6}[.,]\d{6})\t(\d{1,6}[.,]\d{6})(?:\t|$)", re.MULTILINE),  # Audacity
)
_TIME_AFTER_LABEL = re.compile(rf"^([^:\n]{{1,60}}:)[ \t]+({CLOCK})[ \t]++(?=\S)(?![ap]\.?m\b)", re.MULTILINE)
# The rows of a table with no header.
_TIME_NAME_TEXT = re.compile(rf"^\[?(?P<time>{CLOCK})\]?\t(?P<name>[^\t\n:]{{1,40}}):?\t(?=\S)", re.MULTILINE)
_NAME_TIME_TEXT = re.compile(rf"^(?P<name>[^\t\n:]{{1,40}}):?\t\[?(?P<time>{CLOCK})\]?\t(?=\S)", re.MULTILINE)
_NOSCRIBE_TURN = re.compile(r"^(S\d\d)\b.*//S\d\d.*", re.MULTILINE)
_NOSCRIBE_OVERLAP = re.compile(r"//(S\d\d[^/]*)(?://|$)")
_ENOUGH_TIMES = 5
_LATEST_OPENING_MS = 60_000


def without_habits(text: str) -> str:
    text = _NOT_SPEECH.sub("", text)
    text = _NOSCRIBE_TURN.sub(lambda turn: _NOSCRIBE_OVERLAP.sub(rf"\n\1\n{turn[1]}: ", turn[0]), text)
    for pattern in (_TIME_NAME_TEXT, _NAME_TIME_TEXT) if "\t" in text else ():
        text = pattern.sub(r"[\g<time>] \g<name>: ", text)
    for pattern in _SECONDS:
        if pattern.match(text.lstrip()) or len(pattern.findall(text)) > 1:  # Once, in prose, it is a range of numbers.
            text = pattern.sub(_stamped, text)
    return _TIME_AFTER_LABEL.sub(r"\1 [\2] ", text) if _times_follow_labels(text) else text


def _stamped(span: re.Match[str]) -> str:
    return f"[{' --> '.join(stamp(milliseconds(seconds) or 0) for seconds in span.groups())}] "


def _times_follow_labels(text: str) -> bool:
    """Temi and Fireflies write "Ada: 10:30 text" in every turn. In a few turns, it is a time that was said."""
    times = [milliseconds(time) or 0 for _, time in _TIME_AFTER_LABEL.findall(text)]
    if len(times) < 2 or (len(times) < _ENOUGH_TIMES and times[0] > _LATEST_OPENING_MS):
        return False
    labels = sum(bool(LABEL.match(line)) for line in text.split("\n"))
    return 1 + sum(before <= after for before, after in pairwise(times)) > labels / 2
