"""Add files and folders with the owner's options, and rescan them on every sync. No episode is ever deleted here."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions, Report
from castsearch.sources.added import Added
from castsearch.sources.folders.apply import store_changes
from castsearch.sources.folders.names import is_other_document, printable, side_file_of
from castsearch.sources.folders.options import Given, apply_options, resolve_options, restore_removed
from castsearch.sources.folders.scan import Listing, list_named, walk
from castsearch.sources.folders.write import STAGE
from castsearch.store import problems, shows
from castsearch.store.database import Connection
from castsearch.store.sources import files, folders
from castsearch.store.sources.files import KnownFile
from castsearch.store.sources.folders import AddedPath
from castsearch_ingest.details.side_files import Role

FOLDER_STAGE = "folder"
_UNUSED = "not a transcript, a recording or a file that describes one"
_UNREADABLE = "in a form that cannot be read; save transcripts as DOCX or text"
_NO_SPEECH = "notes or data with no speech; to have one read as a transcript, name it to `add`"


def add_path(archive: Archive, path: Path, options: AddOptions, progress: Progress) -> Added:
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long.)
        return add_files(archive, [path], options, progress)
    top = path.resolve()
    return _add(archive, [top], _walk(archive, top), options, progress, is_folder=True)


def add_files(archive: Archive, paths: Iterable[Path], options: AddOptions, progress: Progress) -> Added:
    """Add single files, in one scan."""
    report, named = Added(), []
    for path in paths:
        if os.path.isfile(path):  # noqa: PTH113
            named.append(path.absolute().parent.resolve() / path.name)
        else:
            cause = "it is not an ordinary file" if os.path.exists(path) else "there is no such file or folder"  # noqa: PTH110
            report.failures.append(f"{printable(path)}: {cause}")
    if named:
        with archive.database.read() as connection:
            tops = [Path(row.path) for row in folders.all_added(connection) if row.is_folder]
        listings = [
            list_named(folder, names, is_whole=any(map(folder.is_relative_to, tops)), with_documents=True)
            for folder, names in _by_folder(named).items()
        ]
        report.absorb(_add(archive, named, listings, options, progress, is_folder=False))
    return report


def _add(
    archive: Archive,
    paths: Sequence[Path],
    listings: Sequence[Listing],
    options: AddOptions,
    progress: Progress,
    is_folder: bool,
) -> Added:
    """Nothing is published or brought back before the scan has said which episode each file is."""
    with archive.database.write() as connection:
        given = resolve_options(connection, options, is_folder)
        for path in paths:
            folders.remember(connection, path, is_folder, given)
            folders.take_documents(connection, path)
        is_folder = is_folder and not folders.shares_show(connection, paths[0])  # Then it stands for its episode.
        hiding = given if given.get("private") else {}  # First, so that nothing new is public meanwhile.
        changed = apply_options(connection, _rows_of(connection, listings) if hiding else [], is_folder, hiding)
    report = Added()
    report.absorb(store_changes(archive, listings, progress, is_sync=False))
    with archive.database.write() as connection:
        rows, places = _rows_of(connection, listings), [each.folder for each in listings if each.groups]
        any_restored = restore_removed(connection, places, rows, is_folder, given)
    if any_restored:
        report.absorb(replace(store_changes(archive, listings, progress, is_sync=False), unchanged=0, failures=[]))
    with archive.database.write() as connection:
        rows = _rows_of(connection, listings) if any_restored else rows
        changed = min(changed + apply_options(connection, rows, is_folder, given), report.unchanged)
        report.updated, report.unchanged = report.updated + changed, report.unchanged - changed
        report.notes += _notes(connection, _rows_of(connection, listings) if given else rows, given)
        report.episode_ids |= {row.episode_id for row in rows if row.episode_id}
        report.passed_over |= _passed_over(connection, listings, rows)
    if not rows and not report.failures:
        report.failures.append(f"{printable(paths[0])}: it holds no transcripts or audio")
    return report


def rescan_folders(archive: Archive, progress: Progress) -> Report:
    with archive.database.read() as connection:
        added = folders.all_added(connection)
    report = store_changes(archive, _list_added(archive, added), progress, is_sync=True)
    _note_missing(archive, [Path(row.path) for row in added if row.is_folder])
    return report


def _list_added(archive: Archive, added: Sequence[AddedPath]) -> list[Listing]:
    listed: dict[Path, Listing] = {}
    for row in sorted(added, key=lambda row: not row.with_documents):
        if row.is_folder and (top := Path(row.path)) not in listed and top.is_dir():
            listed = {listing.folder: listing for listing in _walk(archive, top, row.with_documents)} | listed
    with_documents = {Path(row.path) if row.is_folder else Path(row.path).parent for row in added if row.with_documents}
    for folder, names in _by_folder(Path(row.path) for row in added if not row.is_folder).items():
        whole = listed.get(folder, Listing(folder))
        takes_documents = not with_documents.isdisjoint((folder, *folder.parents))
        part = list_named(folder, names, is_whole=folder in listed, with_documents=takes_documents)
        taken = {file.name for group in part.groups for file in group.files}
        rest = [group for group in whole.groups if taken.isdisjoint(file.name for file in group.files)]
        home = next((group.home for group in whole.groups if group.home), None)
        listed[folder] = replace(part, groups=rest + [replace(group, home=home) for group in part.groups])
    return list(listed.values())


def _by_folder(paths: Iterable[Path]) -> dict[Path, set[str]]:
    names = defaultdict(set)
    for path in paths:
        names[path.parent].add(path.name)
    return {folder: names[folder] for folder in names if folder.is_dir()}


def _rows_of(connection: Connection, listings: Sequence[Listing]) -> list[KnownFile]:
    rows = []
    for listing in listings:
        if stems := {group.stem for group in listing.groups}:
            rows += [row for row in files.of_folder(connection, listing.folder) if row.stem in stems]
    return rows


def _walk(archive: Archive, top: Path, with_documents: bool = True) -> list[Listing]:
    return walk(top, (archive.settings.data_dir, archive.settings.audio_dir), with_documents=with_documents)


def _passed_over(connection: Connection, listings: Sequence[Listing], rows: Sequence[KnownFile]) -> dict[str, str]:
    """Return why each file that gave nothing did not, unless it failed."""
    reasons = {}
    for listing in listings:
        sides = (file.name for group in listing.groups for file in group.side_files)
        for name in (*listing.others, *(name for name in sides if side_file_of(name)[1] is Role.UNUSED)):
            reasons[printable(listing.folder / name)] = _UNREADABLE if is_other_document(name) else _UNUSED
    reasons |= {printable(Path(row.folder, row.name)): _NO_SPEECH for row in rows if not row.episode_id}
    failed = problems.of_stage(connection, STAGE)
    return {path: reason for path, reason in reasons.items() if path not in failed}


def _notes(connection: Connection, rows: Sequence[KnownFile], given: Given) -> list[str]:
    found = (shows.get(connection, show_id) for show_id in sorted({row.show_id for row in rows if row.episode_id}))
    notes = [f"{show.title} is private: it is visible only with the token." for show in found if show and show.private]
    if rows and not notes and given.get("private"):
        notes.append("The episode is private: it is visible only with the token.")
    if removed := {row.episode_id for row in rows if row.removed}:
        notes.append(f"Left out {len(removed)} that you removed earlier. Add an episode's own file to bring it back.")
    return notes


def _note_missing(archive: Archive, tops: Sequence[Path]) -> None:
    """A folder that is away waits for its return. One whose episodes now lie elsewhere is forgotten."""
    with archive.database.write() as connection:
        missing = set()
        for top in (top for top in tops if not top.is_dir()):
            if files.any_kept_in(connection, top):
                missing.add(printable(top))
            else:
                folders.forget(connection, top)
        waiting = problems.of_stage(connection, FOLDER_STAGE).keys()
        reason = "the folder is missing or not mounted; its episodes are kept"
        for name in missing - waiting:
            problems.record(connection, FOLDER_STAGE, name, name=name, reason=reason, waiting=True)
        for name in waiting - missing:
            problems.clear(connection, FOLDER_STAGE, name)
        for name in problems.of_stage(connection, STAGE):
            if not os.path.lexists(name) and "\ufffd" not in name:
                problems.clear(connection, STAGE, name)
