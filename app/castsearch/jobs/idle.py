"""Tell work that is done in idle time when to give way."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from castsearch.archive import Archive
from castsearch.settings import Settings
from castsearch.store import archive as archive_row
from castsearch.store.database import Connection

IDLE_LOCK = "idle"  # Held by the one sync that does the idle work, which lets go of the lock of syncs meanwhile.

_SHORTEST_TURN_SECONDS = 60  # Going round the stages after each of many short episodes would take most of the time.


def waiting_sync(settings: Settings) -> Path:
    """Return the file by which a server says that it will start a sync as soon as its present one has ended."""
    return settings.data_dir / "sync.waiting"


class Lull:
    """The time for which the archive stays as it is now. Any change to it, by any process, may bring other work."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._change = archive, self._last_change(archive)
        self._began, self.has_made_work = time.monotonic(), False

    def has_news(self) -> bool:
        return self._last_change(self._archive) != self._change

    def is_over(self) -> bool:
        return self.has_news() or waiting_sync(self._archive.settings).exists()

    def should_pause(self) -> bool:
        """Say whether the other stages should now take up what the idle work itself has changed."""
        return self.has_made_work and time.monotonic() - self._began >= _SHORTEST_TURN_SECONDS

    @contextlib.contextmanager
    def write(self) -> Iterator[Connection]:
        """Open a transaction of the idle work's own, which does not end the lull."""
        with self._archive.database.write() as connection:
            before = archive_row.get(connection).last_change
            yield connection
            after = archive_row.get(connection).last_change
        self._change = after if before == self._change else self._change
        self.has_made_work |= after != before

    @staticmethod
    def _last_change(archive: Archive) -> int:
        with archive.database.connect() as connection:
            return archive_row.get(connection).last_change
