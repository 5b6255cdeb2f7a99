"""The one scheduled job: refresh the sources, then run every stage. Deadlines are on time.monotonic()."""

import math
import time
from collections.abc import Collection, Iterable
from dataclasses import replace

from castsearch.archive import Archive
from castsearch.index.cache import update_indexes
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.jobs.scratch import clear_abandoned
from castsearch.jobs.workers import cluster_workers
from castsearch.sources.feeds.refresh import refresh_feeds
from castsearch.sources.folders.add import rescan_folders
from castsearch.stages.audio import save_new_audio
from castsearch.stages.base import Run, Stage, all_stages
from castsearch.stages.transcribe.stage import prepare_to_transcribe, transcribe_waiting
from castsearch.store import future_times
from castsearch.store.derived import recordings

SLICE_SECONDS = 600
REFRESH_SECONDS = 600  # How often a long sync looks at the sources again.
LEAST_URGENT_SECONDS = 5


def sync_archive(archive: Archive, progress: Progress, max_minutes: float | None = None) -> Report:
    """Bring the archive up to date. A backlog of weeks goes in slices, so that every stage gets its turn."""
    deadline = math.inf if max_minutes is None else time.monotonic() + max_minutes * 60
    clear_abandoned(archive.settings)
    with archive.database.write() as connection:
        future_times.repair(connection)
    run, stages = Run(archive, progress), all_stages()
    with archive.database.lock("sync") as held, run.speech:
        if will_work := held and time.monotonic() < deadline:
            prepare_to_transcribe(run)
        refreshed = _refresh_sources(run)
        if will_work and run.report.added:
            prepare_to_transcribe(run)
        while True:
            work_left = _run_slice(run, (stage for stage in stages if stage.urgent), deadline)
            if not held:
                run.report.notes.append("Another sync is running, so this one only looked for new episodes.")
                return run.report
            with cluster_workers(archive) as workers:  # Asked anew for each slice, so workers can come and go.
                work_left |= _run_slice(replace(run, workers=workers), (s for s in stages if not s.urgent), deadline)
            if not work_left or time.monotonic() >= deadline:
                return run.report
            if time.monotonic() - refreshed >= REFRESH_SECONDS:
                refreshed = _refresh_sources(run)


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
            run.report.notes.append(note.format(f"{count:,} episode{'s' * (count != 1)}"))
    return run.report


def _refresh_sources(run: Run) -> float:
    """Refresh feeds and rescan folders, and return the time. It is safe beside another sync."""
    run.report.absorb(refresh_feeds(run.archive, run.progress))
    run.report.absorb(rescan_folders(run.archive, run.progress))
    update_indexes(run.archive, run.progress, thorough=True)
    return time.monotonic()


def _run_slice(run: Run, stages: Iterable[Stage], deadline: float) -> bool:
    """Give each stage a turn, and say whether any has work left."""
    work_left = False
    for stage in stages:
        seconds = min(deadline - time.monotonic(), SLICE_SECONDS)
        if stage.urgent:
            seconds = max(min(seconds / 2, SLICE_SECONDS / 5), LEAST_URGENT_SECONDS)
        work_left |= stage.run(run, time.monotonic() + seconds)
        update_indexes(run.archive, run.progress)
    return work_left
