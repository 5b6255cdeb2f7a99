"""The one scheduled job: refresh the sources, then run every stage. Deadlines are on time.monotonic()."""

import math
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from castsearch.archive import Archive
from castsearch.index.cache import update_indexes
from castsearch.jobs.idle import IDLE_LOCK, Lull, waiting_sync
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.jobs.scratch import clear_abandoned
from castsearch.jobs.workers import cluster_workers
from castsearch.sources.feeds.refresh import refresh_feeds
from castsearch.sources.folders.add import rescan_folders
from castsearch.stages.audio import TRANSCRIBING, save_new_audio
from castsearch.stages.base import Run, Stage, all_stages
from castsearch.stages.transcribe.stage import prepare_to_transcribe, transcribe_waiting
from castsearch.store import future_times
from castsearch.store.derived import recordings
from castsearch.store.tables import now
from castsearch.text.numbers import counted

SLICE_SECONDS = 600
REFRESH_SECONDS = 600  # How often a long sync looks at the sources again.
LEAST_URGENT_SECONDS = 5
PAUSE_SECONDS = 2  # How often idle work asks whether another sync has ended.


def sync_archive(
    archive: Archive,
    progress: Progress,
    max_minutes: float | None = None,
    on_idle: Callable[[Report], None] | None = None,
) -> Report:
    """Bring the archive up to date, and then do the idle work. `on_idle` is called once, if there is any."""
    deadline = math.inf if max_minutes is None else time.monotonic() + max_minutes * 60
    waiting_sync(archive.settings).unlink(missing_ok=True)
    clear_abandoned(archive.settings)
    with archive.database.write() as connection:
        future_times.repair(connection)
    run = Run(archive, progress)
    sync = _Sync(run, all_stages(), deadline)
    with archive.database.lock("sync") as held, run.speech:
        if will_work := held and sync.has_time():
            prepare_to_transcribe(run)
        sync.refresh_sources()
        if not held:
            sync.run_urgent()
            run.report.notes.append("Another sync is running, so this one only looked for new episodes.")
            return run.report
        if will_work and run.report.added:
            prepare_to_transcribe(run)
        lull = sync.catch_up()
    with archive.database.lock(IDLE_LOCK) as held, run.fetching:
        if held:
            sync.use_idle_time(lull, on_idle)
    return run.report


def transcribe_now(archive: Archive, episode_ids: Collection[int], progress: Progress) -> Report:
    """Transcribe these queued episodes and no others. The notes say how many were done and how many are left."""
    run = Run(archive, progress, only=set(episode_ids))
    with run.speech:
        prepare_to_transcribe(run)
        save_new_audio(run, math.inf)
        transcribe_waiting(run, math.inf)
    with archive.database.read() as connection:
        left = len(set(episode_ids).intersection(recordings.waiting_ids(connection)))
    for count, note in ((len(episode_ids) - left, "Transcribed {}."), (left, "{} left for `castsearch sync`.")):
        if count:
            run.report.notes.append(note.format(counted(count, "episode")))
    return run.report


@dataclass
class _Sync:
    run: Run
    stages: list[Stage]
    deadline: float
    refreshed: float = 0

    def has_time(self) -> bool:
        return time.monotonic() < self.deadline

    def refresh_sources(self) -> None:
        """Refresh feeds and rescan folders. It is safe beside another sync."""
        archive, progress = self.run.archive, self.run.progress
        self.run.report.absorb(refresh_feeds(archive, progress))
        self.run.report.absorb(rescan_folders(archive, progress))
        update_indexes(archive, progress, thorough=True)
        self.refreshed = time.monotonic()

    def run_urgent(self) -> bool:
        return self._run_slice(self.run, (stage for stage in self.stages if stage.urgent))

    def catch_up(self) -> Lull:
        """Run the stages until none has work left, and return the lull that began with the last slice.

        A backlog of weeks goes in slices, so that every stage gets its turn.
        """
        others = [stage for stage in self.stages if not stage.urgent and not stage.idle]
        while True:
            lull, work_left = Lull(self.run.archive), self.run_urgent()
            with cluster_workers(self.run.archive) as workers:  # Asked anew for each slice, so workers can come and go.
                work_left |= self._run_slice(replace(self.run, workers=workers), others)
            if not work_left or not self.has_time():
                return lull
            if self._is_stale():
                self.refresh_sources()

    def use_idle_time(self, lull: Lull | None, on_idle: Callable[[Report], None] | None) -> None:
        """Run the idle stages, and the others again whenever they may have work. A later sync can run meanwhile."""
        archive, idle = self.run.archive, [stage for stage in self.stages if stage.idle]
        with archive.database.read() as connection:
            has_work = any(stage.pending(connection, archive.settings) for stage in idle)
        if not has_work:
            for stage in idle:
                stage.run(self.run, 0)  # With no time to work, it only clears its old problems.
            return
        while self.has_time() and (self.run.fetching.is_busy or not waiting_sync(archive.settings).exists()):
            if lull is None or lull.has_news():
                lull = self._catch_up_again()
                continue
            if on_idle:
                on_idle(self.run.report)
                on_idle = None
            with cluster_workers(archive) as workers:
                work_left = self._run_slice(replace(self.run, workers=workers, lull=lull), idle)
            if not work_left and not lull.has_made_work:
                return
            lull = None

    def _catch_up_again(self) -> Lull | None:
        """Do what a new sync would. Return None after a pause if another process is at it, or is transcribing."""
        database, report = self.run.archive.database, self.run.report
        with database.lock("sync") as held:
            if held and self._is_free(TRANSCRIBING):
                if self._is_stale():
                    self.run = replace(self.run, started=now())  # What failed or waited is tried again.
                    self.refresh_sources()
                lull = self.catch_up()
                for lines in (report.notes, report.failures):
                    lines[:] = dict.fromkeys(lines)
                return lull
        time.sleep(PAUSE_SECONDS)
        return None

    def _is_free(self, lock: str) -> bool:
        with self.run.archive.database.lock(lock) as held:
            return held

    def _is_stale(self) -> bool:
        return time.monotonic() - self.refreshed >= REFRESH_SECONDS

    def _run_slice(self, run: Run, stages: Iterable[Stage]) -> bool:
        """Give each stage a turn, and say whether any has work left."""
        work_left = False
        for stage in stages:
            seconds = min(self.deadline - time.monotonic(), SLICE_SECONDS)
            if stage.urgent:
                seconds = max(min(seconds / 2, SLICE_SECONDS / 5), LEAST_URGENT_SECONDS)
            work_left |= stage.run(run, time.monotonic() + seconds)
            update_indexes(run.archive, run.progress)
        return work_left
