"""Compare listed files with the stored rows, and describe both sides for `identity.plan`."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from castsearch.identity import fingerprints
from castsearch.identity.digests import digest_of
from castsearch.identity.fingerprints import Fingerprint, of_words
from castsearch.identity.plan import Known, Presence, Seen
from castsearch.identity.screen import unpacked
from castsearch.identity.sound import of_sound
from castsearch.sources.folders.grouping import Group
from castsearch.sources.folders.names import Kind, kind_of, printable
from castsearch.sources.folders.read import ReadGroup
from castsearch.sources.folders.scan import Listing, inode_of, mark_of
from castsearch.store.database import Connection
from castsearch.store.sources import fingerprints as stored_fingerprints
from castsearch.store.sources import holds
from castsearch.store.sources.files import KnownFile
from castsearch_ingest.details.file_names import date_in_name

Place = tuple[str, str]  # A folder and a stem.


@dataclass
class Changes:
    rows: dict[Place, list[KnownFile]]
    groups: list[Group] = field(default_factory=list)  # New, or different from their rows.
    presence: dict[Place, Presence] = field(default_factory=dict)  # Of each place that has rows and was looked at.
    touched: list[KnownFile] = field(default_factory=list)  # With the marks that their unchanged files have now.
    unchanged: int = 0  # Episodes.

    def places_taken_by(self, new: Seen) -> set[Place]:
        """Return the places whose rows have the stem of these files, or one of their names."""
        places = {(new.folder, new.stem), *(self._place_of.get((new.folder, name)) for name in new.files)}
        rows = {place: self.rows[place] for place in places if new.files and place and self.rows.get(place)}
        return {place for place in rows if rows[place][0].stem == place[1]}  # Or they have been set aside.

    @cached_property
    def _place_of(self) -> dict[tuple[str, str], Place]:
        loose = (place for place in self.rows if self.presence[place] is not Presence.HERE)
        return {(row.folder, row.name): place for place in loose for row in self.rows[place]}


def find_changes(
    rows: Iterable[KnownFile], listings: Sequence[Listing], retried: Collection[str], again: bool
) -> Changes:
    """`retried` are paths to read though they are unchanged. `again` also reads files that have made no episode."""
    changes = Changes({})
    for row in rows:
        changes.rows.setdefault((row.folder, row.stem), []).append(row)
    own_episodes = cache(
        lambda: {(row.folder, row.name) for each in changes.rows.values() for row in each if row.episode_id}
    )
    for listing in listings:
        folder = str(listing.folder)
        for group in listing.groups:
            if group.side_files:
                # One that has made an episode may be private or removed, so it describes no other.
                group.side_files = [file for file in group.side_files if (folder, file.name) not in own_episodes()]
            before = changes.rows.get((folder, group.stem))
            if before is None:
                changes.groups.append(group)
                continue
            first = before[0]
            paths = (printable(group.folder / each.name) for each in (*group.files, *group.side_files))
            is_retried = bool(retried) and any(path in retried for path in paths)
            is_same = not is_retried and (first.episode_id or not again) and _is_same(group, before, changes.touched)
            changes.presence[folder, group.stem] = Presence.HERE if is_same else _presence(before, any_left=True)
            if is_same:
                changes.unchanged += bool(first.episode_id) and not (first.removed or first.show_removed)
            else:
                changes.groups.append(group)
    return changes


def _is_same(group: Group, rows: Sequence[KnownFile], touched: list[KnownFile]) -> bool:
    """A file is opened only if its time or inode differs. A removed one is then read, as it may lack a fingerprint."""
    if group.stamp != rows[0].stamp:
        return False
    if set(map(mark_of, group.files)) == set(map(mark_of, rows)):
        touched += rows if rows[0].gone else []
        return True
    files = {file.name: file for file in group.files}
    if (
        rows[0].removed
        or rows[0].show_removed
        or {(f.name, f.size) for f in group.files} != {(r.name, r.size) for r in rows}
    ):
        return False
    if digests_of(group) != {row.name: row.digest for row in rows}:
        return False
    touched += (row._replace(modified=files[row.name].modified, inode=files[row.name].inode) for row in rows)
    return True


def look_for_unlisted(changes: Changes) -> None:
    """Find out what has become of the known files that no listing has."""
    regrouped = {(str(group.folder), file.name) for group in changes.groups for file in group.files}
    for place in changes.rows.keys() - changes.presence.keys():
        rows = changes.rows[place]
        marks = [_mark_on_disk(row) for row in rows]
        is_same = all(mark == (row.size, row.modified) for mark, row in zip(marks, rows, strict=True))
        is_here = is_same and not any((row.folder, row.name) in regrouped for row in rows)
        changes.presence[place] = Presence.HERE if is_here else _presence(rows, any_left=any(marks))


def _mark_on_disk(row: KnownFile) -> tuple[int, int] | None:
    try:
        status = os.stat(f"{row.folder}{os.sep}{row.name}")  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:  # It is out of reach, which is no sign that it has moved.
        return None if "/" in row.name else (row.size, row.modified)
    return status.st_size, status.st_mtime_ns


def _presence(rows: Sequence[KnownFile], any_left: bool) -> Presence:
    return Presence.GONE if rows[0].gone else Presence.CHANGED if any_left else Presence.VANISHED


def describe_known(connection: Connection, changes: Changes, wanted: Collection[Place]) -> list[Known]:
    """Only the episodes whose files are not as they were come with their fingerprints."""
    places = {place: rows for place, rows in changes.rows.items() if rows[0].episode_id and place in wanted}
    standings = holds.standings(connection, {rows[0].episode_id for rows in places.values()})
    loose = {rows[0].episode_id for place, rows in places.items() if changes.presence[place] is not Presence.HERE}
    content: dict[int, dict[fingerprints.Kind, Fingerprint | None]] = defaultdict(dict)
    for stored in stored_fingerprints.of_episodes(connection, loose):
        if fingerprint := unpacked(stored):
            content[stored.episode_id][fingerprint.kind] = fingerprint
    known = []
    for (folder, stem), rows in places.items():
        standing, presence = standings[rows[0].episode_id], changes.presence[folder, stem]
        is_here = presence is Presence.HERE
        known.append(
            Known(
                folder=folder,
                stem=stem,
                files={row.name: row.digest for row in rows},
                inodes=frozenset(row.inode for row in rows),
                date=None if is_here else date_in_name(stem),
                content={} if is_here else _content_of(rows, content[standing.id]),
                episode_id=standing.id,
                presence=presence,
                is_private=standing.private or standing.show_private,
                is_removed=standing.is_out,
                is_corrected=standing.corrected or standing.renamed_in_show,
            )
        )
    return known


def _content_of(
    rows: Sequence[KnownFile], stored: Mapping[fingerprints.Kind, Fingerprint | None]
) -> dict[fingerprints.Kind, Fingerprint | None]:
    """What its files held. Words that were recognised here are in no file, so they cannot have moved."""
    is_audio = {kind_of(row.name.partition("/")[0]) is Kind.AUDIO for row in rows}
    kinds: list[fingerprints.Kind] = ["sound" if each else "words" for each in is_audio]
    return {kind: stored.get(kind) for kind in kinds}


def describe_seen(
    reading: ReadGroup, digests: dict[str, str], *, listen: bool, has_show: bool, is_upload: bool
) -> Seen:
    group = reading.group
    content: dict[fingerprints.Kind, Fingerprint | None] = {}
    if reading.segments:
        content["words"] = of_words(part.text for part in reading.segments)
    if reading.audio:
        content["sound"] = of_sound(reading.audio) if listen else None
    return Seen(
        folder=str(group.folder),
        stem=group.stem,
        files=digests,
        inodes=frozenset(file.inode for file in group.files),
        date=date_in_name(group.stem),
        content=content,
        may_be_copy=not (has_show or is_upload),
        replaces=is_upload,  # Otherwise it would have got another name.
    )


def digests_of(group: Group) -> dict[str, str]:
    """By name, for each file that can be opened."""
    digests = {}
    for file in group.files:
        with contextlib.suppress(OSError):
            digests[file.name] = digest_of(group.folder / file.name, is_audio=file.kind is Kind.AUDIO)
    return digests


def folder_inode(folder: str | Path) -> int | None:
    try:
        return inode_of(os.stat(folder))  # noqa: PTH116
    except OSError:
        return None
