"""Back up and restore. A backup is a ZIP file: a manifest, the database as SQLite, and stored audio and uploads."""

import contextlib
import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from castsearch.archive import Archive
from castsearch.index.cache import update_indexes
from castsearch.jobs.idle import IDLE_LOCK
from castsearch.jobs.progress import Progress
from castsearch.jobs.scratch import scratch_folder
from castsearch.settings import Settings
from castsearch.sources.feeds import refresh
from castsearch.stages.audio import recording_path, recordings_dir
from castsearch.stages.base import all_stages
from castsearch.store import backup, listings
from castsearch.store.database import Connection, Database
from castsearch.store.migrate import migrate
from castsearch.store.sources import files
from castsearch_ingest.errors import BadInput, CastsearchError
from castsearch_ingest.files import move

FORMAT = 1
MANIFEST, DATABASE, AUDIO = "castsearch-backup.json", "castsearch.db", "audio"
_UNFINISHED = (".part", ".download")


@dataclass(frozen=True)
class Contents:
    """The manifest."""

    format: int
    episodes: int
    audio_dir: str  # Where the stored files were, since the database names uploads by their whole paths.
    modified: dict[str, int]  # Each stored file's time in nanoseconds. Sync takes a file with another for a new one.


def back_up(archive: Archive, target: Path, progress: Progress, *, with_audio: bool = True) -> Contents:
    """Back up the archive as it is at one moment, while it stays in use. Only a whole backup replaces `target`."""
    _check_target(target)
    with scratch_folder(archive.settings, target.parent) as scratch:
        copy, draft = Path(scratch, DATABASE), Path(scratch, "draft.zip")
        episodes = _copy_database(archive.database, copy, progress)
        # Listed after the copy, so that every file that a row refers to is there.
        stored = list(_stored_files(archive.settings)) if with_audio else []
        with archive.database.read() as connection:
            out = files.removed_below(connection, archive.settings.uploads_dir.resolve())
        removed = {Path(row.folder, row.name) for row in out}  # An older archive's, until a sync deletes them.
        stored = [path for path in stored if path.resolve() not in removed]
        draft.touch(0o600)  # It holds the token and the addresses of private feeds.
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", strict_timestamps=False) as bundle:
                bundle.write(copy, DATABASE, zipfile.ZIP_DEFLATED, compresslevel=1)
                with progress.task("Copying audio", len(stored), "files") as advance:
                    modified = _add_files(bundle, stored, archive.settings.audio_dir, advance)
                contents = Contents(FORMAT, episodes, str(archive.settings.audio_dir.resolve()), modified)
                bundle.writestr(MANIFEST, json.dumps(asdict(contents)))
            file.flush()
            os.fsync(file.fileno())
        move(draft, target)
    return contents


@contextlib.contextmanager
def migrated_sqlite(path: Path) -> Iterator[Database]:
    with contextlib.closing(Database(f"sqlite:///{path}")) as database:
        migrate(database)
        yield database


def _check_target(target: Path) -> None:
    if not target.parent.is_dir():
        raise BadInput(f"There is no folder {target.parent} to put the backup in")
    if target.exists() and not _is_backup(target):
        raise BadInput(f"{target} exists and is not a backup, so it is left alone. Choose another name.")


def _is_backup(path: Path) -> bool:
    return path.is_file() and zipfile.is_zipfile(path) and zipfile.Path(path, MANIFEST).exists()


def _copy_database(database: Database, path: Path, progress: Progress) -> int:
    with migrated_sqlite(path) as copy, copy.write() as target, database.read() as source:
        with progress.task("Copying the database", backup.count_rows(source), "rows") as advance:
            backup.replace_contents(source, target, advance)
        return sum(show.episode_count for show in listings.shows_with_counts(source, owner=True))


def _stored_files(settings: Settings) -> Iterator[Path]:
    for folder in (recordings_dir(settings), settings.uploads_dir):
        for path in sorted(folder.rglob("*")):
            is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)  # An upload under way.
            if path.is_file() and not is_hidden and path.suffix not in _UNFINISHED:
                yield path


