"""The one scheduled job: every stage, in order."""

import math
import time

from castsearch.archive import Archive
from castsearch.index.cache import update_indexes
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.jobs.workers import Workers, cluster_workers
from castsearch.sources.feeds.refresh import refresh_feeds
from castsearch.sources.folders.add import rescan_folders
from castsearch.stages.audio import AudioRun, save_new_audio
from castsearch.stages.chapters import find_waiting_chapters
from castsearch.stages.embed import embed_waiting
from castsearch.stages.topics.schedule import train_if_stale
from castsearch.stages.transcribe import prepare_to_transcribe, transcribe_waiting

SLICE_SECONDS = 600
LEAST_SAVING_SECONDS = 5


def sync_archive(archive: Archive, progress: Progress, max_minutes: float | None = None) -> Report:
    """Deadlines are on time.monotonic()."""
    deadline = math.inf if max_minutes is None else time.monotonic() + max_minutes * 60
    report = Report()
    prepare_to_transcribe(archive)
    audio = AudioRun(archive, progress, report)
    with archive.database.lock("sync") as held:
        report.absorb(_collect(archive, progress))
        collected = time.monotonic()
        if not held:
            save_new_audio(audio, _saving_deadline(deadline))
            report.notes.append("Another sync is running, so this one only looked for new episodes.")
            return report
        while True:  # A backlog of weeks goes in slices, so that every stage gets its turn.
            work_left = save_new_audio(audio, _saving_deadline(deadline))
            with cluster_workers(archive) as workers:  # Asked anew for each slice, so workers can come and go.
                work_left |= transcribe_waiting(audio, min(deadline, time.monotonic() + SLICE_SECONDS), workers)
                update_indexes(archive, progress)
                work_left |= _learn(archive, progress, min(deadline, time.monotonic() + SLICE_SECONDS), workers)
            if not work_left or time.monotonic() >= deadline:
                return report
            if time.monotonic() - collected >= SLICE_SECONDS:
                report.absorb(_collect(archive, progress))
                collected = time.monotonic()


def _saving_deadline(deadline: float) -> float:
    """Even a run with no time left saves a little, since an hourly bulletin soon leaves its feed."""
    share = min((deadline - time.monotonic()) / 2, SLICE_SECONDS / 5)
    return time.monotonic() + max(share, LEAST_SAVING_SECONDS)


def _collect(archive: Archive, progress: Progress) -> Report:
    """Whatever may be gone by the time a long sync ends. These stages have locks of their own."""
    report = Report()
    report.absorb(refresh_feeds(archive, progress))
    report.absorb(rescan_folders(archive, progress))
    update_indexes(archive, progress, thorough=True)
    return report


def _learn(archive: Archive, progress: Progress, deadline: float, workers: Workers | None) -> bool:
    """Say whether the deadline left work undone."""
    train_if_stale(archive, progress)
    work_left = find_waiting_chapters(archive, progress, deadline)
    return embed_waiting(archive, progress, deadline, workers) or work_left
