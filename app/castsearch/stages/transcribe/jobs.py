"""Transcribe episodes as jobs for workers: plan the spans, recognise each, find the speakers, store the text."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import astuple, dataclass
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from castsearch.jobs.child import Crashed
from castsearch.jobs.speech import find_speakers, plan_spans, recognise_span, try_model
from castsearch.jobs.workers import Workers
from castsearch.stages.audio import TRANSCRIBING, recording_path
from castsearch.stages.base import Run
from castsearch.stages.fingerprint.backfill import open_screen
from castsearch.store import episodes, problems
from castsearch.store.database import Connection
from castsearch.store.derived import doubts, recordings, spans
from castsearch.store.derived.recordings import Recording
from castsearch.store.derived.spans import Span
from castsearch.store.sources import holds
from castsearch.text.languages import language_code
from castsearch.text.marks import doubt_key
from castsearch.text.words import split_words
from castsearch.transcripts.save import store_transcript
from castsearch_ingest.errors import CastsearchError, Unavailable
from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.speech.words import Word, to_cues

if TYPE_CHECKING:
    from castsearch_ingest.speech.recognition import Heard

_SURE = 0.5  # About half of misheard names have a word below this, and under a tenth of all words are.
log = logging.getLogger(__name__)


def transcribe(run: Run, due: list[Recording], stalled: set[str], deadline: float) -> bool:
    """Work through the episodes in order, and say whether the deadline left some undone."""
    with run.archive.database.read() as connection:
        finished = spans.finished_ms(connection)
    seconds = sum(max((episode.duration or 0) - finished.get(episode.id, 0), 0) for episode in due) / 1000
    with run.progress.task("Transcribing", seconds, "seconds of audio") as advance, run.speech_workers() as workers:
        unopened = deque(Transcription(run, episode, rank, advance, stalled) for rank, episode in enumerate(due))
        return _work(unopened, workers, deadline)


@dataclass(frozen=True)
class Job:
    """Only `function` and `arguments` go to a worker."""

    transcription: "Transcription"
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keep: Callable[[Any], list["Job"]]  # Commits the result, and returns the jobs that can follow.
    is_last: bool = False


@dataclass(eq=False)
class Transcription:
    run: Run
    episode: Recording
    rank: int
    advance: Callable[[float], None]
    stalled: set[str]  # Shared by all episodes: the subjects of problems, among them each model that cannot be had.
    failed: bool = False
    spans_left: int = 0

    @property
    def model(self) -> str:
        return self.episode.speech_model or self.run.archive.settings.speech_model or ""

    @property
    def is_halted(self) -> bool:
        return self.failed or f"model {self.model}" in self.stalled

    def next_jobs(self) -> list[Job]:
        """Return the jobs that can start now. The database alone decides, so a killed run resumes."""
        if self.is_halted:
            return []
        with self.run.archive.database.read() as connection:
            waiting = recordings.waiting_for_transcription(connection, self.episode.id)
            planned = spans.of_episode(connection, self.episode.id)
        if not waiting:
            return []
        self.episode = waiting[0]
        path, language = recording_path(self.run.archive.settings, self.episode.id), _known_language(self.episode)
        recipe = f"{self.model} {language}"
        if not planned:
            return [Job(self, plan_spans, (path,), self._keep_plan)]
        if unheard := [span for span in planned if span.recipe != recipe]:
            self.spans_left = len(unheard)
            keep = partial(self._keep_span, recipe)
            return [
                Job(self, recognise_span, (path, s.start, s.end, self.model, language), partial(keep, s))
                for s in unheard
            ]
        words = [Word(*word) for span in planned for word in span.words or ()]
        return [Job(self, find_speakers, (path, words), partial(self._keep_text, planned, words), is_last=True)]

    def take(self, job: Job, future: Future, workers: Workers) -> list[Job]:
        error = future.exception()
        if error is None:
            return job.keep(future.result())
        if isinstance(error, BrokenExecutor) or not isinstance(error, Exception):
            raise error
        if self.is_halted:
            return []
        if isinstance(error, Crashed):
            error = self._explain(error, job, workers)
        if not isinstance(error, CastsearchError):
            log.warning("A job of episode %d failed", self.episode.id, exc_info=error)
            error = CastsearchError(f"{type(error).__name__}: {error}")
        if job.is_last:
            self.run.report.notes.append(f"{self.episode.name}: its text has no speakers: {error}")
            return job.keep(None)
        if isinstance(error, Unavailable):
            self.stalled.add(f"model {self.model}")
            self.run.wait(TRANSCRIBING, f"model {self.model}", "Transcription", str(error))
        else:
            self.failed = True
            self.run.fail(TRANSCRIBING, error, self.episode.name, self.episode.show_id, self.episode.id)
        return []

    def _explain(self, crash: Crashed, job: Job, workers: Workers) -> CastsearchError:
        """Blame the model if it crashes on known speech too, and else this recording."""
        if job.function is not recognise_span:
            return CastsearchError(f"reading its audio crashed ({crash})")
        if isinstance(workers.executor.submit(try_model, self.model).exception(), Crashed):
            return Unavailable(f"the speech model {self.model} crashes ({crash}); name another")
        return CastsearchError(f"the speech model {self.model} crashed on its audio ({crash})")

    def _keep_plan(self, bounds: list[tuple[int, int]]) -> list[Job]:
        with self.run.archive.database.write() as connection:
            spans.plan(connection, self.episode.id, bounds)
        return self.next_jobs()

    def _keep_span(self, recipe: str, span: Span, heard: "Heard") -> list[Job]:
        with self.run.archive.database.write() as connection:
            spans.finish(connection, span.id, recipe, [astuple(word) for word in heard.words], heard.language)
        self.advance((span.end - span.start) / 1000)
        self.spans_left -= 1
        return [] if self.spans_left else self.next_jobs()

    def _keep_text(self, planned: list[Span], words: list[Word], speakers: list[int] | None) -> list[Job]:
        parts = cut_into_segments(to_cues(words, speakers)) if words else []
        episode_id = self.episode.id
        screen = open_screen(self.run.archive)
        with self.run.archive.database.write() as connection:
            # Meanwhile the owner may have asked again, or a publisher's transcript may have come.
            still_waiting = recordings.waiting_for_transcription(connection, episode_id)
            if is_current := bool(still_waiting) and spans.of_episode(connection, episode_id) == planned:
                _store_language(connection, self.episode, planned)
                self.run.report.updated += store_transcript(connection, episode_id, parts, "speech")
                doubts.save(connection, episode_id, _doubt_keys(words))
                done: dict[str, Any] = {"wants_transcription": False, "transcribe_again": False}
                episodes.update(connection, episode_id, duration=self.episode.duration, **done)
                spans.forget(connection, episode_id)
                problems.clear(connection, TRANSCRIBING, str(episode_id))
                self.run.report.notes += holds.notes(connection, screen.check(connection))
        return [] if is_current else self.next_jobs()


def _doubt_keys(words: list[Word]) -> set[int]:
    """Name the words that the recogniser was unsure of, which are the likeliest to be a misheard name."""
    said = [(each, word.probability) for word in words for each in split_words(word.text)]
    return {doubt_key(before, word) for (before, _), (word, probability) in pairwise(said) if probability < _SURE}


def _language_is_our_guess(episode: Recording) -> bool:
    return episode.language in (None, episode.detected_language) and "language" not in episode.edited


def _known_language(episode: Recording) -> str | None:
    return (None if _language_is_our_guess(episode) else episode.language) or episode.show_language


def _store_language(connection: Connection, episode: Recording, planned: list[Span]) -> None:
    """Store the language that most of the text is in, unless the owner or the source named one."""
    if _language_is_our_guess(episode):
        votes = Counter(span.language for span in planned for _ in span.words or ())
        heard = language_code(votes.most_common(1)[0][0]) if votes and not episode.show_language else None
        episodes.update(connection, episode.id, language=heard)
        recordings.note_detected_language(connection, episode.id, heard)


def _work(unopened: deque[Transcription], workers: Workers, deadline: float) -> bool:
    ready: list[Job] = []
    running: dict[Future, Job] = {}
    while True:
        while len(running) < workers.at_once and (job := _next(ready, unopened, time.monotonic() < deadline)):
            running[workers.executor.submit(job.function, *job.arguments)] = job
        if not running:
            return bool(ready or unopened)
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job = running.pop(future)
            ready += job.transcription.take(job, future, workers)


def _next(ready: list[Job], unopened: deque[Transcription], in_time: bool) -> Job | None:
    """Pick the next job. An episode that has all its words is finished even after the deadline: that is quick."""
    ready[:] = [job for job in ready if not job.transcription.is_halted]
    while in_time and unopened and not ready:
        ready += unopened.popleft().next_jobs()
    ready.sort(key=lambda job: (not job.is_last, job.transcription.rank))
    return ready.pop(0) if ready and (in_time or ready[0].is_last) else None
