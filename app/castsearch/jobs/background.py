"""Run syncs and training for a server, each in a process of its own so that searches stay quick."""

import contextlib
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import filelock

from castsearch.jobs.idle import waiting_sync
from castsearch.settings import read_settings
from castsearch.store.database import DatabaseError

_FIRST_SYNC_SECONDS = 60
_STOP_SECONDS = 2.5  # Less than a command that has been told to stop allows itself.
_NICENESS = 10

log = logging.getLogger(__name__)

Command = tuple[str, ...]
OnKilled = Callable[[str, int], None]  # Takes the command's name and the signal.


@dataclass(frozen=True)
class _Job:
    name: str
    process: subprocess.Popen[bytes]
    started: float


class Background:
    def __init__(
        self, environment: Mapping[str, str], sync_minutes: float, on_killed: OnKilled = lambda name, signal: None
    ) -> None:
        self._on_killed = on_killed
        self._environment, self._interval = dict(environment), sync_minutes * 60
        self._settings = read_settings(environment)
        self._timekeeper = filelock.FileLock(self._settings.data_dir / "schedule.lock", timeout=0)
        self._wanted: dict[str, Command] = {}
        self._running: list[_Job] = []
        self._stopping = threading.Event()

    def request(self, *command: str) -> None:
        """Run a command such as ("train", "--topics", "40") soon, once more if it is running now."""
        self._wanted[command[0]] = command

    @property
    def busy_with(self) -> list[str]:
        return sorted({*self._wanted.copy(), *(job.name for job in self._running)})

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._supervise, name="background", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()
            self._stop_jobs()

    def _supervise(self) -> None:
        due = time.monotonic() + min(_FIRST_SYNC_SECONDS, self._interval)
        while not self._stopping.wait(0.2):
            ended = [job for job in self._running if _has_ended(job)]
            self._running = [job for job in self._running if job not in ended]
            try:
                for job in (job for job in ended if job.process.returncode < 0):
                    self._on_killed(job.name, -job.process.returncode)
                if self._interval and time.monotonic() > due:
                    due = time.monotonic() + self._interval
                    self._sync_on_schedule()
                for name in self._wanted.copy().keys() - {job.name for job in self._running}:
                    self._start(self._wanted.pop(name))
                if "sync" in self._wanted and not waiting_sync(self._settings).exists():
                    waiting_sync(self._settings).touch()  # The running one then ends instead of going on to idle work.
            except (OSError, DatabaseError) as error:
                log.error("Cannot look after the background jobs: %s", error)
        self._timekeeper.release(force=True)

    def _sync_on_schedule(self) -> None:
        """Of the workers that share a data folder, the one that holds the lock keeps the schedule."""
        with contextlib.suppress(filelock.Timeout):
            self._timekeeper.acquire()
            self.request("sync")

    def _start(self, command: Command) -> None:
        arguments = [sys.executable, "-m", "castsearch", *command]
        process = subprocess.Popen(arguments, env=self._environment, stdin=subprocess.DEVNULL, stdout=2)
        self._running = [*self._running, _Job(command[0], process, time.monotonic())]
        log.info("Started `castsearch %s` as process %d", " ".join(command), process.pid)
        if hasattr(os, "setpriority"):
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)

    def _stop_jobs(self) -> None:
        deadline = time.monotonic() + _STOP_SECONDS
        for job in self._running:
            job.process.terminate()  # Every stage resumes, so nothing is lost.
        for job in self._running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                job.process.wait(deadline - time.monotonic())
            job.process.kill()
            job.process.wait()


def _has_ended(job: _Job) -> bool:
    if (status := job.process.poll()) is not None:
        level, seconds = logging.WARNING if status else logging.INFO, time.monotonic() - job.started
        log.log(level, "`castsearch %s` ended with status %d after %.0f s", job.name, status, seconds)
    return status is not None
