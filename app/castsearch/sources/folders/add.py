"""Add files and folders with the owner's options, and rescan them on every sync. No episode is ever deleted here."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions, Report
from castsearch.sources.folders.apply import store_changes
from castsearch.sources.folders.names import printable
from castsearch.sources.folders.options import Given, apply_options, resolve_options, restore_removed
from castsearch.sources.folders.scan import Listing, list_named, walk
from castsearch.sources.folders.write import STAGE
from castsearch.store import problems, shows
from castsearch.store.database import Connection
from castsearch.store.sources import files, folders
from castsearch.store.sources.files import KnownFile

FOLDER_STAGE = "folder"


def add_path(archive: Archive, path: Path, options: AddOptions, progress: Progress) -> Report:
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long.)
        return add_files(archive, [path], options, progress)
    top = path.resolve()
    return _add(archive, [top], list(_walk(archive, top)), options, progress, is_folder=True)


def add_files(archive: Archive, paths: Iterable[Path], options: AddOptions, progress: Progress) -> Report:
    """Add single files, in one scan."""
    report, named = Report(), []
    for path in paths:
        if os.path.isfile(path):  # noqa: PTH113
            named.append(path.absolute().parent.resolve() / path.name)
        else:
            cause = "it is not an ordinary file" if os.path.exists(path) else "there is no such file or folder"  # noqa: PTH110
            report.failures.append(f"{printable(path)}: {cause}")
    if named:
        report.absorb(_add(archive, named, _list_files(named), options, progress, is_folder=False))
    return report


def _add(
    archive: Archive,
    paths: Sequence[Path],
    listings: Sequence[Listing],
    options: AddOptions,
    progress: Progress,
    is_folder: bool,
) -> Report:
    """Nothing is published or brought back before the scan has said which episode each file is."""
    with archive.database.write() as connection:
        given = resolve_options(connection, options, is_folder)
        for path in paths:
            folders.remember(connection, path, is_folder, given)
        hiding = given if given.get("private") else {}  # First, so that nothing new is public meanwhile.
        changed = apply_options(connection, _rows_of(connection, listings) if hiding else [], is_folder, hiding)
    report = store_changes(archive, listings, progress, is_sync=False)
    with archive.database.write() as connection:
        rows, places = _rows_of(connection, listings), [each.folder for each in listings if each.groups]
        any_restored = restore_removed(connection, places, rows, is_folder, given)
    if any_restored:
        report.absorb(replace(store_changes(archive, listings, progress, is_sync=False), unchanged=0, failures=[]))
    with archive.database.write() as connection:
        rows = _rows_of(connection, listings) if any_restored else rows
        changed = min(changed + apply_options(connection, rows, is_folder, given), report.unchanged)
        report.updated, report.unchanged = report.updated + changed, report.unchanged - changed
        report.notes += _notes(connection, listings, _rows_of(connection, listings) if given else rows, given)
    if not rows and not report.failures:
        report.failures.append(f"{printable(paths[0])}: it holds no transcripts or audio")
    return report


def rescan_folders(archive: Archive, progress: Progress) -> Report:
    with archive.database.read() as connection:
        added = folders.all_added(connection)
    tops = [Path(row.path) for row in added if row.is_folder]
    listed: dict[Path, Listing] = {}
    for top in tops:
        if top not in listed and top.is_dir():
            listed |= {listing.folder: listing for listing in _walk(archive, top)}
    for named in _list_files(Path(row.path) for row in added if not row.is_folder):
        whole = listed.get(named.folder, named)
        groups = {group.stem: group for group in (*whole.groups, *named.groups)}
        listed[named.folder] = replace(whole, groups=list(groups.values()))
    report = store_changes(archive, list(listed.values()), progress, is_sync=True)
    _note_missing(archive, tops)
    return report


def _list_files(paths: Iterable[Path]) -> list[Listing]:
    names = defaultdict(set)
    for path in paths:
        names[path.parent].add(path.name)
    return [list_named(folder, names[folder]) for folder in names if folder.is_dir()]


def _rows_of(connection: Connection, listings: Sequence[Listing]) -> list[KnownFile]:
    rows = []
    for listing in listings:
        if stems := {group.stem for group in listing.groups}:
            rows += [row for row in files.of_folder(connection, listing.folder) if row.stem in stems]
    return rows


def _walk(archive: Archive, top: Path) -> Iterator[Listing]:
    return walk(top, left_out=(archive.settings.data_dir, archive.settings.audio_dir))


def _notes(connection: Connection, listings: Sequence[Listing], rows: Sequence[KnownFile], given: Given) -> list[str]:
    found = (shows.get(connection, show_id) for show_id in sorted({row.show_id for row in rows if row.episode_id}))
    notes = [f"{show.title} is private: it is visible only with the token." for show in found if show and show.private]
    if rows and not notes and given.get("private"):
        notes.append("The episode is private: it is visible only with the token.")
    if documents := [listing.folder / name for listing in listings for name in listing.documents]:
        others = f" and {len(documents) - 1} more like it" if len(documents) > 1 else ""
        notes.append(f"Passed over {printable(documents[0])}{others}. Save transcripts as plain text to add them.")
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
