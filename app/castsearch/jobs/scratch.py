"""Temporary folders that do not outlast a killed process.

Each has a note in the data folder that says where it is, and a lock that ends with its process.
"""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

from castsearch.jobs.presence import held
from castsearch.settings import Settings

_PREFIX = ".castsearch-"


@contextlib.contextmanager
def scratch_folder(settings: Settings, parent: Path) -> Iterator[Path]:
    """Yield a new hidden folder in `parent`, and delete it afterwards."""
    clear_abandoned(settings)
    lock = _notes(settings) / f"{uuid.uuid4().hex}.lock"
    with held(lock):
        try:
            lock.with_suffix(".parent").write_bytes(os.fsencode(parent.resolve()))
            folder = parent / f"{_PREFIX}{lock.stem}"
            folder.mkdir(0o700)
            yield folder
        finally:
            _delete(lock)


def clear_abandoned(settings: Settings) -> None:
    """Delete the folders of processes that have gone."""
    for note in _notes(settings).glob("*.parent"):
        with contextlib.suppress(OSError), held(note.with_suffix(".lock")):
            _delete(note.with_suffix(".lock"))


def _notes(settings: Settings) -> Path:
    return settings.data_dir / "scratch"


def _delete(lock: Path) -> None:
    note = lock.with_suffix(".parent")
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(Path(os.fsdecode(note.read_bytes()), f"{_PREFIX}{lock.stem}"))
    note.unlink(missing_ok=True)
