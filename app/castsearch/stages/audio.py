"""Save a compact copy of each episode's audio. Hosts put other ads in each download, so only ours fits our times."""

import errno
import shutil
import threading
import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.jobs.retry import asks_for_a_pause, is_waiting, may_pass, record_failure
from castsearch.settings import Settings
from castsearch.store import problems
from castsearch.store.derived import recordings
from castsearch.store.derived.recordings import Recording
from castsearch.store.problems import Problem
from castsearch.store.sources import feeds
from castsearch.store.tables import now
from castsearch_ingest.errors import CastsearchError
from castsearch_ingest.http.fetcher import Fetcher

SAVING, TRANSCRIBING = "audio", "transcribe"  # The stages, as `problems` and the locks name them.
MOST_ATTEMPTS = 3
_AT_ONCE = 4
_MOST_IN_A_SLICE = 1000
_DISK_SUBJECT = "disk"
_GB = 10**9


@dataclass(frozen=True)
class AudioRun:
    """Lasts for a whole sync, through all its slices, so that what fails is tried once in it."""

    archive: Archive
    progress: Progress
    report: Report = field(default_factory=Report)
    only: Collection[int] | None = None  # Episode ids; None is all.
    started: datetime = field(default_factory=now)

    def is_due(self, episode_id: int, problem: Problem | None) -> bool:
        if self.only is not None and episode_id not in self.only:
            return False
        if problem is None:
            return True
        given_up = problem.retry_at is None and problem.attempts >= MOST_ATTEMPTS
        return not (given_up or is_waiting(problem.retry_at) or problem.updated >= self.started)

    def fail(self, stage: str, episode: Recording, error: CastsearchError) -> None:
        """A server that is down is tried at growing intervals. Anything else is given up after a few tries."""
        name, subject = name_of(episode), str(episode.id)
        with self.archive.database.write() as connection:
            if may_pass(error):
                record_failure(connection, stage, error, name=name, show_id=episode.show_id, episode_id=episode.id)
            else:
                earlier = problems.get(connection, stage, subject)
                last = earlier is not None and earlier.attempts + 1 >= MOST_ATTEMPTS
                reason = f"{error}; given up until `castsearch retry`" if last else str(error)
                problems.record(
                    connection, stage, subject, name=name, reason=reason, show_id=episode.show_id, episode_id=episode.id
                )
        self.report.failures.append(f"{name}: {error}")

    def wait(self, stage: str, subject: str, name: str, reason: str) -> None:
        with self.archive.database.write() as connection:
            problems.record(connection, stage, subject, name=name, reason=reason, waiting=True)
        if (note := f"{name} is waiting: {reason}") not in self.report.notes:
            self.report.notes.append(note)

    def lift_earlier_waits(self, stage: str) -> dict[str, Problem]:
        """Returns the stage's remaining problems. A cause that persists is recorded again when the work meets it."""
        with self.archive.database.read() as connection:
            known = problems.of_stage(connection, stage)
        for subject, problem in list(known.items()):
            if problem.episode_id is None and problem.updated < self.started:
                with self.archive.database.write() as connection:
                    problems.clear(connection, stage, subject)
                del known[subject]
        return known


class _Stopped(Exception):
    """The run is ending, or the disk is at its floor."""


