"""What is in the archive, and what is not searchable yet and why."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from castsearch.archive import Archive
from castsearch.jobs.progress import current_activity
from castsearch.manage.lapsed import LapsedEdit, lapsed_edits
from castsearch.stages.base import all_stages
from castsearch.store import backlog, listings, problems
from castsearch.store.derived import models
from castsearch.store.derived.models import StoredModel
from castsearch.store.problems import Problem
from castsearch.store.sources import holds
from castsearch.store.sources.holds import HeldEpisode

_MOST_PROBLEMS = 200


@dataclass(frozen=True)
class ModelStatus:
    name: str
    topics: int
    terms: int
    words: int
    trained: datetime
    perplexity: float | None


@dataclass(frozen=True)
class Backlog:
    """Episodes of one show that wait for the same thing."""

    show_id: int
    show: str
    episodes: int
    reason: str
    state: str  # failed, silent, queued, left_out or empty


@dataclass(frozen=True)
class Pending:
    stage: str
    label: str
    episodes: int


@dataclass(frozen=True)
class Status:
    shows: int
    episodes: int
    searchable_episodes: int
    segments: int
    words: int
    hours: float
    model: ModelStatus | None
    episodes_to_embed: int
    episodes_without_chapters: int
    pending: list[Pending]  # The stages that have work for the next sync.
    not_searchable: list[Backlog]
    failed: int
    waiting: int
    problems: list[Problem]  # Failures first, then the newest.
    held: list[HeldEpisode]  # Hidden from visitors until the owner publishes, merges or drops them.
    lapsed: list[LapsedEdit]  # The owner's edits that no longer apply.
    activity: dict[str, Any] | None


def archive_status(archive: Archive) -> Status:
    settings = archive.settings
    with archive.database.read() as connection:
        shows = listings.shows_with_counts(connection, owner=True)
        model = models.current(connection, owner=True)
        pending = [Pending(each.name, each.label, len(each.pending(connection, settings))) for each in all_stages()]
        unsearchable = backlog.without_text(connection)
        states, newest = problems.count_by_state(connection), problems.newest(connection, _MOST_PROBLEMS)
        held, lapsed = holds.held(connection), lapsed_edits(connection)
    counts = {each.stage: each.episodes for each in pending}
    reasons = _reasons(speech_is_on=settings.speech_model is not None)
    return Status(
        shows=len(shows),
        episodes=sum(show.episode_count for show in shows),
        searchable_episodes=sum(show.searchable_count for show in shows),
        segments=sum(show.segment_count for show in shows),
        words=sum(show.word_count for show in shows),
        hours=round(sum(show.duration for show in shows) / 3_600_000, 1),
        model=_model_status(model) if model else None,
        episodes_to_embed=counts["embed"],
        episodes_without_chapters=counts["chapters"],
        pending=[each for each in pending if each.episodes],
        not_searchable=[
            Backlog(row.id, row.title, row.episodes, reasons[row.state], row.state) for row in unsearchable
        ],
        failed=states["failed"],
        waiting=states["waiting"],
        problems=newest,
        held=held,
        lapsed=lapsed,
        activity=current_activity(settings.data_dir),
    )


def _model_status(model: StoredModel) -> ModelStatus:
    sizes = (model.topic_count, model.term_count, model.word_count)
    return ModelStatus(model.name, *sizes, model.trained, model.perplexity)


def _reasons(speech_is_on: bool) -> dict[str, str]:
    queued = "waiting for `castsearch sync` to transcribe"
    return {
        "failed": "failed, for the reason listed under problems",
        "silent": "no speech was found in the audio",
        "queued": queued if speech_is_on else "only audio, and CASTSEARCH_SPEECH_MODEL=none turns transcription off",
        "left_out": "not among the feed's latest; `castsearch add FEED --latest all` takes them",
        "empty": "neither a transcript nor audio",
    }
