"""Check or align the transcripts whose audio we hold, once no episode waits for its first text."""

import time
from typing import TYPE_CHECKING

from castsearch.settings import Settings
from castsearch.stages.audio import TRANSCRIBING, with_audio_at_hand
from castsearch.stages.base import Run, Stage
from castsearch.stages.transcribe.stage import model_subject, recognise_waiting
from castsearch.store import problems
from castsearch.store.database import Connection
from castsearch.store.derived import alignments, recordings
from castsearch.store.derived.recordings import Recording

if TYPE_CHECKING:
    from castsearch.stages.transcribe.recognition import Recognition


def align_waiting(run: Run, deadline: float) -> bool:
    if _judge_lengths(run, deadline):
        return True
    if _transcription_comes_first(run):
        return False  # That stage says that work is left, so this one has another turn.
    settings = run.archive.settings
    return recognise_waiting(run, deadline, alignments.STAGE, lambda db: _pending(db, settings), _aligning)


def _judge_lengths(run: Run, deadline: float) -> bool:
    """Mark the times that are in doubt, also where no recogniser will settle it. Say whether some are left."""
    with run.archive.database.read() as connection:
        obsolete, new = alignments.obsolete(connection), recordings.new_to_alignment(connection)
    if not (obsolete or new):
        return False
    from castsearch.stages.align import states

    for episode_id in obsolete:
        with run.archive.database.write() as connection:
            states.undo(connection, episode_id)
    for episode_id in new:
        if time.monotonic() >= deadline:
            return True
        with run.archive.database.write() as connection:
            for episode in recordings.waiting_for_alignment(connection, episode_id):
                states.begin(connection, episode)
    return False


def _transcription_comes_first(run: Run) -> bool:
    with run.archive.database.read() as connection:
        known, waiting = problems.of_stage(connection, TRANSCRIBING), recordings.waiting_for_transcription(connection)
    return any(
        run.is_due(each.id, known.get(str(each.id)))
        and model_subject(each.speech_model or run.archive.settings.speech_model) not in known
        for each in waiting
    )


def _pending(connection: Connection, settings: Settings) -> list[Recording]:
    return with_audio_at_hand(settings, recordings.waiting_for_alignment(connection)) if settings.speech_model else []


def _aligning() -> "type[Recognition]":
    from castsearch.stages.align.jobs import Aligning

    return Aligning


STAGE = Stage(alignments.STAGE, "Alignment", 22, _pending, align_waiting, alignments.forget)
