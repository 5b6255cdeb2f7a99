"""Decide when topics are learnt again and from which text, and fold new episodes in."""

import contextlib
import hashlib
import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from datetime import timedelta

from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.settings import Settings
from castsearch.stages.base import Run, Stage
from castsearch.stages.topics.options import TrainOptions
from castsearch.store import listings, problems
from castsearch.store.database import Connection, describe_failure
from castsearch.store.derived import ads, mixtures, models, topics
from castsearch.store.derived.models import StoredModel
from castsearch.store.listings import ChangedEpisode
from castsearch.store.tables import now
from castsearch_ingest.errors import CastsearchError

GROWTH = 1.1
AGE = timedelta(days=1)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingText:
    owner: bool  # Whether it takes in private shows.
    words: int
    digest: str


def training_text(connection: Connection, settings: Settings) -> TrainingText:
    """Choose the public shows, unless most text is private or the site is closed."""
    episodes = sorted(listings.with_text(connection))
    private_words = sum(episode.word_count for episode in episodes if episode.private)
    owner = settings.require_token or 2 * private_words > sum(episode.word_count for episode in episodes)
    chosen = [episode for episode in episodes if owner or not episode.private]
    digest = hashlib.sha256(repr([(episode.id, episode.revision, episode.language) for episode in chosen]).encode())
    changes = ads.changes(connection)
    digest.update("".join(f" {changes[episode.id]}" for episode in chosen if episode.id in changes).encode())
    return TrainingText(owner, sum(episode.word_count for episode in chosen), digest.hexdigest())


def is_stale(connection: Connection, model: StoredModel, text: TrainingText) -> bool:
    """Say whether to retrain. Folding in learns no new words, and forgets none that were removed or made private."""
    return (
        text.words >= GROWTH * model.word_count
        or (text.digest != model.text_digest and now() - model.trained >= AGE)
        or models.learnt_withdrawn_text(connection, model.id, text.owner)
    )


def train_if_stale(archive: Archive, progress: Progress) -> Report:
    """Train if the model is missing or stale, then fold in whatever is new. A failure is reported, not raised."""
    report = Report()
    with archive.database.lock(STAGE.name, wait=True):
        if options := _training_due(archive):
            report.failures += _train(archive, options, progress)
    with archive.database.read() as connection:
        waiting = _pending(connection, archive.settings)
    if waiting:
        from castsearch.stages.topics.train import fold_in_waiting

        fold_in_waiting(archive, progress)
    if any(episode.revision > 1 for episode in waiting):
        _drop_unsaid(archive)
    return report


def drop_corrected_keywords(archive: Archive, corrected: Iterable[str]) -> None:
    """Take these words out of the topics' labels and keywords at once, if a correction has left them unsaid."""
    from castsearch.text.words import fold, split_words

    with archive.database.read() as connection:
        known = topics.remembered(connection, limit=None)
    shown = " ".join(text for topic in known for text in (topic.automatic_label, *topic.keywords))
    if not set(map(fold, split_words(shown))).isdisjoint(map(fold, corrected)):
        _drop_unsaid(archive)


def is_withheld(archive: Archive) -> bool:
    """Say whether visitors have lost the topics to a change of privacy, and retraining would bring them back."""
    with archive.database.read() as connection:
        model = models.current(connection, owner=True)
        return model is not None and model.private and not training_text(connection, archive.settings).owner


@contextlib.contextmanager
def reporting_failure(archive: Archive, options: TrainOptions) -> Iterator[None]:
    """List a training among the problems if it fails, in place of any before. Retry finds the options there."""
    subject = json.dumps(astuple(options))
    try:
        yield
    except Exception as error:
        with archive.database.write() as connection:
            problems.clear_stage(connection, STAGE.name, but=subject)
            problems.record(connection, STAGE.name, subject, "Training topics", _explain(error))
        raise


def report_killed(archive: Archive, signal: int) -> None:
    """List a training whose process died before it could say so."""
    reason = f"its process was killed by signal {signal}, perhaps for lack of memory"
    with archive.database.write() as connection:
        problems.record(connection, STAGE.name, "", "Training topics", reason)


def _explain(error: Exception) -> str:
    return (
        str(error)
        if isinstance(error, CastsearchError)
        else describe_failure(error) or f"{type(error).__name__}: {error}"
    )


def _training_due(archive: Archive) -> TrainOptions | None:
    with archive.database.read() as connection:
        model, text = models.current(connection, owner=True), training_text(connection, archive.settings)
        retried = [subject for subject, each in problems.of_stage(connection, STAGE.name).items() if not each.attempts]
        if any(retried):
            return TrainOptions(*json.loads(max(retried)))
        if model is None:
            return TrainOptions() if text.words else None
        is_due = retried or is_stale(connection, model, text)
        return TrainOptions(model.name, model.asked_topics, model.seed) if is_due else None


def _train(archive: Archive, options: TrainOptions, progress: Progress) -> list[str]:
    """Train, and return a line for a failure. The other stages must still get their turn."""
    from castsearch.stages.topics.train import train_holding_lock
    from castsearch.topics.learning.training import TooLittleText

    try:
        train_holding_lock(archive, options, progress)
    except TooLittleText:
        # Keyword search works meanwhile. The model in use stays, unless it was learnt from text that has gone.
        with archive.database.write() as connection:
            model_id, text = models.current_id(connection, owner=True), training_text(connection, archive.settings)
            if model_id is None or models.learnt_withdrawn_text(connection, model_id, text.owner):
                models.withdraw(connection)
                topics.retire_all(connection)
                problems.clear_stage(connection, STAGE.name)
    except Exception as error:
        log.debug("Training failed", exc_info=True)
        return [f"Training topics: {_explain(error)}"]
    return []


def _pending(connection: Connection, _: Settings) -> list[ChangedEpisode]:
    model_id = models.current_id(connection, owner=True)
    return [] if model_id is None else mixtures.missing(connection, model_id)


def _run(run: Run, _: float) -> bool:
    failures = train_if_stale(run.archive, run.progress).failures
    run.report.failures += [line for line in failures if line not in run.report.failures]
    return False


def _drop_unsaid(archive: Archive) -> None:
    from castsearch.stages.topics.publish import drop_unsaid_keywords

    drop_unsaid_keywords(archive)


STAGE = Stage("topics", "Topics", 30, _pending, _run, mixtures.forget, _drop_unsaid)
