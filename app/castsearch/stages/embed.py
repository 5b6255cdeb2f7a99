"""Give every passage a sentence embedding, an episode at a time so that the work resumes."""

import os
import time
from collections import deque
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from functools import cache
from itertools import groupby

import numpy as np

from castsearch.archive import Archive
from castsearch.index.encoder import Encoder, quantise
from castsearch.jobs.progress import Progress
from castsearch.jobs.workers import Workers
from castsearch.store import episodes, problems, segments
from castsearch.store.derived import vectors
from castsearch.store.listings import ChangedEpisode
from castsearch.text.languages import DEFAULT_LANGUAGE, content_text
from castsearch_ingest.errors import Unavailable

STAGE = "embed"
_CORES = os.cpu_count() or 1


def embed_waiting(archive: Archive, progress: Progress, deadline: float, workers: Workers | None = None) -> bool:
    """Say whether the deadline left work undone."""
    model = archive.settings.embedding_model
    with archive.database.read() as connection:
        waiting = deque(vectors.missing(connection, model) if model else [])
        reported = problems.get(connection, STAGE, "") is not None
    try:
        if model and waiting and time.monotonic() < deadline:
            if workers is None:
                _encoder(model)  # Fetched once, before the threads all ask for it.
            with ThreadPoolExecutor(_CORES) as threads:
                _embed(archive, model, waiting, workers or Workers(threads, _CORES), progress, deadline)
    except (Unavailable, BrokenExecutor) as error:
        with archive.database.write() as connection:
            problems.record(connection, STAGE, "", name="Embeddings", reason=str(error), waiting=True)
        return False
    if reported:
        with archive.database.write() as connection:
            problems.clear(connection, STAGE, "")
    return bool(waiting)


def embed_passages(model: str, language: str, passages: list[str]) -> bytes:
    """A pure job, so that any worker can run it."""
    encoder = _encoder(model)
    return quantise(np.array([encoder.encode(content_text(passage, language)) for passage in passages])).tobytes()


@cache
def _encoder(model: str) -> Encoder:
    return Encoder(model, download=True)


def _embed(
    archive: Archive, model: str, waiting: deque[ChangedEpisode], workers: Workers, progress: Progress, deadline: float
) -> None:
    running: deque[tuple[ChangedEpisode, Future[bytes]]] = deque()
    with progress.task("Embedding", sum(episode.word_count for episode in waiting), "words") as advance:
        while True:
            while waiting and len(running) < 2 * workers.at_once and time.monotonic() < deadline:
                episode = waiting.popleft()
                if passages := _passages(archive, episode.id):
                    language = episode.language or DEFAULT_LANGUAGE
                    job = workers.executor.submit(embed_passages, model, language, passages)
                    running.append((episode, job))
            if not running:
                return
            episode, job = running.popleft()
            _save(archive, episode, model, job.result())
            advance(episode.word_count)


def _passages(archive: Archive, episode_id: int) -> list[str]:
    with archive.database.read() as connection:
        parts = segments.of_episodes(connection, [episode_id])[episode_id]
    return [" ".join(part.text for part in pooled) for _, pooled in groupby(parts, lambda part: part.passage)]


def _save(archive: Archive, episode: ChangedEpisode, model: str, data: bytes) -> None:
    with archive.database.write() as connection:
        present = episodes.get(connection, episode.id)
        if present and present.revision == episode.revision:  # Else its text changed meanwhile.
            vectors.save(connection, episode.id, episode.revision, model, data)
