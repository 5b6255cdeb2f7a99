"""Transcribe again with a better model what the quick one made searchable, newest first, while nothing else waits."""

import time
from concurrent.futures import wait
from functools import partial
from typing import TYPE_CHECKING

from castsearch.jobs.child import Named
from castsearch.settings import Settings
from castsearch.stages.audio import with_audio_at_hand
from castsearch.stages.base import Run, Stage
from castsearch.stages.transcribe.stage import recognise_waiting
from castsearch.store import problems
from castsearch.store.database import Connection
from castsearch.store.derived import passes
from castsearch.store.derived.recordings import Recording
from castsearch_ingest.speech.model_names import full_name

if TYPE_CHECKING:
    from castsearch.stages.transcribe.recognition import Recognition

_LOOK_SECONDS = 2
_fetch = Named("castsearch_ingest.speech.models:model_folder")


def waiting(connection: Connection, settings: Settings, episode_id: int | None = None) -> list[Recording]:
    quick, better = (model and full_name(model) for model in (settings.speech_model, settings.second_pass_model))
    if not (quick and better and quick != better):
        return []
    return with_audio_at_hand(settings, passes.heard_only_by(connection, quick, episode_id))


def improve_waiting(run: Run, deadline: float) -> bool:
    def kind() -> "type[Recognition]":
        from castsearch.stages.second_pass.jobs import SecondPass

        return SecondPass

    _drop_needless_problems(run)
    if time.monotonic() < deadline and not run.workers and not _fetch_model(run, deadline):
        return True
    return recognise_waiting(run, deadline, STAGE.name, partial(waiting, settings=run.archive.settings), kind)


def _fetch_model(run: Run, deadline: float) -> bool:
    """Wait for the model until there is other work, and say whether the wait is over. The first span meets any error.

    A download cannot resume, so it has a process of its own, which is not stopped when the pass gives way.
    """
    fetched = run.fetching.submit(_fetch, run.archive.settings.second_pass_model)
    if not wait([fetched], _LOOK_SECONDS).done:
        with run.progress.task("Getting the better speech model", 1, "model") as advance:
            while not wait([fetched], _LOOK_SECONDS).done:
                if time.monotonic() >= deadline or (run.lull and run.lull.has_news()):
                    return False
            advance(1)
    run.fetching.shutdown()
    return True


def _drop_needless_problems(run: Run) -> None:
    """Forget the failures of episodes that no longer want the pass, as when it has been turned off."""
    with run.archive.database.read() as connection:
        failed = [each for each in problems.of_stage(connection, STAGE.name).values() if each.episode_id]
        needless = [each for each in failed if not waiting(connection, run.archive.settings, each.episode_id)]
    for each in needless:
        with run.archive.database.write() as connection:
            problems.clear(connection, STAGE.name, each.subject)


STAGE = Stage("second_pass", "Better transcripts", 2000, waiting, improve_waiting, passes.forget, idle=True)
