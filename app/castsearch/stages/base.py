"""The shape of a stage. A module in this folder, or a subfolder's `stage.py`, becomes one by defining `STAGE`.

`status` imports every stage, so a stage imports heavy libraries only once it has work.
"""

import contextlib
import importlib
import pkgutil
from collections.abc import Callable, Collection, Iterator, Sized
from dataclasses import dataclass, field
from datetime import datetime

from castsearch import stages
from castsearch.archive import Archive
from castsearch.jobs import retry
from castsearch.jobs.child import ChildProcess
from castsearch.jobs.idle import Lull
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.jobs.speech import speech_process
from castsearch.jobs.workers import Workers
from castsearch.settings import Settings
from castsearch.store import problems
from castsearch.store.database import Connection
from castsearch.store.problems import Problem
from castsearch.store.tables import now
from castsearch_ingest.errors import CastsearchError


@dataclass(frozen=True)
class Run:
    """What the stages share through all the slices of one sync."""

    archive: Archive
    progress: Progress
    report: Report = field(default_factory=Report)
    only: Collection[int] | None = None  # Narrows `is_due` to these episodes.
    workers: Workers | None = None  # A cluster; None leaves the work to this machine.
    started: datetime = field(default_factory=now)
    lull: Lull | None = None  # For an idle stage, which gives way when it is over.
    speech: ChildProcess = field(default_factory=speech_process)  # It runs only while it has been given work.
    fetching: ChildProcess = field(default_factory=ChildProcess)  # Idle work's downloads go on between its turns.

    @contextlib.contextmanager
    def speech_workers(self) -> Iterator[Workers]:
        """Yield the cluster, or else this machine's speech process, whose memory is given back afterwards."""
        from joblib import cpu_count

        with self.speech:
            yield self.workers or Workers(self.speech, cpu_count())

    def open_problems(self, stage: str) -> dict[str, Problem]:
        """Return a stage's problems by subject. Earlier runs' waits are lifted: a lasting cause is met again."""
        with self.archive.database.read() as connection:
            known = problems.of_stage(connection, stage)
        for subject in [key for key, each in known.items() if each.episode_id is None and each.updated < self.started]:
            with self.archive.database.write() as connection:
                problems.clear(connection, stage, known.pop(subject).subject)
        return known

    def is_due(self, episode_id: int, problem: Problem | None) -> bool:
        """Say whether to work on an episode now. What fails is tried once in a run."""
        is_wanted = self.only is None or episode_id in self.only
        return is_wanted and retry.EPISODES.is_due(problem) and not (problem and problem.updated >= self.started)

    def fail(self, stage: str, error: CastsearchError, name: str, show_id: int, episode_id: int) -> None:
        with self.archive.database.write() as connection:
            retry.EPISODES.record(connection, stage, error, name, show_id, episode_id)
        self.report.failures.append(f"{name}: {error}")

    def wait(self, stage: str, subject: str, name: str, reason: str) -> None:
        """Record that work is held up by something that is no episode's fault."""
        with self.archive.database.write() as connection:
            problems.record(connection, stage, subject, name, reason, waiting=True)
        if (note := f"{name} is waiting: {reason}") not in self.report.notes:
            self.report.notes.append(note)


@dataclass(frozen=True)
class Stage:
    """One thing that is derived from episodes."""

    name: str  # Also its key in `problems`, and the name of its lock if it can run outside a sync.
    label: str
    order: int  # Stages run from the lowest to the highest.
    pending: Callable[[Connection, Settings], Sized]  # The episodes that wait for it.
    run: Callable[[Run, float], bool]  # Starts nothing after a deadline on time.monotonic(). Says if work is left.
    forget: Callable[[Connection, int], None]  # In the transaction that removes the episode.
    after_removal: Callable[[Archive], None] = lambda archive: None  # For what a transaction cannot do.
    urgent: bool = False  # Its input may soon be gone, so it runs even beside another sync or with no time left.
    idle: bool = False  # It runs only while no other stage has work, and keeps no other sync out.


def all_stages() -> list[Stage]:
    """Find the stages, in the order in which they run."""
    names = (f"{each.name}.stage" if each.ispkg else each.name for each in pkgutil.iter_modules(stages.__path__))
    modules = (importlib.import_module(f"{stages.__name__}.{name}") for name in names)
    return sorted((module.STAGE for module in modules if hasattr(module, "STAGE")), key=lambda stage: stage.order)
