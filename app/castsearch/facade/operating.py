"""Run the archive: sync, train, transcribe, report on it, and back it up."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from castsearch.facade.base import Base, cached_per_snapshot, check_choice, check_range
from castsearch.jobs.progress import current_activity
from castsearch.jobs.report import Report
from castsearch.stages.topics.options import FEWEST_TOPICS, LARGEST_SEED, MODEL_NAMES, MOST_TOPICS, TrainOptions
from castsearch.store import archive as archive_row
from castsearch.store import problems
from castsearch.store.derived import models

if TYPE_CHECKING:
    from castsearch.manage.backup import Contents
    from castsearch.manage.status import Status
    from castsearch.stages.topics.publish import Published

_PROBLEMS_WATCHED = 500


@dataclass(frozen=True)
class Health:
    index_lag: int  # The changes that this process has yet to take in.
    problems: dict[str, int]  # How many there are in each state.


class Operating(Base):
    def sync(self, max_minutes: float | None = None, *, on_idle: Callable[[Report], None] | None = None) -> Report:
        """Refresh feeds and folders, then run every stage. No slow work starts after `max_minutes`.

        The second pass over audio comes last, and may take days. `on_idle` gets the report so far when it begins.
        """
        from castsearch.sync import sync_archive

        with self._changing() as archive:
            return sync_archive(archive, self.runtime.progress, max_minutes, on_idle)

    def train(self, topics: int | None = None, *, model: str = "plsi", seed: int = 0, fresh: bool = False) -> Published:
        """Train and publish a topic model, and return how many topics were kept, new and retired.

        With no number of `topics`, it is chosen from the data. `fresh` starts from the text alone, not from the model
        in use. Later syncs retrain with the same options.
        """
        from castsearch.stages.topics.train import train

        with self._changing() as archive:
            return train(archive, _checked(TrainOptions(model, topics, seed, fresh)), self.runtime.progress)

    def retrain(self) -> Report:
        """Train again with the last options if the model is stale, as a sync would."""
        from castsearch.stages.topics.stage import train_if_stale

        with self._changing() as archive:
            return train_if_stale(archive, self.runtime.progress)

    def transcribe(self, episode_ids: list[int]) -> Report:
        """Transcribe now the episodes that `queue_episode` or `queue_show` returned."""
        from castsearch.sync import transcribe_now

        with self._changing() as archive:
            return transcribe_now(archive, episode_ids, self.runtime.progress)

    def queue_episode(self, episode_id: int, language: str | None = None, model: str | None = None) -> list[int]:
        """Have the next sync transcribe an episode again, whatever text it has. That text stays until then."""
        from castsearch.manage.edit import queue_episode

        with self._changing() as archive:
            queued = queue_episode(archive, episode_id, language, model)
        self.request_sync()
        return queued

    def queue_show(self, show: int | str, language: str | None = None, model: str | None = None) -> list[int]:
        """Have the next sync transcribe again a show's episodes that were transcribed here, and return their ids."""
        from castsearch.manage.edit import queue_show

        with self._changing() as archive:
            queued = queue_show(archive, self._show_id(show), language, model)
        self.request_sync()
        return queued

    def retry(self, stage: str | None = None, subject: str | None = None) -> int:
        """Have the next sync try again one problem, or all of them, and return how many that is."""
        with self._require_owner().database.write() as connection:
            count = problems.retry(connection, stage, subject)
        self.request_sync()
        return count

    def request_sync(self) -> None:
        """Have a server start a sync in another process."""
        self._request("sync")

    def request_training(self, options: TrainOptions) -> None:
        """Have a server train in another process."""
        size = ["--topics", str(options.topics)] if _checked(options).topics else []
        self._request(
            "train", "--model", options.model, "--seed", str(options.seed), *size, *["--fresh"] * options.fresh
        )

    def background_jobs(self) -> list[str]:
        """Name the commands that a server is running or about to run."""
        return self.runtime.background.busy_with

    def status(self) -> Status:
        """Return counts, the topic model, and what is waiting or has failed."""
        from castsearch.manage.status import archive_status

        return archive_status(self._require_owner())

    def polled_status(self) -> Status:
        """Return the status, counting the episodes again only when they or the problems have changed."""
        with self._connect() as connection:
            watched = tuple(problems.newest(connection, _PROBLEMS_WATCHED))
        return replace(_status_by_problems(self)(watched), activity=current_activity(self.settings.data_dir))

    def ping(self) -> None:
        """Raise unless both the index and the database can be read."""
        with self._snapshot.database.connect() as connection:
            archive_row.get(connection)

    def health(self) -> Health:
        """Return what a monitor watches besides the archive's size."""
        with self._require_owner().database.read() as connection:
            lag = archive_row.get(connection).last_change - self.runtime.live.change
            return Health(max(lag, 0), problems.count_by_state(connection))

    def model(self) -> models.StoredModel | None:
        """Return the figures of the topic model in use, if there is one that this audience may see."""
        with self._connect() as connection:
            return models.current(connection, self.is_owner)

    def update_index(self) -> None:
        """Bring this machine's index up to date, unless another process is doing so."""
        from castsearch.index.cache import update_indexes

        update_indexes(self.runtime.archive, self.runtime.progress, wait=False)

    def backup(self, target: str | os.PathLike[str], *, with_audio: bool = True) -> Contents:
        """Save the database, stored audio and uploads in one ZIP file."""
        from castsearch.manage.backup import back_up

        return back_up(self._require_owner(), Path(target), self.runtime.progress, with_audio=with_audio)

    def restore(self, source: str | os.PathLike[str], *, replace: bool = False) -> Contents:
        """Fill the archive from a backup. One that is not empty needs `replace`."""
        from castsearch.manage.backup import restore

        return restore(self._require_owner(), Path(source), self.runtime.progress, replace=replace)

    def _request(self, *command: str) -> None:
        self._require_owner()
        if self.runtime.is_serving:
            self.runtime.background.request(*command)


@cached_per_snapshot
def _status_by_problems(view: Operating) -> Callable[[Hashable], Status]:
    from castsearch.manage.status import archive_status

    archive = view._require_owner()  # Not the view, which holds the snapshot and would keep it alive.
    return lru_cache(maxsize=1)(lambda _: archive_status(archive))


def _checked(options: TrainOptions) -> TrainOptions:
    check_choice("model", options.model, MODEL_NAMES)
    check_range("seed", options.seed, 0, LARGEST_SEED)
    if options.topics is not None:
        check_range("topics", options.topics, FEWEST_TOPICS, MOST_TOPICS)
    return options
