"""What is in the archive, and what is not searchable yet and why."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from castsearch.archive import Archive
from castsearch.jobs.progress import current_activity
from castsearch.store import backlog, listings, problems
from castsearch.store.derived import chapters, models, vectors
from castsearch.store.derived.models import StoredModel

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


@dataclass(frozen=True)
class Trouble:
    stage: str
    subject: str
    name: str
    state: str  # waiting or failed
    reason: str
    attempts: int
    retry_at: datetime | None
    show_id: int | None
    episode_id: int | None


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
    not_searchable: list[Backlog]
    failed: int
    waiting: int
    problems: list[Trouble]  # Failures first, then the newest.
    activity: dict[str, Any] | None


def archive_status(archive: Archive) -> Status:
    settings = archive.settings
    with archive.database.read() as connection:
        shows = listings.shows_with_counts(connection, owner=True)
        model = models.current(connection, owner=True)
        to_embed = len(vectors.missing(connection, settings.embedding_model)) if settings.embedding_model else 0
        unsearchable, without_chapters = backlog.without_text(connection), len(chapters.missing(connection))
        states, troubles = problems.count_by_state(connection), problems.newest(connection, _MOST_PROBLEMS)
    reasons = _reasons(speech_is_on=settings.speech_model is not None)
    return Status(
        shows=len(shows),
        episodes=sum(show.episode_count for show in shows),
        searchable_episodes=sum(show.searchable_count for show in shows),
        segments=sum(show.segment_count for show in shows),
        words=sum(show.word_count for show in shows),
        hours=round(sum(show.duration for show in shows) / 3_600_000, 1),
        model=_model_status(model) if model else None,
        episodes_to_embed=to_embed,
        episodes_without_chapters=without_chapters,
        not_searchable=[Backlog(row.id, row.title, row.episodes, reasons[row.state]) for row in unsearchable],
        failed=states["failed"],
        waiting=states["waiting"],
        problems=[Trouble(*(getattr(row, name) for name in Trouble.__dataclass_fields__)) for row in troubles],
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
