"""Give every passage a sentence embedding, saving as it goes so that the work resumes. Fetch the reranker."""

import os
import time
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from itertools import groupby

from castsearch.archive import Archive
from castsearch.encoders.choice import embedding_model
from castsearch.encoders.files import ModelFiles, find_model
from castsearch.jobs.workers import Workers
from castsearch.settings import Settings
from castsearch.stages.base import Run, Stage
from castsearch.store import episodes, segments
from castsearch.store.database import Connection
from castsearch.store.derived import vectors
from castsearch.store.listings import ChangedEpisode
from castsearch_ingest.errors import Unavailable

_CORES = os.cpu_count() or 1
_JOBS_A_WORKER = 4  # Results are taken in order, so the other workers need enough to outlast a long episode.
_SECONDS_A_COMMIT = 10  # A server takes new snapshots after every commit, on the cores that the embedding needs.


def embed_waiting(run: Run, deadline: float) -> bool:
    run.open_problems(STAGE.name)
    with run.archive.database.read() as connection:
        name = embedding_model(connection, run.archive.settings)
        has_text = vectors.latest_model(connection) is not None or bool(_pending(connection, run.archive.settings))
    if name is None or not has_text:
        return False
    if time.monotonic() >= deadline:
        with run.archive.database.read() as connection:
            return bool(_pending(connection, run.archive.settings))
    try:
        model = find_model(name, download=True)
        _fetch_reranker(run)
        with run.archive.database.write() as connection:
            vectors.rename_model(connection, name, model.fingerprint)
            waiting = deque(vectors.missing(connection, model.fingerprint))
        if waiting:
            with ThreadPoolExecutor(_CORES) as threads:
                _embed(run, model, waiting, run.workers or Workers(threads, _CORES), deadline)
    except (Unavailable, BrokenExecutor) as error:
        run.wait(STAGE.name, "", "Embeddings", str(error))
        return False
    return bool(waiting)


def embed_passages(name: str, fingerprint: str, language: str | None, passages: list[str]) -> bytes:
    """Return the passages' quantised vectors. It reads no database, so any worker can run it."""
    import numpy as np

    from castsearch.encoders.embedding import load_encoder, quantise
    from castsearch.text.languages import DEFAULT_LANGUAGE

    encoder = load_encoder(find_model(name, download=True))
    if encoder.fingerprint != fingerprint:
        raise Unavailable(f"the text model {name} changed during the sync, or is not the same on every worker")
    return quantise(
        np.array([encoder.encode_passage(each, language or DEFAULT_LANGUAGE) for each in passages])
    ).tobytes()


def _pending(connection: Connection, settings: Settings) -> list[ChangedEpisode]:
    name = embedding_model(connection, settings)
    return vectors.missing_by_name(connection, name) if name else []


def _fetch_reranker(run: Run) -> None:
    """Fetch and convert it now, so that no question has to wait for that."""
    if name := run.archive.settings.reranking_model:
        try:
            files = find_model(name, download=True)
            if not files.converted.exists():
                from castsearch.encoders.cross_encoder import load_cross_encoder

                load_cross_encoder(files)
        except Unavailable as error:
            run.wait(STAGE.name, "reranker", "Reranking", str(error))


def _embed(run: Run, model: ModelFiles, waiting: deque[ChangedEpisode], workers: Workers, deadline: float) -> None:
    unsaved: dict[ChangedEpisode, bytes] = {}
    saved_at = time.monotonic()
    with run.progress.task("Embedding", sum(episode.word_count for episode in waiting), "words") as advance:
        try:
            for episode, data in _embedded(run.archive, model, waiting, workers, deadline):
                unsaved[episode] = data
                advance(episode.word_count)
                if time.monotonic() >= saved_at + _SECONDS_A_COMMIT:
                    _save(run.archive, model, unsaved)
                    unsaved, saved_at = {}, time.monotonic()
        finally:
            _save(run.archive, model, unsaved)


def _embedded(
    archive: Archive, model: ModelFiles, waiting: deque[ChangedEpisode], workers: Workers, deadline: float
) -> Iterator[tuple[ChangedEpisode, bytes]]:
    """Take episodes from `waiting` until the deadline, and yield each with its vectors."""
    running: deque[tuple[ChangedEpisode, Future[bytes]]] = deque()
    while True:
        while waiting and len(running) < _JOBS_A_WORKER * workers.at_once and time.monotonic() < deadline:
            episode = waiting.popleft()
            if passages := _passages(archive, episode.id):
                job = workers.executor.submit(embed_passages, model.name, model.fingerprint, episode.language, passages)
                running.append((episode, job))
        if not running:
            return
        episode, job = running.popleft()
        yield episode, job.result()


def _passages(archive: Archive, episode_id: int) -> list[str]:
    with archive.database.read() as connection:
        parts = segments.of_episode(connection, episode_id)
    return [" ".join(part.text for part in pooled) for _, pooled in groupby(parts, lambda part: part.passage)]


def _save(archive: Archive, model: ModelFiles, embedded: Mapping[ChangedEpisode, bytes]) -> None:
    with archive.database.write() as connection:
        for episode, data in embedded.items():
            present = episodes.get(connection, episode.id)
            if present and present.revision == episode.revision:  # Else its text changed meanwhile.
                vectors.save(connection, episode.id, episode.revision, model.name, model.fingerprint, data)


STAGE = Stage("embed", "Embeddings", 50, _pending, embed_waiting, vectors.forget)
