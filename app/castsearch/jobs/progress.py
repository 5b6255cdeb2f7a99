"""Progress, shown on stderr and left in a small file for the library page to read."""

import contextlib
import json
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from castsearch.jobs.presence import held

_FOLDER = "activity"
_DRAWING = threading.RLock()


@dataclass(frozen=True)
class Progress:
    """`Progress()` shows nothing."""

    on_screen: bool = False
    data_dir: Path | None = None

    @contextlib.contextmanager
    def task(self, label: str, total: float | None, unit: str = "") -> Iterator[Callable[[float], None]]:
        """Yield a function to call with each amount of work done."""
        from tqdm import tqdm

        tqdm.set_lock(_DRAWING)  # Its own is shared between processes, and starts one more to watch over it.
        done, noted = 0.0, 0.0
        interval = 0.2 if sys.stderr.isatty() else 5
        layout = "{desc}: {percentage:3.0f}% |{bar:24}| {n:,.0f}/{total:,.0f} {unit} [{elapsed}, {remaining} left]"
        layout = layout if total else "{desc}: {n:,.0f} {unit} [{elapsed}]"
        hidden = not self.on_screen or total == 0
        bar = tqdm(desc=label, total=total, unit=unit, disable=hidden, mininterval=interval, bar_format=layout)

        def advance(amount: float) -> None:
            nonlocal done, noted
            done += amount
            bar.update(amount if total is None else min(amount, total - bar.n))
            if note and time.monotonic() - noted > 1:
                noted = time.monotonic()
                with contextlib.suppress(OSError):
                    note.write_text(json.dumps({"label": label, "done": done, "total": total, "unit": unit}))

        with contextlib.closing(bar), _note_in(self.data_dir) as note:
            advance(0)
            yield advance


def current_activity(data_dir: Path) -> dict[str, Any] | None:
    """Return the task that began last among those under way, and clear away what killed processes left."""
    running = []
    for note in sorted((data_dir / _FOLDER).glob("*.json")):
        with contextlib.suppress(OSError, ValueError):
            try:
                with held(note.with_suffix(".lock")):
                    note.unlink()
            except TimeoutError:
                running.append(json.loads(note.read_text()))
    return running[-1] if running else None


@contextlib.contextmanager
def _note_in(data_dir: Path | None) -> Iterator[Path | None]:
    """Yield a task's own file, or None where there can be none. Its lock shows that the task's process is alive."""
    note = data_dir and data_dir / _FOLDER / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.json"
    with contextlib.ExitStack() as stack:
        try:
            if note:
                stack.enter_context(held(note.with_suffix(".lock")))
        except OSError:
            note = None
        try:
            yield note
        finally:
            if note:
                with contextlib.suppress(OSError):  # Then the next reader clears it away.
                    note.unlink()
