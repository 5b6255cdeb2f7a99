"""Keep uploaded transcripts and recordings among the archive's own files, and add them.

Files are one episode when their names say so. So an upload gets a name that joins no other file, unless the two came
together, say the same, or the owner asked for it.
"""

import filecmp
import itertools
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from castsearch.archive import Archive
from castsearch.identity.fingerprints import Fingerprint, of_words
from castsearch.identity.likeness import is_version
from castsearch.identity.sound import of_sound
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions, Report
from castsearch.jobs.scratch import scratch_folder
from castsearch.sources.folders.add import add_files
from castsearch.sources.folders.grouping import File, grouped
from castsearch.sources.folders.names import Kind, kind_of, safe_name, side_file_of, split_name
from castsearch.sources.folders.options import named_show
from castsearch.stages.erase import UPLOADS_LOCK, delete_removed_uploads
from castsearch.store import listings
from castsearch.store.sources import files, holds
from castsearch_ingest.details.file_names import family
from castsearch_ingest.details.side_files import Role, read_as_notes, read_side_file
from castsearch_ingest.errors import BadInput
from castsearch_ingest.files import delete, move
from castsearch_ingest.transcripts import LARGEST_TRANSCRIPT, read_transcript

LARGEST_UPLOAD = 4 * 2**30
_DEFAULT_SHOW = "Uploads"
_MOST_NOTED = 5
# A side file is kept under its episode's name, so that it goes with no other.
_SIDE_SUFFIXES = {
    Role.CHAPTERS: ".chapters.txt",
    Role.NOTES: ".shownotes.md",
    Role.METADATA: ".info.json",
    Role.DESCRIPTION: ".description",
}


@dataclass(frozen=True)
class _Upload:
    stem: str
    suffix: str
    received: Path

    @property
    def name(self) -> str:
        return self.stem + self.suffix

    @property
    def is_audio(self) -> bool:
        return _is_audio(self.name)


_Sides = dict[_Upload, dict[Role, _Upload]]


def add_upload(archive: Archive, name: str, stream: BinaryIO, options: AddOptions, replaces: bool = False) -> Report:
    """Add one file. Raises BadInput, and keeps nothing, when it cannot be used."""
    report = add_uploads(archive, [(name, stream)], options, replaces)
    if report.failures and not (report.added or report.updated or report.unchanged):
        raise BadInput(report.failures[0])
    return report


def add_uploads(
    archive: Archive, named: Iterable[tuple[str, BinaryIO]], options: AddOptions, replaces: bool = False
) -> Report:
    """Add files that came together. With `replaces`, each goes to the episode uploaded under its name before."""
    report, uploads = Report(), []
    with archive.database.read() as connection:
        show = named_show(connection, options)
    folder = archive.settings.uploads_dir.resolve() / safe_name(show.title if show else options.show or _DEFAULT_SHOW)
    archive.settings.uploads_dir.mkdir(parents=True, exist_ok=True)
    with scratch_folder(archive.settings, archive.settings.uploads_dir) as scratch:
        for number, (name, stream) in enumerate(named):
            stem, extension = split_name(re.split(r"[/\\]", name)[-1])
            upload = _Upload(safe_name(stem), f".{extension}" if extension else "", scratch / str(number))
            try:
                _receive(stream, upload)
                uploads.append(upload)
            except BadInput as error:
                report.failures.append(f"{upload.name}: {error}")
        uploads, sides = _part_side_files(uploads, report)
        if uploads:
            with archive.database.lock(UPLOADS_LOCK, wait=True):
                paths = _place_all(archive, uploads, sides, folder, replaces)
                # "Everyone" is said of what is new. It publishes no episode that a file joins.
                hiding = replace(options, private=options.private or None)
                report.absorb(add_files(archive, paths, hiding, Progress()))
            report.notes = _whereabouts(archive, paths) + [note for note in report.notes if "is private" not in note]
    return report


def _receive(stream: BinaryIO, upload: _Upload) -> None:
    limit = LARGEST_UPLOAD if upload.is_audio else LARGEST_TRANSCRIPT
    with upload.received.open("wb") as saved:
        while piece := stream.read(2**20):
            saved.write(piece)
            if saved.tell() > limit:
                raise BadInput(f"it is larger than the limit of {limit // 2**20:,} MB")
    if not upload.received.stat().st_size:
        raise BadInput("it is empty")
    if upload.is_audio:
        from castsearch_ingest.speech.decoding import SPEECH_RATE, read_whole

        for _ in read_whole(upload.received, SPEECH_RATE):
            pass
    elif kind_of(upload.name) is Kind.SIDE:
        read_side_file(upload.received.read_bytes(), side_file_of(upload.name)[1])
    else:
        read_transcript(upload.received.read_bytes(), upload.suffix)


def _part_side_files(uploads: Sequence[_Upload], report: Report) -> tuple[list[_Upload], _Sides]:
    """Return the transcripts and recordings, and what describes each."""
    speech, sides, placed = [], _Sides(), set()
    by_name = defaultdict(list)
    for upload in uploads:
        by_name[upload.name].append(upload)
    for group in grouped(Path(), [_listed(name) for name in by_name]):
        members = [upload for file in group.files if file.kind is not Kind.SIDE for upload in by_name[file.name]]
        roles = {side_file_of(file.name)[1]: by_name[file.name][0] for file in group.side_files}
        placed |= {file.name for file in group.side_files}
        if members and len({each.name for each in members}) == len(members):  # Or who is described is not known.
            texts = [each for each in members if not each.is_audio]
            if len(texts) > 1 and Role.NOTES not in roles and (notes := next(filter(_is_notes, texts), None)):
                roles[Role.NOTES] = notes
                members.remove(notes)
            sides[members[0]] = roles
        speech += members
    lone = (name for name in by_name if kind_of(name) is Kind.SIDE and name not in placed)
    report.failures += [f"{name}: it describes an episode; upload it together with that" for name in lone]
    return speech, sides


