"""Find the listed episodes that differ from what is stored, and store them in batches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from castsearch.archive import Archive
from castsearch.jobs import retry
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.sources.folders.moves import follow_file, follow_group
from castsearch.sources.folders.names import Kind, printable
from castsearch.sources.folders.privacy import PrivateFiles
from castsearch.sources.folders.read import ReadGroup, read_group
from castsearch.sources.folders.scan import Group, Listing, mark_of
from castsearch.store import episodes, problems, shows
from castsearch.store.database import Connection
from castsearch.store.shows import Show
from castsearch.store.sources import files, folders
from castsearch.store.sources.files import KnownFile
from castsearch.transcripts.save import store_transcript
from castsearch_ingest.errors import BadInput

_BATCH_EPISODES, _BATCH_BYTES = 500, 4 * 2**20  # A transaction short enough to keep no other writer waiting.
STAGE = "file"


@dataclass
class EpisodeWriter:
    """Writes episodes in one transaction, and caches the options and the show that hold at each path."""

    connection: Connection
    report: Report
    failed: set[str]  # The files that have a problem on record.
    private_files: PrivateFiles
    _options: dict[Path, dict[str, Any]] = field(default_factory=dict)
    _shows: dict[tuple[Path, int | None], Any] = field(default_factory=dict)

    def options_for(self, reading: ReadGroup) -> dict[str, Any]:
        group = reading.group
        path = next((group.folder / file.name for file in group.files if file.is_named), group.folder)
        if path not in self._options:
            self._options[path] = folders.options_at(self.connection, path)
        return self._options[path]

    def show_for(self, folder: Path, named_show_id: int | None) -> Show:
        if (folder, named_show_id) not in self._shows:
            show_id = named_show_id or folders.show_of(self.connection, folder) or self._create_show(folder)
            self._shows[folder, named_show_id] = shows.get(self.connection, show_id)
        return self._shows[folder, named_show_id]

    def _create_show(self, folder: Path) -> int:
        show_id = shows.create(self.connection, title=printable(folder.name) or "Files")
        options = folders.options_at(self.connection, folder)
        if self._lies_in_a_private_show(folder):
            options["private"] = True
        if options:
            shows.update(self.connection, show_id, by_owner=True, **options)
        folders.set_show(self.connection, folder, show_id)
        return show_id

    def _lies_in_a_private_show(self, folder: Path) -> bool:
        around = filter(None, (folders.show_of(self.connection, parent) for parent in folder.parents))
        nearest = shows.get(self.connection, next(around, 0))
        return nearest is not None and nearest.private


def store_changes(
    archive: Archive, listings: Sequence[Listing], progress: Progress, is_whole: bool, again: bool
) -> Report:
    """Read and store the files whose size or time differs. `again` also reads those that failed before."""
    report = Report()
    with archive.database.read() as connection:
        failed = problems.of_stage(connection, STAGE)
        retried = {path for path, problem in failed.items() if again or retry.FILES.is_due(problem)}
        changed = [
            group
            for listing in listings
            for group in _changed(listing, known_files(connection, listing, is_whole), retried, again, report)
        ]
        private_files = PrivateFiles(files.private(connection) if changed else [])
    report.failures += [
        f"{printable(each.folder)}: it cannot be read: {each.error.strerror}" for each in listings if each.error
    ]
    with progress.task("ReadGroup files", len(changed), "episodes") as advance:
        for batch in _batches(changed):
            readings = [read_group(group) for group in batch]
            with archive.database.write() as connection:
                writer = EpisodeWriter(connection, report, set(failed), private_files)
                for reading in readings:
                    store_reading(writer, reading)
            advance(len(batch))
    return report


def _changed(
    listing: Listing, rows: Sequence[KnownFile], retried: set[str], again: bool, report: Report
) -> Iterator[Group]:
    known = defaultdict(list)
    for row in rows:
        known[row.stem].append(row)
    for group in listing.groups:
        before = known[group.stem]
        has_episode = any(row.episode_id for row in before)
        is_same = set(map(mark_of, group.files)) == set(map(mark_of, before))
        if is_same and any(row.removed or row.show_removed for row in before):
            continue  # Once changed it is read, though not stored, so that it is still known after a move.
        is_retried = bool(retried) and any(printable(group.folder / file.name) in retried for file in group.files)
        if is_same and not is_retried and (has_episode or not again):
            report.unchanged += has_episode
        else:
            yield group


def _batches(groups: Sequence[Group]) -> Iterator[list[Group]]:
    batch: list[Group] = []
    size = 0
    for group in groups:
        batch.append(group)
        size += sum(min(file.size, _BATCH_BYTES) for file in group.files)
        if len(batch) == _BATCH_EPISODES or size >= _BATCH_BYTES or group is groups[-1]:
            yield batch
            batch, size = [], 0


def known_files(connection: Connection, listing: Listing, is_whole: bool) -> Sequence[KnownFile]:
    if is_whole:
        return files.of_folder(connection, listing.folder)
    return [row for group in listing.groups for row in files.of_stems(connection, listing.folder, [group.stem])]


def store_reading(writer: EpisodeWriter, reading: ReadGroup) -> None:
    connection, group = writer.connection, reading.group
    rows = follow_group(connection, group)
    known = next((row for row in rows if row.episode_id), None)
    episode_id = known.episode_id if known else None
    if reading.segments or reading.audio:
        episode_id = _store_episode(writer, reading, known, rows)
    marks = [
        {"folder": group.folder, "name": file.name, "stem": group.stem, "size": file.size, "modified": file.modified}
        | {"digest": reading.digests[file.name], "episode_id": episode_id}
        for file in group.files
        if file.name in reading.digests
    ]
    files.replace(connection, rows if marks else [], marks)
    _note_failures(writer, reading, episode_id)


def _store_episode(
    writer: EpisodeWriter, reading: ReadGroup, known: KnownFile | None, rows: Sequence[KnownFile]
) -> int | None:
    connection, folder = writer.connection, reading.group.folder
    options = writer.options_for(reading)
    moved = None if known else follow_file(connection, reading, may_be_copy="show_id" not in options)
    if moved and Path(moved.folder).name == folder.name and not folders.show_of(connection, folder):
        folders.set_show(connection, folder, moved.show_id)
    if earlier := known or moved:
        if not (earlier.removed or earlier.show_removed):
            _update(writer, reading, earlier.episode_id, rows, _changes_show(connection, earlier, folder))
        return earlier.episode_id
    show = writer.show_for(folder, options.get("show_id"))
    if show.removed:
        return None
    is_named = any(file.is_named for file in reading.group.files)
    private = not show.private and (
        (is_named and options.get("private"))
        or writer.private_files.are_source_of(reading)
        or writer.private_files.are_rewritten_in(connection, reading)
    )
    episode_id = episodes.create(connection, show.id, **_fields(reading, show, options), private=private)
    if reading.segments:
        store_transcript(connection, episode_id, reading.segments, "file")
    writer.report.added += 1
    return episode_id


def _changes_show(connection: Connection, earlier: KnownFile, folder: Path) -> bool:
    """An episode follows its file to another folder's show, unless the owner had named a show for it."""
    return earlier.folder != str(folder) and folders.show_of(connection, Path(earlier.folder)) == earlier.show_id