@dataclass(frozen=True)
class _Saver:
    run: AudioRun
    fetcher: Fetcher
    deadline: float
    disk_is_full: threading.Event = field(default_factory=threading.Event)
    ending: threading.Event = field(default_factory=threading.Event)
    paused: dict[int, CastsearchError] = field(default_factory=dict)  # By show: its host's request for a pause.

    def save_all(self, due: list[Recording]) -> int:
        """Returns how many were tried."""
        tried = 0
        with ThreadPoolExecutor(_AT_ONCE) as pool, self.run.progress.task("Saving audio", len(due), "files") as advance:
            try:
                for job in as_completed([pool.submit(self._try, episode) for episode in due]):
                    tried += job.result()
                    advance(job.result())
            finally:
                self.ending.set()
        return tried

    def _try(self, episode: Recording) -> bool:
        if time.monotonic() > self.deadline:
            return False
        try:
            self._save(episode)
        except _Stopped:
            return False
        except CastsearchError as error:
            if asks_for_a_pause(error):
                self.paused[episode.show_id] = error
            self.run.fail(SAVING, episode, error)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            self.disk_is_full.set()
        return True

    def _save(self, episode: Recording) -> None:
        from castsearch_ingest.speech.copies import make_copy

        self._check_may_go_on()
        target = recording_path(self.run.archive.settings, episode.id)
        stamp, _ = _look_at_source(episode)
        download = target.with_suffix(".download")
        try:
            if episode.audio_url and episode.audio_path is None:
                if episode.show_id in self.paused:
                    raise self.paused[episode.show_id]
                with self.run.archive.database.read() as connection:
                    access = feeds.access_for_show(connection, episode.show_id)
                self.fetcher.download(episode.audio_url, access, download, on_bytes=lambda _: self._check_may_go_on())
            duration = make_copy(Path(episode.audio_path or download), target)
        finally:
            download.unlink(missing_ok=True)
        with self.run.archive.database.write() as connection:
            recordings.save(connection, episode.id, duration, stamp)
            for stage in (SAVING, TRANSCRIBING):
                problems.clear(connection, stage, str(episode.id))

    def _check_may_go_on(self) -> None:
        settings = self.run.archive.settings
        if shutil.disk_usage(recordings_dir(settings)).free < settings.free_disk_gb * _GB:
            self.disk_is_full.set()
        if self.disk_is_full.is_set() or self.ending.is_set():
            raise _Stopped


def name_of(episode: Recording) -> str:
    return f"{episode.show_title}: {episode.title}"


def recordings_dir(settings: Settings) -> Path:
    return settings.audio_dir / "recordings"


def recording_path(settings: Settings, episode_id: int) -> Path:
    return recordings_dir(settings) / f"{episode_id}.mp3"


def save_new_audio(run: AudioRun, deadline: float) -> bool:
    """Say whether work is left for another slice. No file is started after `deadline`, on time.monotonic()."""
    with run.archive.database.lock(SAVING) as held:
        if not held:
            return False
        delete_unwanted_audio(run.archive)
        folder = recordings_dir(run.archive.settings)
        for leftover in (*folder.glob("*.part"), *folder.glob("*.download")):
            leftover.unlink()
        due = _due(run)
        if not due:
            return False
        folder.mkdir(parents=True, exist_ok=True)
        with Fetcher(run.archive.settings.private_hosts) as fetcher:
            saver = _Saver(run, fetcher, deadline)
            tried = saver.save_all(due[:_MOST_IN_A_SLICE])
        if saver.disk_is_full.is_set():
            floor = run.archive.settings.free_disk_gb
            reason = f"less than {floor:g} GB is free in {folder}; make room, or lower CASTSEARCH_FREE_DISK_GB"
            run.wait(SAVING, _DISK_SUBJECT, "Saving audio", reason)
            return False
        return tried < len(due)


def delete_unwanted_audio(archive: Archive) -> None:
    with archive.database.read() as connection:
        unwanted = recordings.unwanted(connection)
    for episode_id in unwanted:
        recording_path(archive.settings, episode_id).unlink(missing_ok=True)
        with archive.database.write() as connection:
            recordings.forget(connection, episode_id)


def _due(run: AudioRun) -> list[Recording]:
    settings = run.archive.settings
    known = run.lift_earlier_waits(SAVING)
    with run.archive.database.read() as connection:
        candidates = recordings.needing_a_copy(connection, transcribing=settings.speech_model is not None)
    due = []
    for episode in candidates:
        stamp, changed = _look_at_source(episode)
        has_copy = episode.duration is not None and recording_path(settings, episode.id).exists()
        problem = known.get(str(episode.id))
        if problem and problem.updated.timestamp() < changed < run.started.timestamp():
            problem = None  # It may have been half copied when it failed.
        if not (has_copy and stamp in (None, episode.source_stamp)) and run.is_due(episode.id, problem):
            due.append(episode)
    return due


def _look_at_source(episode: Recording) -> tuple[str | None, float]:
    """A stamp of the owner's file, and when it last changed. A download or an unplugged disk has neither."""
    if episode.audio_path is None or not Path(episode.audio_path).is_file():
        return None, 0
    status = Path(episode.audio_path).stat()
    return f"{status.st_size} {status.st_mtime_ns}", status.st_ctime
