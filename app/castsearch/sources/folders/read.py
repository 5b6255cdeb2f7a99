"""Reads the files of one episode: its audio, and its richest transcript."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from castsearch.sources.folders.names import AUDIO_EXTENSIONS, Kind, date_of, printable, split_name
from castsearch.sources.folders.scan import File, Group
from castsearch.text.languages import language_code
from castsearch_ingest.cues import Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.segments import Segment, cut_into_segments
from castsearch_ingest.transcripts import LARGEST_TRANSCRIPT, NotATranscript, UnknownFormat, read_transcript


@dataclass
class ReadGroup:
    group: Group
    title: str
    published: datetime | None
    language: str | None = None
    segments: list[Segment] = field(default_factory=list)
    audio: Path | None = None
    failures: dict[str, str] = field(default_factory=dict)  # The cause, by name.


def read_group(group: Group) -> ReadGroup:
    reading = ReadGroup(group, printable(group.stem).strip() or "Untitled", date_of(group.stem))
    transcripts = []
    for file in group.files:
        try:
            transcripts += _read(group, file)
        except OSError as error:
            reading.failures[file.name] = f"it cannot be read: {error.strerror}"
        except BadInput as error:
            if _is_worth_reporting(error, file, group):
                reading.failures[file.name] = str(error)
    recordings = [file.name for file in group.files if file.kind is Kind.AUDIO and file.name not in reading.failures]
    if recordings:
        reading.audio = group.folder / min(recordings, key=lambda name: AUDIO_EXTENSIONS.index(split_name(name)[1]))
    if transcripts:
        _take_transcripts(reading, _richest_first(transcripts))
    return reading


def _read(group: Group, file: File) -> list[Transcript]:
    if not file.size:
        raise BadInput("it is empty")
    with (group.folder / file.name).open("rb") as stream:
        if file.kind is Kind.AUDIO:
            return []
        data = stream.read(min(file.size, LARGEST_TRANSCRIPT) + 1)
    transcript = read_transcript(data, f".{split_name(file.name)[1]}")
    is_timed = any(cue.start is not None for cue in transcript.cues)
    is_contents_page = file.name.lower() in ("index.html", "index.htm", "index.md")
    return [transcript] if is_timed or file.is_named or (file.kind is Kind.TRANSCRIPT and not is_contents_page) else []


def _is_worth_reporting(error: BadInput, file: File, group: Group) -> bool:
    is_sidecar = isinstance(error, UnknownFormat) and len(group.files) > 1
    return file.is_named or not (file.kind is Kind.UNKNOWN or isinstance(error, NotATranscript) or is_sidecar)


def _richest_first(transcripts: list[Transcript]) -> list[Transcript]:
    """A whole one before an excerpt; then times, speakers and word times, in that order."""
    if len(transcripts) == 1:
        return transcripts
    longest = max(map(_length, transcripts))

    def richness(transcript: Transcript) -> tuple[int, ...]:
        timed = len({cue.start for cue in transcript.cues} - {None})
        has_speakers = any(cue.speaker for cue in transcript.cues)
        length = _length(transcript)
        return length * 2 >= longest, timed > 0, has_speakers, timed, length

    return sorted(transcripts, key=richness, reverse=True)


def _length(transcript: Transcript) -> int:
    return sum(len(cue.text) + 1 for cue in transcript.cues)


def _take_transcripts(reading: ReadGroup, transcripts: list[Transcript]) -> None:
    reading.segments = cut_into_segments(transcripts[0].cues)
    reading.title = next((each.title for each in transcripts if each.title), reading.title)
    reading.language = next(filter(None, (language_code(each.language) for each in transcripts)), None)
    stated = next((each.published for each in transcripts if each.published), None)
    named = reading.published
    # The name gives the date. The file may add the time of day.
    if stated and (not named or (named.date() == stated.date() and stated > named)):
        reading.published = stated
