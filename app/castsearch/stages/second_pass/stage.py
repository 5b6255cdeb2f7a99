"""Transcribe again with a better model what the quick one made searchable, newest first, while nothing else waits."""

from functools import partial
from typing import TYPE_CHECKING

from castsearch.settings import Settings
from castsearch.stages.base import Run, Stage
from castsearch.stages.transcribe.stage import recognise_waiting
from castsearch.store import problems
from castsearch.store.database import Connection
from castsearch.store.derived import passes
from castsearch.store.derived.recordings import Recording
from castsearch_ingest.speech.model_names import full_name

if TYPE_CHECKING:
    from castsearch.stages.transcribe.recognition import Recognition


def waiting(connection: Connection, settings: Settings, episode_id: int | None = None) -> list[Recording]:
    quick, better = (model and full_name(model) for model in (settings.speech_model, settings.second_pass_model))
    return passes.heard_only_by(connection, quick, episode_id) if quick and better and quick != better else []


def improve_waiting(run: Run, deadline: float) -> bool:
    def kind() -> "type[Recognition]":
        from castsearch.stages.second_pass.jobs import SecondPass

        return SecondPass

    _drop_needless_problems(run)
    return recognise_waiting(run, deadline, STAGE.name, partial(waiting, settings=run.archive.settings), kind)


def _drop_needless_problems(run: Run) -> None:
    """Forget the failures of episodes that no longer want the pass, as when it has been turned off."""
    with run.archive.database.read() as connection:
        failed = [each for each in problems.of_stage(connection, STAGE.name).values() if each.episode_id]
        needless = [each for each in failed if not waiting(connection, run.archive.settings, each.episode_id)]
    for each in needless:
        with run.archive.database.write() as connection:
            problems.clear(connection, STAGE.name, each.subject)


STAGE = Stage("second_pass", "Better transcripts", 2000, waiting, improve_waiting, passes.forget, idle=True)
