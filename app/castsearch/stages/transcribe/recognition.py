"""Recognise the speech of episodes as jobs for workers: plan each one's spans, then hear them.

A stage subclasses `Recognition` to say which episodes it wants and what becomes of their words.
"""

import logging
import math
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from castsearch.jobs.child import Crashed
from castsearch.jobs.speech import plan_spans, recognise_span, try_model
from castsearch.jobs.workers import Workers
from castsearch.stages.audio import recording_path
from castsearch.stages.base import Run
from castsearch.stages.transcribe.names import names_for
from castsearch.stages.transcribe.stage import model_subject
from castsearch.store.database import Connection
from castsearch.store.derived import spans
from castsearch.store.derived.recordings import Recording
from castsearch.store.derived.spans import Span
from castsearch_ingest.errors import CastsearchError, Unavailable
from castsearch_ingest.speech.words import Heard, Word

_LOOK_SECONDS = 1
_GRACE_SECONDS = 20  # Once idle work must give way, the spans in hand get this long.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """Only `function` and `arguments` go to a worker."""

    recognition: "Recognition"
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keep: Callable[[Any], list["Job"]]  # Commits the result, and returns the jobs that can follow.
    uses_model: bool = False
    is_last: bool = False  # It is quick and ends the episode, so it runs first, and even after the deadline.
    do_without: Callable[[CastsearchError], list["Job"]] | None = None  # Else a failure is the episode's.


@dataclass(eq=False)
class Recognition(ABC):
    """One episode's way through the recogniser."""

    stage: ClassVar[str]  # Its key in `problems`.
    name: ClassVar[str]  # What is said to be waiting.
    activity: ClassVar[str]  # The label of its progress.
    model_setting: ClassVar[str] = "CASTSEARCH_SPEECH_MODEL"

    run: Run
    episode: Recording
    rank: int
    advance: Callable[[float], None]
    stalled: set[str]  # Shared by all episodes: the subjects of problems, among them each model that cannot be had.
    failed: bool = False
    spans_left: int = 0

    @classmethod
    def work(cls, run: Run, due: list[Recording], stalled: set[str], deadline: float) -> bool:
        """Work through the episodes in order, and say whether some are left undone."""
        with run.archive.database.read() as connection:
            finished = spans.finished_ms(connection)
        seconds = sum(max((episode.duration or 0) - finished.get(episode.id, 0), 0) for episode in due) / 1000
        with run.progress.task(cls.activity, seconds, "seconds of audio") as advance, run.speech_workers() as workers:
            unopened = deque(cls(run, episode, rank, advance, stalled) for rank, episode in enumerate(due))
            return _work(run, unopened, workers, deadline)

    @abstractmethod
    def waiting(self, connection: Connection) -> Recording | None:
        """Return the episode as it now is, if the stage still wants it."""

    @abstractmethod
    def finish(self, planned: list[Span]) -> list[Job]:
        """Use the words, now that every span has been heard, or return the jobs that will."""

    @property
    def model(self) -> str:
        return self.episode.speech_model or self.run.archive.settings.speech_model or ""

    @property
    def path(self) -> Path:
        return recording_path(self.run.archive.settings, self.episode.id)

    @property
    def language_is_our_guess(self) -> bool:
        episode = self.episode
        return episode.language in (None, episode.detected_language) and "language" not in episode.edited

    @property
    def language(self) -> str | None:
        """The language that the owner or the source named."""
        return (None if self.language_is_our_guess else self.episode.language) or self.episode.show_language

    @property
    def is_halted(self) -> bool:
        return self.failed or model_subject(self.model) in self.stalled

    def next_jobs(self) -> list[Job]:
        """Return the jobs that can start now. The database alone decides, so a killed run resumes."""
        if self.is_halted:
            return []
        with self.run.archive.database.read() as connection:
            episode, planned = self.waiting(connection), spans.of_episode(connection, self.episode.id)
        if episode is None:
            return []
        self.episode = episode
        if not planned:
            return [Job(self, plan_spans, (self.path,), self._keep_plan)]
        recipe = f"{self.model} {self.language}"
        unheard = [span for span in planned if span.recipe != recipe]
        self.spans_left = len(unheard)
        if not unheard:
            return self.finish(planned)
        with self.run.archive.database.read() as connection:
            names = names_for(connection, episode.id)
        return [self._hear(span, recipe, names) for span in unheard]

    def is_current(self, connection: Connection, planned: list[Span]) -> bool:
        """Meanwhile the owner may have asked again, or a publisher's transcript may have come."""
        return self.waiting(connection) is not None and spans.of_episode(connection, self.episode.id) == planned

    def take(self, job: Job, future: Future, workers: Workers) -> list[Job]:
        """Keep a job's result or record its failure, and return the jobs that can follow."""
        error = future.exception()
        if error is None:
            return job.keep(future.result())
        if isinstance(error, BrokenExecutor) or not isinstance(error, Exception):
            raise error
        with self.run.archive.database.read() as connection:
            self.failed |= self.waiting(connection) is None  # As when it was removed, and its audio with it.
        if self.is_halted:
            return []
        if isinstance(error, Crashed) or not isinstance(error, CastsearchError):
            error = self._explain(error, job, workers)
        if job.do_without:
            return job.do_without(error)
        if isinstance(error, Unavailable):
            self.stalled.add(model_subject(self.model))
            advice = "" if self.episode.speech_model else f". {self.model_setting} names the model, or `none`."
            self.run.wait(self.stage, model_subject(self.model), self.name, f"{error}{advice}")
        else:
            self.failed = True
            self.run.fail(self.stage, error, self.episode.name, self.episode.show_id, self.episode.id)
        return []

    def _explain(self, error: Exception, job: Job, workers: Workers) -> CastsearchError:
        """Blame the model if it fails on known speech too, and else this recording."""
        if job.uses_model and (again := workers.executor.submit(try_model, self.model).exception()):
            if isinstance(again, BrokenExecutor):
                raise again
            verb = "crashes" if isinstance(again, Crashed) else "does not work"
            return Unavailable(f"the speech model {self.model} {verb} ({again})")
        if isinstance(error, Crashed):
            culprit = f"the speech model {self.model}" if job.uses_model else "the speech process"
            return CastsearchError(f"{culprit} crashed on its audio ({error})")
        log.warning("A job of episode %d failed", self.episode.id, exc_info=error)
        return CastsearchError(f"{type(error).__name__}: {error}")

    def _hear(self, span: Span, recipe: str, names: list[str]) -> Job:
        arguments = (self.path, span.start, span.end, self.model, self.language, names)
        return Job(self, recognise_span, arguments, partial(self._keep_span, recipe, span), uses_model=True)

    def _keep_plan(self, bounds: list[tuple[int, int]]) -> list[Job]:
        with self.run.archive.database.write() as connection:
            if self.waiting(connection):
                spans.plan(connection, self.episode.id, bounds)
        return self.next_jobs()

    def _keep_span(self, recipe: str, span: Span, heard: Heard) -> list[Job]:
        with self.run.archive.database.write() as connection:
            spans.finish(connection, span.id, recipe, [astuple(word) for word in heard.words], heard.language)
        self.advance((span.end - span.start) / 1000)
        self.spans_left -= 1
        return [] if self.spans_left else self.next_jobs()


