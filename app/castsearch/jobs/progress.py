"""Progress, shown on stderr and left in a small file for the library page to read."""

import contextlib
import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_FORGOTTEN_AFTER_SECONDS = 600  # A killed process leaves its file behind.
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
            if self.data_dir and time.monotonic() - noted > 1:
                noted = time.monotonic()
                with contextlib.suppress(OSError):
                    _file(self.data_dir).write_text(
                        json.dumps({"label": label, "done": done, "total": total, "unit": unit})
                    )

        try:
            advance(0)
            yield advance
        finally:
            bar.close()
            if self.data_dir:
                _file(self.data_dir).unlink(missing_ok=True)


def current_activity(data_dir: Path) -> dict[str, Any] | None:
    with contextlib.suppress(OSError, ValueError):
        if time.time() - _file(data_dir).stat().st_mtime < _FORGOTTEN_AFTER_SECONDS:
            return json.loads(_file(data_dir).read_text())
    return None


def _file(data_dir: Path) -> Path:
    return data_dir / "activity.json"
