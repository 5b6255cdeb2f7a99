"""Finds the episodes in folders, from names and sizes alone."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from castsearch.sources.folders.names import AUDIO_EXTENSIONS, Kind, is_hidden, kind_of, split_name

# whisper.cpp writes talk.mp3.vtt; Zoom, talk.cc.vtt and talk_1280x720.mp4; video downloaders, talk.en-orig.vtt.
_SAME_SPEECH = re.compile(
    rf"(?<=.)(?:\.(?i:{'|'.join(AUDIO_EXTENSIONS)}|transcript|cc)|(?<=\.[a-z]{{2}})-orig|_\d{{3,4}}x\d{{3,4}})\Z"
)
_LANGUAGE = re.compile(r"\.[a-z]{2}(?:-\w{2,4})?\Z")

# Of a listed file or a stored row: equal while the file is untouched. Swapped files may differ only in the inode.
mark_of = attrgetter("name", "size", "modified", "inode")


@dataclass(frozen=True, slots=True)
class File:
    name: str
    kind: Kind
    size: int
    modified: int
    inode: int
    is_named: bool  # The owner asked for this very file, so it is never passed over in silence.


@dataclass(frozen=True, slots=True)
class Group:
    """The files of one episode."""

    folder: Path
    stem: str
    files: list[File]


@dataclass(frozen=True)
class Listing:
    folder: Path
    groups: list[Group] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    error: OSError | None = None


def walk(top: Path, left_out: Collection[Path]) -> Iterator[Listing]:
    """Links are followed, and no folder is listed twice."""
    waiting, seen = [top], {path.resolve() for path in left_out} - {top}
    while waiting:
        folder = waiting.pop()
        if folder not in seen:
            seen.add(folder)
            listing, below = _list(folder, named=None)
            waiting += sorted((Path(os.path.realpath(folder / name)) for name in below), reverse=True)
            yield listing


def list_named(folder: Path, names: Collection[str]) -> Listing:
    """The episodes that these files belong to."""
    return _list(folder, named=names)[0]


def inode_of(status: os.stat_result) -> int:
    """Cut to what a database's integer holds."""
    return status.st_ino % 2**63


def _list(folder: Path, named: Collection[str] | None) -> tuple[Listing, list[str]]:
    try:
        with os.scandir(folder) as found:
            entries = {entry.name: entry for entry in found}
    except OSError as error:
        return Listing(folder, error=error), []
    if named is not None:
        beginnings = {_beginning(name) for name in named}
        entries = {name: entry for name, entry in entries.items() if _beginning(name) in beginnings}
    below, files, documents = [], [], []
    for name, entry in sorted(entries.items()):
        kind, is_named = kind_of(name), name in (named or ())
        try:
            if entry.is_dir():
                below += [] if is_hidden(name) else [name]
            elif kind is Kind.DOCUMENT and not is_named:
                documents.append(name)
            elif (is_named or kind is not Kind.OTHER) and entry.is_file():
                status = entry.stat()
                files.append(File(name, kind, status.st_size, status.st_mtime_ns, inode_of(status), is_named))
        except OSError:
            files.append(File(name, kind, 0, 0, 0, is_named=True))  # Reading it will fail too, and say why.
    groups = grouped(folder, [file for file in files if file.size or file.is_named])
    stems = {group.stem for group in groups}
    wanted = [group for group in groups if named is None or any(file.is_named for file in group.files)]
    return Listing(folder, wanted, [name for name in documents if split_name(name)[0] not in stems]), below


def _beginning(name: str) -> str:
    return _SAME_SPEECH.sub("", split_name(name.partition(".")[0])[0])


def grouped(folder: Path, files: list[File]) -> list[Group]:
    """Sort a folder's files into episodes."""
    by_stem = defaultdict(list)
    for file in files:
        by_stem[split_name(file.name)[0]].append(file)
    versions = Counter(_SAME_SPEECH.sub("", stem) for stem in by_stem)
    for stem in list(by_stem):
        if (shared := _SAME_SPEECH.sub("", stem)) != stem and versions[shared] > 1:
            by_stem[shared] += by_stem.pop(stem)
    originals = {split_name(file.name)[0].removesuffix("-orig") for file in files if "-orig." in file.name}
    # One language's captions go with the audio. Each translation is an episode of its own.
    for stem in sorted(by_stem, key=lambda stem: (stem not in originals, not stem.endswith(".en"), stem)):
        beside = by_stem.get(_LANGUAGE.sub("", stem), [])
        if beside and _is_audio(beside) and not _is_audio(by_stem[stem]):
            beside += by_stem.pop(stem)
    return [Group(folder, stem, members) for stem, members in by_stem.items()]


def _is_audio(files: list[File]) -> bool:
    return all(file.kind is Kind.AUDIO for file in files)