def words_of(*heard: Span) -> list[Word]:
    return [Word(*word) for span in heard for word in span.words or ()]


def _work(run: Run, unopened: deque[Recognition], workers: Workers, deadline: float) -> bool:
    ready: list[Job] = []
    running: dict[Future, Job] = {}
    drop_at = math.inf

    def is_in_time() -> bool:
        return time.monotonic() < deadline and drop_at == math.inf and not (run.lull and run.lull.should_pause())

    while True:
        if run.lull and run.lull.is_over():
            drop_at = min(drop_at, time.monotonic() + _GRACE_SECONDS)
        while len(running) < workers.at_once and (job := _next(ready, unopened, is_in_time())):
            running[workers.executor.submit(job.function, *job.arguments)] = job
        if not running or time.monotonic() >= drop_at:
            return bool(ready or unopened or running)
        for future in wait(running, _LOOK_SECONDS, FIRST_COMPLETED).done:
            job = running.pop(future)
            ready += job.recognition.take(job, future, workers)
        for future in [future for future, job in running.items() if job.recognition.is_halted and future.cancel()]:
            del running[future]  # Each would only crash the process once more.


def _next(ready: list[Job], unopened: deque[Recognition], in_time: bool) -> Job | None:
    ready[:] = [job for job in ready if not job.recognition.is_halted]
    while in_time and unopened and not ready:
        ready += unopened.popleft().next_jobs()
    ready.sort(key=lambda job: (not job.is_last, job.recognition.rank))
    return ready.pop(0) if ready and (in_time or ready[0].is_last) else None
