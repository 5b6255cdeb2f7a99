"""NIST's CTM (a word on each line) and STM (an utterance on each line)."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.speakers import speaker_name
from castsearch_ingest.transcripts.words import interleave

_SECONDS = r"(?:\d+(?:[.,]\d*)?|\.\d+)"
_CTM = re.compile(
    rf"(\S+)\s+(\S+)\s+({_SECONDS})\s+({_SECONDS})\s+(\S+)(?:\s+(?:-?[\d.,e-]+|NA)(?:\s+\S+(?:\s+(\S+))?)?)?"
)
_STM = re.compile(rf"(\S+)\s+(\S+)\s+(\S+)\s+({_SECONDS})\s+({_SECONDS})(?:\s+<[^<>]*>)?(?:\s+(.*))?")
_ALTERNATIVES = re.compile(r"\{([^{}/]*)/[^{}]*\}")
_NOT_SPEECH = re.compile(r"<[\w/]+>|ignore_time_segment_in_scoring|(?<!\S)@(?!\S)", re.IGNORECASE)
_LINES_SNIFFED = 20


def is_ctm(text: str) -> bool:
    return _fits(_CTM, text)


def is_stm(text: str) -> bool:
    return _fits(_STM, text)


def _fits(pattern: re.Pattern[str], text: str) -> bool:
    rows = [pattern.fullmatch(line) for _, line in _lines(text[:20_000])][:_LINES_SNIFFED]
    recordings = {row[1] for row in rows if row}
    is_alone = len(rows) == 1 and rows[0] is not None and len(rows[0][2]) == 1
    return (
        bool(rows and rows[0]) and sum(map(bool, rows)) >= 0.8 * len(rows) and (len(recordings) < len(rows) or is_alone)
    )


def read_ctm(text: str) -> Transcript:
    recordings: dict[str, dict[str, list[re.Match[str]]]] = defaultdict(lambda: defaultdict(list))
    for row in _rows(_CTM, text, "CTM"):
        recordings[row[1]][row[2]].append(row)
    return _end_to_end(
        interleave([[_word(row, len(channels) > 1) for row in rows] for rows in channels.values()])
        for channels in recordings.values()
    )


def _word(row: re.Match[str], name_channel: bool) -> Cue:
    start, duration = milliseconds(row[3]) or 0, milliseconds(row[4]) or 0
    speaker = speaker_name(row[6]) or (f"Channel {row[2]}" if name_channel else None)
    return Cue(_NOT_SPEECH.sub("", row[5]), start, start + duration, speaker)


def read_stm(text: str) -> Transcript:
    recordings = defaultdict(list)
    for row in _rows(_STM, text, "STM"):
        if said := _NOT_SPEECH.sub("", _ALTERNATIVES.sub(r"\1", row[6] or "")).strip():
            recordings[row[1]].append(Cue(said, milliseconds(row[4]), milliseconds(row[5]), speaker_name(row[3])))
    return _end_to_end(sorted(cues, key=lambda cue: cue.start or 0) for cues in recordings.values())


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith((";;", "#")) and "<ALT" not in line:
            yield number, line


def _rows(pattern: re.Pattern[str], text: str, kind: str) -> Iterator[re.Match[str]]:
    for number, line in _lines(text):
        if not (row := pattern.fullmatch(line)):
            raise BadInput(f"line {number} does not have the fields of {kind}")
        yield row


def _end_to_end(recordings: Iterable[list[Cue]]) -> Transcript:
    """A file may hold several recordings, each timed from zero. They follow one another, so their words do not mix."""
    cues: list[Cue] = []
    offset = 0
    for recording in recordings:
        cues += (Cue(cue.text, (cue.start or 0) + offset, (cue.end or 0) + offset, cue.speaker) for cue in recording)
        offset += max(cue.end or 0 for cue in recording)
    return Transcript(cues)
