"""Scan: find the listed files that have changed, plan which episode each is, and store them in batches."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from castsearch.archive import Archive
from castsearch.identity.folder_moves import moved_folders
from castsearch.identity.plan import Action, Known, KnownFiles, Presence, Seen, plan
from castsearch.jobs import retry
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.sources.folders.changes import (
    Changes,
    describe_known,
    describe_seen,
    digests_of,
    find_changes,
    folder_inode,
    look_for_unlisted,
)
from castsearch.sources.folders.grouping import Group
from castsearch.sources.folders.homes import Homes
from castsearch.sources.folders.names import Kind, printable
from castsearch.sources.folders.read import ReadGroup, read_group
from castsearch.sources.folders.scan import Listing
from castsearch.sources.folders.write import STAGE, EpisodeWriter
from castsearch.stages.fingerprint.backfill import open_screen
from castsearch.store import problems
from castsearch.store.database import Connection
from castsearch.store.sources import files, fingerprints, folders, holds

_BATCH_EPISODES, _BATCH_BYTES = 500, 4 * 2**20  # A transaction short enough to keep no other writer waiting.
_BATCHES_KEPT = 16  # In memory, between planning and storing. The others are read twice.
_RECORDINGS_HEARD = 50  # With more, and none to compare them with, their fingerprints wait for `sync`.


def store_changes(archive: Archive, listings: Sequence[Listing], progress: Progress, *, is_sync: bool) -> Report:
    """Read and store the files that differ from their rows. Outside a sync, those that failed are read again too.

    Uploads are scanned apart from the owner's own files: nothing moves there, and they wait for no long scan.
    """
    report, uploads = Report(), archive.settings.uploads_dir.resolve()
    for of_uploads in (False, True):
        if (part := [each for each in listings if each.folder.is_relative_to(uploads) == of_uploads]) or is_sync:
            with archive.database.lock("uploaded files" if of_uploads else "files", wait=True):
                report.absorb(_scan(archive, part, progress, is_sync, of_uploads))
    unread = (each for each in listings if each.error)
    report.failures += [
        f"{printable(each.folder)}: it cannot be read: {each.error.strerror}" for each in unread if each.error
    ]
    return report


def _scan(archive: Archive, listings: Sequence[Listing], progress: Progress, is_sync: bool, of_uploads: bool) -> Report:
    with archive.database.read() as connection:
        failed = problems.of_stage(connection, STAGE)
        rows = files.below(connection, archive.settings.uploads_dir.resolve(), negated=not of_uploads)
    retried = {path for path, problem in failed.items() if not is_sync or retry.FILES.is_due(problem)}
    changes = find_changes(rows, listings, retried, again=not is_sync)
    report = Report(unchanged=changes.unchanged)
    if changes.groups or is_sync:
        look_for_unlisted(changes)
    if changes.groups:
        with progress.task("Reading files", len(changes.groups), "episodes") as advance:
            _Storing(archive, changes, report, set(failed), of_uploads).run(advance)
    _settle(archive, changes, listings, is_sync)
    return report


class _Read(NamedTuple):
    group: Group
    seen: Seen
    reading: ReadGroup | None  # None where it was not kept.


class _Storing:
    def __init__(self, archive: Archive, changes: Changes, report: Report, failed: set[str], of_uploads: bool) -> None:
        self._database, self._changes, self._report, self._failed = archive.database, changes, report, failed
        self._screen, self._of_uploads = open_screen(archive), of_uploads
        self._held: list[int] = []
        with self._database.read() as connection:
            self._folders = folders.with_shows(connection)
            places = {(str(each.folder), each.stem) for each in changes.groups} if of_uploads else changes.rows.keys()
            self._known = KnownFiles(describe_known(connection, changes, places))
            recordings = sum(any(file.kind is Kind.AUDIO for file in group.files) for group in changes.groups)
            is_compared = bool(self._known.loose) or fingerprints.any_guarded_sound(connection)
        self._listens = is_compared or recordings <= _RECORDINGS_HEARD

    def run(self, advance: Callable[[float], None]) -> None:
        """Where files may have moved, all batches are planned together. Otherwise each is stored as it is read."""
        batches = list(_batches(self._changes.groups))
        for together in [batches] if self._known.loose else [[batch] for batch in batches]:
            read = [self._read(batch, keep=number < _BATCHES_KEPT) for number, batch in enumerate(together)]
            actions = self._plan([each.seen for batch in read for each in batch])
            for batch in read:
                self._write(batch, actions)
                advance(len(batch))
        with self._database.read() as connection:
            self._report.notes += holds.notes(connection, self._held)

    def _read(self, batch: Sequence[Group], keep: bool) -> list[_Read]:
        with self._database.read() as connection:
            homes = Homes(connection, self._folders)
            assigned = ["show_id" in homes.options_for(group) for group in batch]
        read = []
        for group, has_show in zip(batch, assigned, strict=True):
            digests, reading = digests_of(group), read_group(group)
            seen = describe_seen(reading, digests, listen=self._listens, has_show=has_show, is_upload=self._of_uploads)
            read.append(_Read(group, seen, reading if keep else None))
        return read

    def _plan(self, seen: Sequence[Seen]) -> dict[Seen, Action]:
        """Plan, and make room: shows go to their folders' new places, and names that others take are freed."""
        with self._database.read() as connection:
            nearest = cache(lambda wanted: self._screen.nearest(connection, wanted))
            actions = dict(zip(seen, plan(self._known, seen, nearest), strict=True))
        with self._database.write() as connection:
            if sources := [each for action in actions.values() if (each := action.follows or action.copies)]:
                homes = Homes(connection, self._folders)
                described = homes.describe({each.folder for each in (*sources, *seen)})
                for new, old in sorted(moved_folders(described, self._known.lived_in, actions).items()):
                    homes.take_over(Path(new), Path(old), described[old].show_id)
            self._report.notes += self._left_over(actions)
            for files_seen, action in actions.items():
                self._free_names(connection, files_seen, action.follows)
        return actions

    def _left_over(self, actions: dict[Seen, Action]) -> Iterator[str]:
        """Name the episodes whose files have all become part of another. Only the owner removes one."""
        heirs = {new: action.follows.episode_id for new, action in actions.items() if action.follows}
        followed = set(heirs.values())
        left = [
            f"{old.episode_id} (now {heir})"
            for new, heir in heirs.items()
            for old in self._known.at_place(new)
            if old.episode_id not in followed and not old.is_removed and old.files.items() <= new.files.items()
        ]
        if left:
            yield f"These episodes' files have joined others, so you may remove them: {', '.join(left)}."

    def _free_names(self, connection: Connection, new: Seen, own: Known | None) -> None:
        changes = self._changes
        for place in changes.places_taken_by(new) - {own and (own.folder, own.stem)}:
            changes.rows[place] = files.set_aside(connection, changes.rows[place])
            changes.presence[place] = Presence.VANISHED

    def _write(self, batch: Sequence[_Read], actions: dict[Seen, Action]) -> None:
        readings = [each.reading or _read_again(each) for each in batch]
        with self._database.write() as connection:
            writer = EpisodeWriter(connection, Homes(connection, self._folders), self._report, self._failed)
            for (_, seen, _), reading in zip(batch, readings, strict=True):
                if reading:
                    old = actions[seen].follows if seen.files else None
                    replaced = self._changes.rows.pop((old.folder, old.stem)) if old else []
                    if episode_id := writer.write(reading, seen, actions[seen], replaced):
                        self._known.add_stored(seen, episode_id)
            self._held += self._screen.check(connection) + writer.finish()


