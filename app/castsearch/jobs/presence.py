"""Tell whether the process that left a file is still alive, even from another container."""

import contextlib
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def held(lock: Path) -> Iterator[None]:
    """Hold a lock that ends with this process, and then delete its file. Raise TimeoutError if someone has it."""
    import filelock  # Slow to import, and reading needs none.

    with contextlib.ExitStack() as afterwards, filelock.FileLock(lock, timeout=0, thread_local=False):
        afterwards.callback(_remove, lock)  # Windows deletes no file that is open.
        yield


def _remove(lock: Path) -> None:
    with contextlib.suppress(OSError):
        lock.unlink()
