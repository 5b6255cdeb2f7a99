"""Clear away what a removed episode leaves outside its rows: its upload, the indexes, and SQLite's log."""

import glob
from pathlib import Path

from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.settings import Settings
from castsearch.stages.base import Run, Stage
from castsearch.store.database import Connection
from castsearch.store.sources import files, fingerprints, folders
from castsearch.store.sources.files import KnownFile
from castsearch_ingest.files import delete

UPLOADS_LOCK = "uploads"


def erase_after_removal(archive: Archive) -> None:
    if archive.settings.cache_dir.exists():
        from castsearch.index.cache import update_indexes

        update_indexes(archive, Progress(on_screen=False, data_dir=archive.settings.data_dir))
    _erase(archive)


def delete_removed_uploads(archive: Archive) -> None:
    """Call it with the uploads' lock."""
    with archive.database.read() as connection:
        rows = _ready(connection, archive.settings)
    if rows:
        from castsearch_ingest.details.side_files import side_file_name

        for path in (Path(row.folder, row.name) for row in rows):
            for beside in path.parent.glob(f"{glob.escape(path.stem)}.*"):
                if (side := side_file_name(beside.name)) and side[0] == path.stem:
                    delete(beside)
            delete(path)
        with archive.database.write() as connection:
            for row in rows:
                folders.forget(connection, Path(row.folder, row.name))
                files.mark_gone(connection, files.set_aside(connection, [row]))


def _ready(connection: Connection, settings: Settings) -> list[KnownFile]:
    """One that was removed before there were fingerprints waits until a scan has read it."""
    rows = files.removed_below(connection, settings.uploads_dir.resolve())
    known = {each.episode_id for each in fingerprints.of_episodes(connection, {row.episode_id for row in rows})}
    return [row for row in rows if row.inode is not None or row.episode_id in known]


def _erase(archive: Archive) -> None:
    with archive.database.read() as connection:
        any_uploads = bool(_ready(connection, archive.settings))
    if any_uploads:
        with archive.database.lock(UPLOADS_LOCK, wait=True):
            delete_removed_uploads(archive)
    archive.database.empty_log()


def _run(run: Run, deadline: float) -> bool:
    """Finish what a removal could not: it was killed, or a reader kept the log in use."""
    _erase(run.archive)
    return False


STAGE = Stage(
    "erase",
    "Erasing removed uploads",
    order=1000,
    pending=lambda connection, settings: {row.episode_id for row in _ready(connection, settings)},
    run=_run,
    forget=lambda connection, episode_id: None,
    after_removal=erase_after_removal,
)
