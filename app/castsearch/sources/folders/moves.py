"""Recognises files and folders that have moved, so that their episodes are not added again."""

import contextlib
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from castsearch.sources.folders.read import ReadGroup, digest_of
from castsearch.sources.folders.scan import Group, Listing, mark_of
from castsearch.store.database import Connection, Database
from castsearch.store.sources import files, folders
from castsearch.store.sources.files import KnownFile

Place = tuple[Path, str]  # A folder and a stem.

_FILES_COMPARED = 30


def follow_folder(database: Database, listing: Listing) -> None:
    """For a folder that is new to us. As a whole it is recognised even if some of its files changed on the way."""
    digests = {}
    for file in [file for group in listing.groups[:_FILES_COMPARED] for file in group.files]:
        with contextlib.suppress(OSError):
            digests[file.name] = digest_of(listing.folder / file.name, file)
    with database.read() as connection:
        old = _former_place(connection, digests)
    if old:
        with database.write() as connection:
            if not files.knows_folder(connection, listing.folder):
                files.move_folder(connection, old, listing.folder)
                _carry_show(connection, old, listing.folder)
                _carry_privacy(connection, old, listing.folder)


def _former_place(connection: Connection, digests: dict[str, str]) -> Path | None:
    votes = Counter(
        folder
        for name, digest in digests.items()
        for folder in {row.folder for row in files.twins(connection, digest, name) if row.name == name and is_gone(row)}
    )
    for folder, same in votes.most_common(1):
        known = files.of_folder(connection, Path(folder))
        if all(map(is_gone, known)) and same * 2 >= sum(row.name in digests for row in known):
            return Path(folder)
    return None


def _carry_show(connection: Connection, old: Path, new: Path) -> None:
    show_id = folders.options_at(connection, old).get("show_id") or folders.show_of(connection, old)
    if show_id:
        folders.set_show(connection, new, show_id)


def _carry_privacy(connection: Connection, old: Path, new: Path) -> None:
    """A tree that was added as private stays so, also for the folders that appear in it later."""
    while old.name == new.name != "" and not old.parent.exists() and folders.options_at(connection, old.parent):
        old, new = old.parent, new.parent
    if folders.options_at(connection, old).get("private") and "private" not in folders.options_at(connection, new):
        folders.remember(connection, new, True, {"private": True})


def free_reused_names(database: Database, known: Sequence[tuple[Listing, Sequence[KnownFile]]]) -> None:
    """When files are renumbered or rotated, a name that we know holds another episode, and content must decide."""
    astray: dict[Place, list[KnownFile]] = defaultdict(list)
    changed: dict[Place, Group] = {}
    for listing, rows in known:
        marks = set(map(mark_of, rows))
        settled = {group.stem for group in listing.groups if any(mark_of(file) in marks for file in group.files)}
        changed |= {(listing.folder, group.stem): group for group in listing.groups if group.stem not in settled}
        for row in rows:
            if row.stem not in settled and row.episode_id and not files.is_set_aside(row):
                astray[listing.folder, row.stem].append(row)
    # Moving a file keeps its size and time, so few files need reading.
    origins = {(row.size, row.modified, row.digest): place for place, rows in astray.items() for row in rows}
    stamps = {key[:2] for key in origins}
    freed = {place for place, rows in astray.items() if place not in changed and rows[0].removed}
    for place, group in changed.items():
        for file in (file for file in group.files if (file.size, file.modified) in stamps):
            with contextlib.suppress(OSError, KeyError):
                origin = origins[file.size, file.modified, digest_of(group.folder / file.name, file)]
                freed |= {place, origin} & changed.keys()
    if freed := freed & astray.keys():
        with database.write() as connection:
            for place in freed:
                files.set_aside(connection, astray[place])


def follow_group(connection: Connection, group: Group) -> list[KnownFile]:
    """The known files of a group's episode. Its stem changes as files come and go: talk.en.vtt joins talk.mp3."""
    names = {file.name for file in group.files}
    rows = files.of_stems(connection, group.folder, {group.stem} | files.stems_of(connection, group.folder, names))
    # An episode stays with the files that keep its stem, and one that leaves them starts afresh.
    kept = {row.stem for row in rows if row.stem != group.stem and row.name not in names and not is_gone(row)}
    files.replace(connection, [row for row in rows if row.stem in kept and row.name in names], [])
    return sorted((row for row in rows if row.stem not in kept), key=lambda row: row.stem != group.stem)


def follow_file(connection: Connection, reading: ReadGroup, may_be_copy: bool) -> KnownFile | None:
    """The known file that one of these is. Equal content alone is not enough while the other file is still there."""
    folder = reading.group.folder
    for name, digest in reading.digests.items():
        for row in files.twins(connection, digest, name):
            # A file that has left the rest of its episode behind is a new one.
            if is_gone(row) and all(map(is_gone, rows := files.of_stems(connection, Path(row.folder), [row.stem]))):
                files.replace(connection, rows, [])
                return row
            if may_be_copy and (row.name, Path(row.folder).name) == (name, folder.name):
                return row
    return None


def is_gone(row: KnownFile) -> bool:
    return not os.path.lexists(Path(row.folder, row.name))
