"""Replace and delete files that someone may have open. Windows refuses that, where other systems allow it."""

import time
from collections.abc import Callable
from pathlib import Path

_IN_USE = (5, 32)  # ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION.
_PATIENCE_SECONDS = 10


def move(source: Path, target: Path) -> Path:
    """Put a file or folder in another's place in one step, and return that place."""
    _when_closed(lambda: source.replace(target))
    return target


def delete(path: Path) -> None:
    """Delete a file, if it is there."""
    _when_closed(lambda: path.unlink(missing_ok=True))


def _when_closed(change: Callable[[], object]) -> None:
    """A reader, or a virus scanner, has a file open only for moments."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            change()
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE or time.monotonic() > deadline:
                raise
        time.sleep(0.02)