def _fields(reading: ReadGroup, show: Show, options: dict[str, Any]) -> dict[str, Any]:
    language = options.get("language") or (None if "language" in show.edited else reading.language)
    return {
        "title": reading.title,
        "published": reading.published,
        "language": None if language == show.language else language,
        "audio_path": str(reading.audio) if reading.audio else None,
        "wants_transcription": not reading.segments,
    }


def _update(
    writer: EpisodeWriter, reading: ReadGroup, episode_id: int, rows: Sequence[KnownFile], changes_show: bool
) -> None:
    connection, options = writer.connection, writer.options_for(reading)
    episode: Any = episodes.get(connection, episode_id)
    old_show = writer.show_for(reading.group.folder, episode.show_id)
    show = writer.show_for(reading.group.folder, options.get("show_id")) if changes_show else old_show
    show = old_show if show.removed else show
    fields: dict[str, Any] = _fields(reading, show, options) | {"show_id": show.id}
    if not show.private and (old_show.private or writer.private_files.are_source_of(reading, other_than=episode_id)):
        fields["private"] = True  # Moving a file does not publish it.
    if not reading.segments and episode.transcript_origin:
        # The text stays when its file is broken or gone. What was recognised from other audio is made again.
        fields = {name: fields[name] for name in fields.keys() - {"language", "wants_transcription"}}
        if episode.transcript_origin == "file":
            del fields["title"], fields["published"]
        elif _has_other_audio(reading, rows):
            fields |= {"wants_transcription": True, "transcript_digest": None}
    changed = episodes.update(connection, episode_id, **fields)
    changed |= bool(reading.segments) and store_transcript(connection, episode_id, reading.segments, "file")
    writer.report.updated += changed
    writer.report.unchanged += not changed


def _has_other_audio(reading: ReadGroup, rows: Sequence[KnownFile]) -> bool:
    heard = {reading.digests.get(file.name) for file in reading.group.files if file.kind is Kind.AUDIO}
    return bool(rows) and not any(row.digest in heard for row in rows)


def _note_failures(writer: EpisodeWriter, reading: ReadGroup, episode_id: int | None) -> None:
    for file in reading.group.files if reading.failures or writer.failed else ():
        path = printable(reading.group.folder / file.name)
        if cause := reading.failures.get(file.name):
            retry.FILES.record(writer.connection, STAGE, BadInput(cause), path, None, episode_id, subject=path)
            writer.report.failures.append(f"{path}: {cause}")
        elif path in writer.failed:
            problems.clear(writer.connection, STAGE, path)