def _read_again(read: _Read) -> ReadGroup | None:
    """None if the files have changed since they were planned for. The next scan takes them."""
    reading = read_group(read.group)
    return reading if digests_of(read.group) == read.seen.files else None


def _batches(groups: Sequence[Group]) -> Iterator[list[Group]]:
    """What may be a copy of a file in the batch starts the next, where the original is known."""
    batch: dict[tuple[str, str, int], Group] = {}
    size = 0
    for group in groups:
        key = (group.folder.name, group.stem, group.files[0].size)
        if key in batch or len(batch) == _BATCH_EPISODES or size >= _BATCH_BYTES:
            yield list(batch.values())
            batch, size = {}, 0
        batch[key] = group
        size += sum(min(file.size, _BATCH_BYTES) for file in group.files)
    yield list(batch.values())


def _settle(archive: Archive, changes: Changes, listings: Sequence[Listing], is_sync: bool) -> None:
    """Record what the scan saw of the files that it did not store. It comes last, so a killed scan doubts again."""
    listed = {str(listing.folder) for listing in listings}
    vanished = [
        row
        for place, rows in changes.rows.items()
        if changes.presence.get(place) is Presence.VANISHED and (is_sync or place[0] in listed)
        for row in rows
    ]
    inodes = {path: folder_inode(path) for path in listed}
    present = set(inodes.values())
    with archive.database.read() as connection:
        known = folders.with_shows(connection).values()
    # One whose inode has turned up under another name keeps it, so that it is still known there.
    renumbered = [each for each in known if inodes.get(each.path) and (each.inode is None or each.inode not in present)]
    if vanished or changes.touched or renumbered:
        with archive.database.write() as connection:
            files.set_marks(connection, changes.touched)
            files.mark_gone(connection, vanished)
            for folder in renumbered:
                folders.set_show(connection, Path(folder.path), folder.show_id, inodes[folder.path])