def _is_notes(upload: _Upload) -> bool:
    return bool(read_as_notes(upload.received.read_bytes(), upload.name, is_beside=True))


def _place_all(archive: Archive, uploads: Sequence[_Upload], sides: _Sides, folder: Path, replaces: bool) -> list[Path]:
    delete_removed_uploads(archive)
    folder.mkdir(exist_ok=True)
    present: dict[str, set[str]] = defaultdict(set)  # By beginning, since only those can be one episode.
    for path in folder.iterdir():
        present[_beginning(path.name)].add(path.name)
    paths: list[Path] = []
    for stem, together in _episodes_among(uploads):
        for names in _name_choices(stem, together):
            joined = _joined_by(names, set().union(*(present[_beginning(name)] for name in names)))
            replaced = [
                name
                for name in joined
                if kind_of(name) is not Kind.SIDE and any(each.is_audio == _is_audio(name) for each in together)
            ]
            is_asked_for = replaces and not any(folder / name in paths for name in joined)
            if not joined or is_asked_for or _are_versions(together, names, folder, replaced):
                break
        for name in replaced if replaces else ():
            present[_beginning(name)].discard(name)
            if name not in names:
                delete(folder / name)
        for upload, name in zip(together, names, strict=True):
            paths.append(move(upload.received, folder / name))
            present[_beginning(name)].add(name)
            for role, side in sides.get(upload, {}).items():
                if role in _SIDE_SUFFIXES:
                    shutil.copyfile(side.received, folder / (split_name(name)[0] + _SIDE_SUFFIXES[role]))
    return paths


def _episodes_among(uploads: Sequence[_Upload]) -> Iterator[tuple[str, list[_Upload]]]:
    """Group files as a folder would, but part two recordings, or two transcripts, that differ."""
    by_name = defaultdict(list)
    for upload in uploads:
        by_name[upload.name].append(upload)
    for group in grouped(Path(), [_listed(name) for name in by_name]):
        episodes: list[list[_Upload]] = []
        for upload in (upload for file in group.files for upload in by_name[file.name]):
            home = next((each for each in episodes if _goes_with(upload, each)), None)
            episodes.append([upload]) if home is None else home.append(upload)
        yield from ((group.stem, each) for each in episodes)


def _goes_with(upload: _Upload, others: Sequence[_Upload]) -> bool:
    rivals = [other for other in others if other.is_audio == upload.is_audio]
    return all(other.suffix != upload.suffix and _say_the_same(upload, other.received, other.name) for other in rivals)


def _name_choices(stem: str, together: Sequence[_Upload]) -> Iterator[list[str]]:
    yield [upload.name for upload in together]
    for number in itertools.count(2):
        yield [f"{stem} ({number}){upload.suffix}" for upload in together]


def _joined_by(names: Sequence[str], present: set[str]) -> set[str]:
    """Return the files that would be in one episode with these, or that these would move to another."""
    before, after = (
        {
            file.name: group.stem
            for group in grouped(Path(), list(map(_listed, each)))
            for file in (*group.files, *group.side_files)
        }
        for each in (sorted(present), sorted(present.union(names)))
    )
    stems = {after[name] for name in names}
    return {name for name in present if after[name] in stems or after[name] != before[name]}


def _are_versions(together: Sequence[_Upload], names: Sequence[str], folder: Path, rivals: Sequence[str]) -> bool:
    """Whether they only repeat stored files: byte for byte under the same name, or in another format."""
    return bool(rivals) and all(
        filecmp.cmp(upload.received, folder / name, shallow=False)
        if name in rivals
        else all(_say_the_same(upload, folder / each, each) for each in rivals if _is_audio(each) == upload.is_audio)
        for upload, name in zip(together, names, strict=True)
    )


def _say_the_same(upload: _Upload, path: Path, name: str) -> bool:
    ours, theirs = _fingerprint(upload.received, upload.name), _fingerprint(path, name)
    return bool(ours and theirs and is_version(ours, theirs))


def _fingerprint(path: Path, name: str) -> Fingerprint | None:
    try:
        return (
            of_sound(path)
            if _is_audio(name)
            else of_words(c.text for c in read_transcript(path.read_bytes(), name).cues)
        )
    except BadInput:
        return None


def _whereabouts(archive: Archive, paths: Sequence[Path]) -> list[str]:
    """Say which episode each file went to, and who can see it."""
    lines = []
    with archive.database.read() as connection:
        episode_ids, held = (
            {row.name: row.episode_id for row in files.of_folder(connection, paths[0].parent)},
            holds.ids(connection),
        )
        found = {path.name: listings.episode(connection, episode_ids.get(path.name, 0), owner=True) for path in paths}
    for name, episode in found.items():
        if episode:
            who = "It is held, so only you" if episode.id in held else "Only you" if episode.is_private else "Everyone"
            lines.append(f"{name} is episode {episode.id} of {episode.show_title}. {who} can see it.")
    if rest := [episode for episode in found.values() if episode][_MOST_NOTED:]:
        public = sum(not episode.is_private for episode in rest)
        lines[_MOST_NOTED:] = [f"{len(rest):,} more went to {rest[0].show_title}. Everyone can see {public:,} of them."]
    return lines


def _is_audio(name: str) -> bool:
    return kind_of(name) is Kind.AUDIO


def _beginning(name: str) -> str:
    return family(split_name(name)[0])


def _listed(name: str) -> File:
    return File(name, kind_of(name), size=1, modified=0, inode=0, is_named=True)
