"""Sort a folder's files into episodes, by their names alone."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from castsearch.sources.folders.names import AUDIO_EXTENSIONS, Kind, is_markdown, side_file_of, split_name
from castsearch_ingest.details.file_names import companions, is_generic, says_notes, split_subtitle_suffix

READER_VERSION = 1  # A higher one has the next sync read every file again.

# whisper.cpp writes talk.mp3.vtt; Zoom, talk.cc.vtt and talk_1280x720.mp4.
SAME_SPEECH = re.compile(rf"(?<=.)(?:\.(?i:{'|'.join(AUDIO_EXTENSIONS)}|transcript|cc)|_\d{{3,4}}x\d{{3,4}})\Z")


@dataclass(frozen=True, slots=True)
class File:
    name: str
    kind: Kind
    size: int
    modified: int
    inode: int
    is_named: bool  # The owner asked for this very file, so it is never passed over in silence.


@dataclass(slots=True)
class Group:
    """The files of one episode."""

    folder: Path
    stem: str
    files: list[File]
    side_files: list[File] = field(default_factory=list)  # They describe it, and have no say in which episode it is.
    is_alone: bool = False  # It is its folder's only episode.
    is_translation: bool = False  # Another episode has the same speech, in another language.
    home: Path | None = None  # Where each episode has a folder: the one that holds them all.

    @property
    def is_named(self) -> bool:
        return any(file.is_named for file in self.files)

    @property
    def stamp(self) -> int:
        """A number that changes with the side files, and with the way that files are read."""
        marks = [(file.name, file.size, file.modified) for file in self.side_files]
        return zlib.crc32(ascii(marks).encode(), READER_VERSION)


ByStem = dict[str, list[File]]


def grouped(folder: Path, files: Sequence[File], *, is_whole: bool = False) -> list[Group]:
    """Return the episodes. With `is_whole`, these are all the folder's files, so one may be its only episode."""
    by_stem: ByStem = defaultdict(list)
    for file in files:
        if file.kind is not Kind.SIDE:
            by_stem[split_name(file.name)[0]].append(file)
    _join_versions(by_stem)
    translations = _join_subtitles(by_stem)
    _join_companions(by_stem)
    only = _join_generic(by_stem) if is_whole else None
    groups = [Group(folder, stem, members, [], stem == only, stem in translations) for stem, members in by_stem.items()]
    if sides := [file for file in files if file.kind is Kind.SIDE]:
        groups += [Group(folder, split_name(file.name)[0], [file]) for file in _attach(sides, groups)]
    return groups


def _join_versions(by_stem: ByStem) -> None:
    versions = Counter(SAME_SPEECH.sub("", stem) for stem in by_stem)
    for stem in list(by_stem):
        if (shared := SAME_SPEECH.sub("", stem)) != stem and versions[shared] > 1:
            by_stem[shared] += by_stem.pop(stem)


def _join_subtitles(by_stem: ByStem) -> set[str]:
    """Join the tracks of each language, and one language to the recording. Return the stems of the translations."""
    openings = Counter(stem.partition(".")[0] for stem in by_stem)
    tracks = defaultdict(list)
    for stem in sorted(by_stem):
        if "." in stem and openings[stem.partition(".")[0]] > 1 and not _has_recording(by_stem[stem]):
            bare, language = split_subtitle_suffix(stem)
            if bare != stem:
                tracks[bare, (language or "").partition("-")[0]].append(stem)

    def precedence(track: tuple[str, str]) -> tuple[bool, bool, bool]:
        is_original = any(stem.endswith("-orig") for stem in tracks[track])
        return not is_original, all(".forced" in stem for stem in tracks[track]), track[1] != "en"

    translations, languages = set(), Counter(bare for bare, _ in tracks)
    for bare, language in sorted(tracks, key=precedence):
        stems = tracks[bare, language]
        files, beside = [file for stem in stems for file in by_stem.pop(stem)], by_stem.get(bare, [])
        is_wanted = _lacks_transcript(beside) and (_has_recording(beside) or not _lacks_transcript(files))
        by_stem[bare if beside and (is_wanted or not language) else stems[0]] += files
        if language and (beside or languages[bare] > 1):
            translations.add(stems[0])
    return translations


def _join_companions(by_stem: ByStem) -> None:
    for stem, owner in sorted(companions(by_stem).items(), key=lambda pair: says_notes(pair[0])):
        if owner in by_stem and not _has_recording(by_stem[stem]) and _fit(stem, by_stem[stem], by_stem[owner]):
            by_stem[owner] += by_stem.pop(stem)


def _join_generic(by_stem: ByStem) -> str | None:
    """Join names such as "transcript" and "audio", and return the stem of the folder's only episode, if it has one."""
    stems = sorted(stem for stem, files in by_stem.items() if any(file.kind is not Kind.UNKNOWN for file in files))
    generic = [stem for stem in stems if is_generic(stem)]
    named = [stem for stem in stems if stem not in generic]
    if not stems or len(named) > 1:
        return None
    owner, *others = named + generic
    if named and not all(_fit(stem, by_stem[stem], by_stem[owner]) for stem in others):
        return None
    for stem in others:
        by_stem[owner] += by_stem.pop(stem)
    return owner


def _fit(stem: str, files: Collection[File], others: Collection[File]) -> bool:
    """Whether files add to others, and do not rival their recording or transcript."""
    if _has_recording(files):
        return not _has_recording(others) and (_lacks_transcript(files) or _lacks_transcript(others))
    return says_notes(stem) or _lacks_transcript(others) or (stem == "index" and _lacks_transcript(files))


def _has_recording(files: Iterable[File]) -> bool:
    return any(file.kind is Kind.AUDIO for file in files)


def _lacks_transcript(files: Iterable[File]) -> bool:
    """Markdown is as likely to be notes."""
    return all(file.kind is Kind.AUDIO or is_markdown(file.name) for file in files)


def _attach(side_files: Sequence[File], groups: Sequence[Group]) -> list[File]:
    """Give each side file to its episodes. Return those that were named without one, to be tried as transcripts."""
    answering = defaultdict(list)
    for group in groups:
        stems = {group.stem, split_subtitle_suffix(group.stem)[0], *(split_name(file.name)[0] for file in group.files)}
        for stem in (*stems, *[""] * group.is_alone):
            answering[stem].append(group)
    wanted = {file: side_file_of(file.name)[0] for file in side_files}
    numbered = companions({*(group.stem for group in groups), *(f"{stem} notes" for stem in wanted.values())})
    left = []
    for file, stem in wanted.items():
        owners = answering.get(stem) or answering.get(numbered.get(f"{stem} notes", "/"), [])
        if file.is_named and not any(group.is_named for group in owners):
            left.append(file)
        else:
            for group in owners:
                group.side_files.append(file)
    return left
