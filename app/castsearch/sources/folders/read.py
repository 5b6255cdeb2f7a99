"""Read the files of one episode: its audio, its richest transcript, and what they and its side files say of it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from castsearch.sources.folders.grouping import File, Group
from castsearch.sources.folders.names import AUDIO_EXTENSIONS, Kind, printable, side_file_of, split_name
from castsearch_ingest.cues import Transcript
from castsearch_ingest.details.episode import describe
from castsearch_ingest.details.file_names import says_notes
from castsearch_ingest.details.record import NOTHING, Details
from castsearch_ingest.details.recordings import Recording, read_recording, read_subtitle_track
from castsearch_ingest.details.side_files import Role, SideFile, read_as_notes, read_side_file
from castsearch_ingest.errors import BadInput
from castsearch_ingest.segments import Segment, cut_into_segments
from castsearch_ingest.transcripts import LARGEST_TRANSCRIPT, NotATranscript, UnknownFormat, read_transcript

_ABOUT_THE_FOLDER = re.compile(r"(?i:index\.(?:html?|md))|[A-Z_]{6,}\.md")  # Such as CONTRIBUTING.md.
_FEWEST_BYTES_A_SECOND = 1  # Speech takes about 15, so less is no transcript of the recording.


@dataclass
class ReadGroup:
    group: Group
    details: Details = NOTHING
    segments: list[Segment] = field(default_factory=list)
    audio: Path | None = None
    failures: dict[str, str] = field(default_factory=dict)  # The cause, by name.


def read_group(group: Group) -> ReadGroup:
    reading = ReadGroup(group)
    contents, recordings = {}, []
    for file in group.files:
        with _noting_failure(reading, file):
            if file.kind is Kind.AUDIO:
                _bytes_of(group, file, limit=0)
                recordings.append(file)
            else:
                contents[file] = _bytes_of(group, file)
    recordings.sort(key=lambda file: AUDIO_EXTENSIONS.index(split_name(file.name)[1]))
    reading.audio = group.folder / recordings[0].name if recordings else None
    recording = read_recording(reading.audio) if reading.audio else None
    transcripts, side_files = _read_texts(reading, contents, recording)
    for file in recordings if not (transcripts or reading.failures) else ():
        with _noting_failure(reading, file):
            if track := read_subtitle_track(group.folder / file.name):
                transcripts[file.name] = track
    for file in group.side_files:
        with _noting_failure(reading, file):
            if (role := side_file_of(file.name)[1]) is not Role.UNUSED:
                side_files.append(read_side_file(_bytes_of(group, file), role))
    transcripts = _richest_first(transcripts)
    if transcripts:
        reading.segments = cut_into_segments(next(iter(transcripts.values())).cues)
    folder = printable(group.folder.name) if group.is_alone else ""
    reading.details = describe(printable(group.stem), transcripts, side_files, recording, folder=folder)
    if group.is_translation:
        reading.details = replace(reading.details, title=f"{reading.details.title} ({reading.details.language})")
    return reading


@contextmanager
def _noting_failure(reading: ReadGroup, file: File) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reading.failures[file.name] = f"it cannot be read: {error.strerror}"
    except BadInput as error:
        is_beside = len(reading.group.files) > 1 and (isinstance(error, UnknownFormat) or _may_be_slides(file))
        if file.is_named or not (file.kind is Kind.UNKNOWN or isinstance(error, NotATranscript) or is_beside):
            reading.failures[file.name] = str(error)


def _bytes_of(group: Group, file: File, limit: int = LARGEST_TRANSCRIPT) -> bytes:
    if not file.size:
        raise BadInput("it is empty")
    with (group.folder / file.name).open("rb") as stream:
        return stream.read(min(file.size, limit) + 1)


def _read_texts(
    reading: ReadGroup, contents: Mapping[File, bytes], recording: Recording | None
) -> tuple[dict[str, Transcript], list[SideFile]]:
    """Part transcripts from notes. A short text may be either, and is notes if the speech lies elsewhere."""
    transcripts, notes, doubtful = {}, [], []
    is_accompanied = len(reading.group.files) > 1

    def take(file: File) -> None:
        transcript = read_transcript(contents[file], f".{split_name(file.name)[1]}")
        if file.is_named or _counts(file, transcript, is_accompanied):
            transcripts[file.name] = transcript

    for file, data in contents.items():
        with _noting_failure(reading, file):
            if (is_accompanied or not file.is_named) and (side := read_as_notes(data, file.name, is_beside=True)):
                doubtful.append((file, side))
            else:
                take(file)
    has_speech = bool(transcripts or reading.failures)
    for file, side in doubtful:
        is_too_short = recording and file.size < recording.seconds * _FEWEST_BYTES_A_SECOND
        is_said_to_be = is_accompanied and says_notes(split_name(file.name)[0])
        if has_speech or is_too_short or is_said_to_be or read_as_notes(contents[file], file.name, is_beside=False):
            notes.append(side)
        else:
            with _noting_failure(reading, file):
                take(file)
    return transcripts, notes


def _counts(file: File, transcript: Transcript, is_accompanied: bool) -> bool:
    """Whether it is a transcript, and not a page about its folder, a talk's slides, or any file with words."""
    if any(cue.start is not None for cue in transcript.cues):
        return True
    if _ABOUT_THE_FOLDER.fullmatch(file.name) or (_may_be_slides(file) and is_accompanied):
        return bool(transcript.front_matter.published) or len({cue.speaker for cue in transcript.cues} - {None}) > 1
    return file.kind is Kind.TRANSCRIPT


def _may_be_slides(file: File) -> bool:
    return file.name.lower().endswith(".pdf") and "transcri" not in file.name.lower()


def _richest_first(transcripts: dict[str, Transcript]) -> dict[str, Transcript]:
    """A whole one before an excerpt; then times, speakers and word times, in that order."""
    if len(transcripts) <= 1:
        return transcripts
    longest = max(map(_length, transcripts.values()))

    def richness(name: str) -> tuple[int, ...]:
        cues, length = transcripts[name].cues, _length(transcripts[name])
        timed = len({cue.start for cue in cues} - {None})
        return length * 2 >= longest, timed > 0, any(cue.speaker for cue in cues), timed, length

    return {name: transcripts[name] for name in sorted(transcripts, key=richness, reverse=True)}


def _length(transcript: Transcript) -> int:
    return sum(len(cue.text) + 1 for cue in transcript.cues)
