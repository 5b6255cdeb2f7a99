"""Transcribe the episodes that have audio and want text, newest first."""

import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from typing import TYPE_CHECKING

from castsearch.jobs.speech import warm_up
from castsearch.settings import Settings
from castsearch.stages.audio import SAVING, TRANSCRIBING
from castsearch.stages.base import Run, Stage
from castsearch.store import episodes, problems, respellings, segments
from castsearch.store.database import Connection
from castsearch.store.derived import doubts, recordings
from castsearch.store.derived.recordings import Recording

if TYPE_CHECKING:
    from castsearch.stages.transcribe.recognition import Recognition

_WORKERS = "workers"


def model_subject(model: str | None) -> str:
    """Return the subject under which `problems` records that a speech model cannot be used."""
    return f"model {model}"


def prepare_to_transcribe(run: Run) -> None:
    """Start the speech process if it will have work, so that the model loads while audio is being saved."""
    settings = run.archive.settings
    if settings.speech_model is None or settings.dask_scheduler:
        return
    with run.archive.database.read() as connection:
        known = problems.of_stage(connection, SAVING) | problems.of_stage(connection, TRANSCRIBING)
        waiting = (each for each in _pending(connection, settings) if run.is_due(each, known.get(str(each))))
        if episode := episodes.get(connection, max(waiting, default=0)):
            warm_up(run.speech, episode.speech_model or settings.speech_model)


def transcribe_waiting(run: Run, deadline: float) -> bool:
    def kind() -> "type[Recognition]":
        from castsearch.stages.transcribe.jobs import Transcription

        return Transcription

    def waiting(connection: Connection) -> list[Recording]:
        return recordings.waiting_for_transcription(connection) if run.archive.settings.speech_model else []

    return recognise_waiting(run, deadline, TRANSCRIBING, waiting, kind)


def recognise_waiting(
    run: Run,
    deadline: float,
    stage: str,
    waiting: Callable[[Connection], list[Recording]],
    import_kind: Callable[[], "type[Recognition]"],
) -> bool:
    """Run a stage that recognises speech on those of its episodes that are due, and say whether some are left."""
    with run.archive.database.lock(stage) as held, run.speech:
        if not held or _WORKERS in (known := run.open_problems(stage)):
            return False
        with run.archive.database.read() as connection:
            due = [episode for episode in waiting(connection) if run.is_due(episode.id, known.get(str(episode.id)))]
        if not due or time.monotonic() >= deadline:
            return bool(due)
        kind = import_kind()
        try:
            return kind.work(run, due, set(known), deadline)
        except (BrokenExecutor, CancelledError):
            run.wait(stage, _WORKERS, kind.name, "its workers have stopped")
            return False


def _pending(connection: Connection, settings: Settings) -> list[int]:
    return recordings.waiting_ids(connection) if settings.speech_model else []


def _forget(connection: Connection, episode_id: int) -> None:
    for kept in (segments, doubts, respellings):
        kept.forget(connection, episode_id)


STAGE = Stage(TRANSCRIBING, "Transcripts", 20, _pending, transcribe_waiting, _forget)