def _add_files(
    bundle: zipfile.ZipFile, paths: list[Path], audio_dir: Path, advance: Callable[[float], None]
) -> dict[str, int]:
    modified = {}
    for path in paths:
        name = path.relative_to(audio_dir).as_posix()
        # Its episode may have been removed since the listing.
        with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
            modified[name] = os.fstat(file.fileno()).st_mtime_ns
            with bundle.open(f"{AUDIO}/{name}", "w", force_zip64=True) as entry:
                shutil.copyfileobj(file, entry, 2**20)
        advance(1)
    return modified


def restore(archive: Archive, source: Path, progress: Progress, *, replace: bool) -> Contents:
    """Unpack and check the whole backup, and then replace the database's contents in one transaction."""
    data_dir, audio_dir = archive.settings.data_dir, archive.settings.audio_dir
    with archive.database.read() as connection:
        if backup.holds_anything(connection) and not replace:
            raise BadInput(
                "This archive is not empty. Add --replace to discard what it holds for what the backup does."
            )
    audio_dir.mkdir(parents=True, exist_ok=True)
    with (
        _no_jobs(archive),
        scratch_folder(archive.settings, data_dir) as near_data,
        scratch_folder(archive.settings, audio_dir) as near_audio,
    ):
        contents = _unpack(source, near_data, near_audio, progress)
        with (
            _undoable_moves() as move_undoably,
            migrated_sqlite(near_data / DATABASE) as saved,
            saved.read() as rows,
            archive.database.write() as target,
        ):
            discarded = _file_marks(target, archive.settings)
            with progress.task("Restoring the database", backup.count_rows(rows), "rows") as advance:
                backup.replace_contents(rows, target, advance)
            backup.move_paths(target, Path(contents.audio_dir), audio_dir.resolve())
            # Before the commit, so that no restored episode ever plays the discarded archive's sound.
            restored = _file_marks(target, archive.settings)
            others = [path for path, mark in discarded.items() if restored.get(path) != mark]
            for number, path in enumerate(filter(Path.is_file, [*others, *(audio_dir / n for n in contents.modified)])):
                move_undoably(path, near_audio / "discarded" / str(number))
            for name in contents.modified:
                move_undoably(near_audio / AUDIO / name, audio_dir / name)
    update_indexes(archive, progress)
    return contents


def _file_marks(connection: Connection, settings: Settings) -> dict[Path, object]:
    """Return, for each stored file that the database knows, something that differs if its content does."""
    copies = {recording_path(settings, each): mark for each, mark in backup.recording_marks(connection).items()}
    return {**copies, **backup.file_digests(connection, settings.uploads_dir.resolve())}


@contextlib.contextmanager
def _undoable_moves() -> Iterator[Callable[[Path, Path], None]]:
    """Yield a function that moves a file. If the block fails, every file goes back."""
    with contextlib.ExitStack() as undo:

        def move_undoably(source: Path, target: Path) -> None:
            target.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(move, move(source, target), source)

        yield move_undoably
        undo.pop_all()


@contextlib.contextmanager
def _no_jobs(archive: Archive) -> Iterator[None]:
    """Hold every job's lock, so that none that began on the old contents writes into the new."""
    with contextlib.ExitStack() as stack:
        locks = ("sync", IDLE_LOCK, refresh.LOCK, *(stage.name for stage in all_stages()))
        if not all(stack.enter_context(archive.database.lock(name)) for name in locks):
            raise CastsearchError("A sync or a training is running. Let it end, or stop it, and then restore.")
        yield


def _unpack(source: Path, near_data: Path, near_audio: Path, progress: Progress) -> Contents:
    try:
        with zipfile.ZipFile(source) as bundle:
            contents = _read_manifest(bundle.read(MANIFEST))
            bundle.extract(DATABASE, near_data)
            with progress.task("Unpacking audio", len(contents.modified), "files") as advance:
                for name, modified in contents.modified.items():
                    os.utime(bundle.extract(f"{AUDIO}/{name}", near_audio), ns=(modified, modified))
                    advance(1)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise BadInput(f"{source} is not a Castsearch backup, or is damaged or cut short: {error}") from error
    return contents


def _read_manifest(data: bytes) -> Contents:
    stored = json.loads(data)
    if stored["format"] > FORMAT:
        raise CastsearchError("The backup was made by a newer Castsearch. Upgrade this one to restore it.")
    contents = Contents(**stored)
    if any(Path(name).anchor or ".." in Path(name).parts for name in contents.modified):
        raise ValueError("it names a file outside the audio folder")
    return contents
