"""Add files and folders with the owner's options, and rescan them on every sync. No episode is ever deleted here."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions, Report
from castsearch.sources.folders.apply import STAGE, known_files, store_changes
from castsearch.sources.folders.moves import follow_folder, free_reused_names
from castsearch.sources.folders.names import printable
from castsearch.sources.folders.scan import Listing, list_named, walk
from castsearch.store import episodes, problems, shows
from castsearch.store.database import Connection
from castsearch.store.sources import files, folders
from castsearch.store.sources.files import KnownFile

FOLDER_STAGE = "folder"


def add_path(archive: Archive, path: Path, options: AddOptions, progress: Progress) -> Report:
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a name that is too long.)
    if not is_folder and not os.path.isfile(path):  # noqa: PTH113
        cause = "it is not an ordinary file" if os.path.exists(path) else "there is no such file or folder"  # noqa: PTH110
        return Report(failures=[f"{printable(path)}: {cause}"])
    path = path.resolve() if is_folder else path.absolute().parent.resolve() / path.name
    listings = list(_walk(archive, path)) if is_folder else [list_named(path.parent, {path.name})]
    with archive.database.write() as connection:
        given = resolve_options(connection, options, is_folder)
        folders.remember(connection, path, is_folder, given)
    _follow_moves(archive, listings if is_folder else [])
    with archive.database.write() as connection:
        rows = [row for listing in listings for row in known_files(connection, listing, is_folder)]
        restore_removed(connection, [each.folder for each in listings if each.groups], rows, is_folder, given)
        changed = apply_options(connection, rows, is_folder, given)  # First, so nothing new is public meanwhile.
    report = store_changes(archive, listings, progress, is_whole=is_folder, again=True)
    with archive.database.write() as connection:
        rows = [row for listing in listings for row in known_files(connection, listing, is_folder)]
        changed += apply_options(connection, rows, is_folder, given)  # For the episodes that have moved here.
        changed = min(changed, report.unchanged)
        report.updated, report.unchanged = report.updated + changed, report.unchanged - changed
        report.notes += _notes(connection, listings, rows, given)
    if not rows and not report.failures:
        report.failures.append(f"{printable(path)}: it holds no transcripts or audio")
    return report


def rescan_folders(archive: Archive, progress: Progress) -> Report:
    with archive.database.read() as connection:
        added = folders.all_added(connection)
    tops = [Path(row.path) for row in added if row.is_folder]
    listed: dict[Path, Listing] = {}
    for top in tops:
        if top not in listed and top.is_dir():
            listed |= {listing.folder: listing for listing in _walk(archive, top)}
    named = defaultdict(set)
    for path in (Path(row.path) for row in added if not row.is_folder):
        named[path.parent].add(path.name)
    _follow_moves(archive, listed.values())
    singles = [list_named(folder, names) for folder, names in named.items() if folder.is_dir()]
    report = store_changes(archive, singles, progress, is_whole=False, again=False)
    report.absorb(store_changes(archive, list(listed.values()), progress, is_whole=True, again=False))
    _note_missing(archive, tops)
    return report


def _walk(archive: Archive, top: Path) -> Iterator[Listing]:
    return walk(top, left_out=(archive.settings.data_dir, archive.settings.audio_dir))


def _follow_moves(archive: Archive, listings: Iterable[Listing]) -> None:
    with archive.database.read() as connection:
        known = [(each, files.of_folder(connection, each.folder)) for each in listings if each.groups]
    free_reused_names(archive.database, known)
    for listing, rows in known:
        if not rows:
            follow_folder(archive.database, listing)


def _notes(
    connection: Connection, listings: Sequence[Listing], rows: Sequence[KnownFile], given: dict[str, Any]
) -> list[str]:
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


def resolve_options(connection: Connection, options: AddOptions, is_folder: bool) -> dict[str, Any]:
    """The options that were given, with a show's name turned into its id."""
    given = {"language": options.language, "private": options.private}
    given = {name: value for name, value in given.items() if value is not None}
    if not options.show:
        return given
    existing = shows.titled(connection, options.show)
    show_id = existing[0].id if existing else shows.create(connection, title=options.show)
    # Episodes that join a show keep their language to themselves, and a single file its privacy too.
    if settings := {name: given[name] for name in given if (name == "private" and is_folder) or not existing}:
        shows.update(connection, show_id, by_owner=True, **settings)
    return given | {"show_id": show_id}


def restore_removed(
    connection: Connection, places: Sequence[Path], rows: Sequence[KnownFile], is_folder: bool, given: dict[str, Any]
) -> None:
    """Adding a folder brings back its show, if that was removed. An episode removed by itself returns when named."""
    restored = [row for row in rows if (not is_folder if row.removed else row.show_removed)]
    if "show_id" not in given:
        homes = {folders.options_at(connection, place).get("show_id") for place in places}
        homes |= {folders.show_of(connection, place) for place in places} | {row.show_id for row in restored}
        for show_id in filter(None, homes):
            _restore_show(connection, show_id)
    for row in restored:
        episodes.update(connection, row.episode_id, removed=False, show_id=given.get("show_id", row.show_id))
    files.mark_stale(connection, restored)


def _restore_show(connection: Connection, show_id: int) -> None:
    """It returns empty, so that adding one file does not bring back all the others."""
    if shows.update(connection, show_id, removed=False):
        for episode_id in episodes.ids_of_show(connection, show_id):
            episodes.update(connection, episode_id, removed=True)


def apply_options(connection: Connection, rows: Sequence[KnownFile], is_folder: bool, given: dict[str, Any]) -> int:
    """Returns how many episodes were changed. A folder's options are its show's; a file's are its episode's."""
    if not given:
        return 0
    kept = {row.episode_id: row.show_id for row in rows if row.episode_id and not row.removed}
    changed_shows = set()
    if is_folder and "show_id" not in given:
        changed_shows = {id_ for id_ in set(kept.values()) if shows.update(connection, id_, by_owner=True, **given)}
    found: dict[int, Any] = {id_: shows.get(connection, id_) for id_ in {*kept.values(), given.get("show_id", 0)}}
    changed = 0
    for episode_id, show_id in kept.items():
        old, show = found[show_id], found[given.get("show_id", show_id)]
        fields = {"show_id": show.id}
        if language := given.get("language") or (old.language if old is not show else None):
            fields["language"] = None if language == show.language else language
        if "private" in given or (old.private and not show.private):
            fields["private"] = given.get("private", True) and not show.private
        changed += episodes.update(connection, episode_id, **fields) or show_id in changed_shows
    return changed
