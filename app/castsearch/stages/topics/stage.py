"""Decide when topics are learnt again and from which text, and fold new episodes in."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.settings import Settings
from castsearch.stages.base import Run, Stage
from castsearch.stages.topics.options import TrainOptions
from castsearch.store import listings
from castsearch.store.database import Connection
from castsearch.store.derived import mixtures, models, topics
from castsearch.store.derived.models import StoredModel
from castsearch.store.listings import ChangedEpisode
from castsearch.store.tables import now

GROWTH = 1.1
AGE = timedelta(days=1)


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
    return TrainingText(owner, sum(episode.word_count for episode in chosen), digest.hexdigest())


def is_stale(connection: Connection, model: StoredModel, text: TrainingText) -> bool:
    """Say whether to retrain. Folding in learns no new words, and forgets none that were removed or made private."""
    return (
        text.words >= GROWTH * model.word_count
        or (text.digest != model.text_digest and now() - model.trained >= AGE)
        or models.learnt_withdrawn_text(connection, model.id, text.owner)
    )


def train_if_stale(archive: Archive, progress: Progress) -> None:
    """Train, with the last model's options, if the model is missing or stale. Then fold in whatever is new."""
    with archive.database.lock(STAGE.name, wait=True):
        if options := _training_due(archive):
            _train(archive, options, progress)
    with archive.database.read() as connection:
        waiting = _pending(connection, archive.settings)
    if waiting:
        from castsearch.stages.topics.train import fold_in_waiting

        fold_in_waiting(archive, progress)


def _training_due(archive: Archive) -> TrainOptions | None:
    with archive.database.read() as connection:
        model, text = models.current(connection, owner=True), training_text(connection, archive.settings)
        if model is None:
            return TrainOptions() if text.words else None
        return TrainOptions(model.name, model.asked_topics, model.seed) if is_stale(connection, model, text) else None


def _train(archive: Archive, options: TrainOptions, progress: Progress) -> None:
    from castsearch.stages.topics.train import train_holding_lock
    from castsearch.topics.learning.training import TooLittleText

    try:
        train_holding_lock(archive, options, progress)
    except TooLittleText:
        # Not a failure: keyword search works meanwhile. But a model of text that has gone must go too.
        with archive.database.write() as connection:
            models.withdraw(connection)
            topics.retire_all(connection)


def _pending(connection: Connection, _: Settings) -> list[ChangedEpisode]:
    model_id = models.current_id(connection, owner=True)
    return [] if model_id is None else mixtures.missing(connection, model_id)


def _run(run: Run, _: float) -> bool:
    train_if_stale(run.archive, run.progress)
    return False


def _after_removal(archive: Archive) -> None:
    from castsearch.stages.topics.publish import drop_unsaid_keywords

    drop_unsaid_keywords(archive)


STAGE = Stage("topics", "Topics", 30, _pending, _run, mixtures.forget, _after_removal)
