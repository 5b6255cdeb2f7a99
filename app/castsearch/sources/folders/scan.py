"""Find the episodes in folders, from names and sizes alone."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from castsearch.sources.folders.grouping import SAME_SPEECH, File, Group, grouped
from castsearch.sources.folders.names import Kind, is_document, is_hidden, kind_of, split_name
from castsearch_ingest.details.file_names import (
    holds_episodes,
    is_generic,
    is_numbered,
    read_name,
    says_notes,
    split_subtitle_suffix,
)

# Of a listed file or a stored row: equal while the file is untouched. Swapped files may differ only in the inode.
mark_of = attrgetter("name", "size", "modified", "inode")

_MANY_FOLDERS = 5


@dataclass(frozen=True)
class Listing:
    folder: Path
    groups: list[Group] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # The files that belong to no episode, but for hidden ones.
    error: OSError | None = None


def walk(top: Path, left_out: Collection[Path], *, with_documents: bool = True) -> list[Listing]:
    """List a folder and all below it. Links are followed, and no folder is listed twice."""
    waiting, seen, listings = [top], {path.resolve() for path in left_out} - {top}, []
    while waiting:
        folder = waiting.pop()
        if folder not in seen:
            seen.add(folder)
            listing, below = _list(folder, named=(), is_whole=True, with_documents=with_documents)
            waiting += sorted((Path(os.path.realpath(folder / name)) for name in below), reverse=True)
            listings.append(listing)
    _find_homes(top, listings)
    return listings


def list_named(folder: Path, names: Collection[str], *, is_whole: bool, with_documents: bool) -> Listing:
    """List the episodes that these files belong to. Unless the whole folder was added, only namesakes may join them."""
    listing, _ = _list(folder, names, is_whole, with_documents)
    return Listing(folder, [group for group in listing.groups if group.is_named], error=listing.error)


def inode_of(status: os.stat_result) -> int:
    """Cut to what a database's integer holds."""
    return status.st_ino % 2**63


def _list(folder: Path, named: Collection[str], is_whole: bool, with_documents: bool) -> tuple[Listing, list[str]]:
    try:
        with os.scandir(folder) as found:
            entries = {entry.name: entry for entry in found}
    except OSError as error:
        return Listing(folder, error=error), []
    if not is_whole:
        beginnings = {_beginning(name) for name in named}
        namesakes = (name for name in entries if _beginning(name) in beginnings)
        entries = {name: entries[name] for name in namesakes if name in named or not _may_be_personal(name)}
    below, files, present = [], [], []
    for name, entry in sorted(entries.items()):
        kind, is_named = kind_of(name), name in named
        try:
            if entry.is_dir():
                below += [] if is_hidden(name) else [name]
                continue
            present += [] if is_hidden(name) else [name]
            is_read = is_named or (kind is not Kind.OTHER and (with_documents or not is_document(name)))
            if is_read and entry.is_file():
                status = entry.stat()
                files.append(File(name, kind, status.st_size, status.st_mtime_ns, inode_of(status), is_named))
        except OSError:
            files.append(File(name, kind, 0, 0, 0, is_named=True))  # Reading it will fail too, and say why.
    groups = grouped(folder, [file for file in files if file.size or file.is_named], is_whole=is_whole)
    taken = {file.name for group in groups for file in (*group.files, *group.side_files)}
    return Listing(folder, groups, [name for name in present if name not in taken]), below


def _may_be_personal(name: str) -> bool:
    """Naming a transcript does not publish the notes beside it, unless they are show notes."""
    return says_notes(split_name(name)[0]) and not re.search("show.?notes", name, re.IGNORECASE)


def _beginning(name: str) -> str:
    return SAME_SPEECH.sub("", split_name(name.partition(".")[0])[0])


def _find_homes(top: Path, listings: Sequence[Listing]) -> None:
    """Tell an episode's own folder from a show that has one episode so far: by its names, or by those beside it."""
    beside = defaultdict(list)
    for listing in listings:
        if listing.groups and listing.folder.parent.is_relative_to(top):
            beside[listing.folder.parent].append(listing)
    for home, siblings in beside.items():
        singles = [group for listing in siblings for group in listing.groups if group.is_alone]
        numbered = sum(is_numbered(group.folder.name) for group in singles)
        is_the_rule = len(singles) >= max(_MANY_FOLDERS, 0.8 * len(siblings)) or holds_episodes(home.name)
        while home != top and holds_episodes(home.name):
            home = home.parent
        for group in singles:
            if is_the_rule or _is_named_by_its_folder(group) or (numbered > 1 and is_numbered(group.folder.name)):
                group.home = home


def _is_named_by_its_folder(group: Group) -> bool:
    folder = read_name(group.folder.name).title
    stems = (split_name(file.name)[0] for file in group.files)
    return any(map(is_generic, stems)) or read_name(split_subtitle_suffix(group.stem)[0]).title == folder
