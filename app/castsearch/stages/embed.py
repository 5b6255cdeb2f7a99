"""Give every passage a sentence embedding, an episode at a time so that the work resumes."""

import os
import time
from collections import deque
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from castsearch.archive import Archive
from castsearch.jobs.workers import Workers
from castsearch.settings import Settings
from castsearch.stages.base import Run, Stage
from castsearch.store import episodes, problems, segments
from castsearch.store.database import Connection
from castsearch.store.derived import vectors
from castsearch.store.listings import ChangedEpisode
from castsearch_ingest.errors import Unavailable

if TYPE_CHECKING:
    from castsearch.index.encoder import Encoder

_CORES = os.cpu_count() or 1


def embed_waiting(run: Run, deadline: float) -> bool:
    model = run.archive.settings.embedding_model
    run.open_problems(STAGE.name)
    with run.archive.database.read() as connection:
        waiting = deque(_pending(connection, run.archive.settings))
    try:
        if model and waiting and time.monotonic() < deadline:
            if run.workers is None:
                _encoder(model)  # Fetched once, before the threads all ask for it.
            with ThreadPoolExecutor(_CORES) as threads:
                _embed(run, model, waiting, run.workers or Workers(threads, _CORES), deadline)
    except (Unavailable, BrokenExecutor) as error:
        with run.archive.database.write() as connection:
            problems.record(connection, STAGE.name, "", "Embeddings", str(error), waiting=True)
        return False
    return bool(waiting)


def embed_passages(model: str, language: str | None, passages: list[str]) -> bytes:
    """Return the passages' quantised vectors. It reads no database, so any worker can run it."""
    import numpy as np

    from castsearch.index.encoder import quantise
    from castsearch.text.languages import DEFAULT_LANGUAGE, content_text

    texts = (content_text(passage, language or DEFAULT_LANGUAGE) for passage in passages)
    return quantise(np.array([_encoder(model).encode(text) for text in texts])).tobytes()


def _pending(connection: Connection, settings: Settings) -> list[ChangedEpisode]:
    return vectors.missing(connection, settings.embedding_model) if settings.embedding_model else []


@cache
def _encoder(model: str) -> "Encoder":
    from castsearch.index.encoder import Encoder

    return Encoder(model, download=True)


def _embed(run: Run, model: str, waiting: deque[ChangedEpisode], workers: Workers, deadline: float) -> None:
    running: deque[tuple[ChangedEpisode, Future[bytes]]] = deque()
    with run.progress.task("Embedding", sum(episode.word_count for episode in waiting), "words") as advance:
        while True:
            while waiting and len(running) < 2 * workers.at_once and time.monotonic() < deadline:
                episode = waiting.popleft()
                if passages := _passages(run.archive, episode.id):
                    job = workers.executor.submit(embed_passages, model, episode.language, passages)
                    running.append((episode, job))
            if not running:
                return
            episode, job = running.popleft()
            _save(run.archive, episode, model, job.result())
            advance(episode.word_count)


def _passages(archive: Archive, episode_id: int) -> list[str]:
    with archive.database.read() as connection:
        parts = segments.of_episode(connection, episode_id)
    return [" ".join(part.text for part in pooled) for _, pooled in groupby(parts, lambda part: part.passage)]


def _save(archive: Archive, episode: ChangedEpisode, model: str, data: bytes) -> None:
    with archive.database.write() as connection:
        present = episodes.get(connection, episode.id)
        if present and present.revision == episode.revision:  # Else its text changed meanwhile.
            vectors.save(connection, episode.id, episode.revision, model, data)


STAGE = Stage("embed", "Embeddings", 50, _pending, embed_waiting, vectors.forget)
