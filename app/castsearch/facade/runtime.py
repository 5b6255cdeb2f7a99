"""What all views of one open archive share: the database, the search snapshots and the background jobs."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from castsearch.archive import open_archive
from castsearch.jobs.progress import Progress
from castsearch.settings import read_settings

if TYPE_CHECKING:
    from castsearch.index.snapshot import Snapshot
    from castsearch.jobs.background import Background
    from castsearch.live import LiveSearch


class Runtime:
    def __init__(self, environment: Mapping[str, str], show_progress: bool) -> None:
        self.archive = open_archive(read_settings(environment))
        self.progress = Progress(on_screen=show_progress, data_dir=self.archive.settings.data_dir)
        self.is_serving = False
        self._environment = environment
        self._audiences: set[bool] = set()

    @cached_property
    def live(self) -> LiveSearch:
        from castsearch.live import LiveSearch

        return LiveSearch(self.archive.database, self.archive.settings)

    @cached_property
    def background(self) -> Background:
        """The queue of jobs to run in other processes. Only a server works through it."""
        from castsearch.jobs.background import Background

        return Background(self._environment, self.archive.settings.sync_minutes, self._note_killed)

    @contextlib.contextmanager
    def serving(self) -> Iterator[None]:
        """Follow the database from a thread, and run background jobs. The archive is closed at the end."""
        self.is_serving = True
        with contextlib.closing(self.archive.database), self.live.following(), self.background.running():
            yield

    def snapshot(self, owner: bool) -> Snapshot:
        """Return what this audience searches. With no thread to follow the database, it catches up first."""
        if not self.is_serving:
            self._audiences.add(owner)
            self.live.refresh(audiences=tuple(sorted(self._audiences)))
        return self.live.snapshot(owner)

    def _note_killed(self, command: str, signal: int) -> None:
        from castsearch.stages.topics.stage import report_killed

        if command in ("train", "retrain"):
            report_killed(self.archive, signal)
