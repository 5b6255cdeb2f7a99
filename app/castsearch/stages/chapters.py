"""Give each episode titled chapters, their gists and a summary. It is done again once an episode is embedded."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TYPE_CHECKING

from castsearch.archive import Archive
from castsearch.encoders.choice import embedding_model
from castsearch.encoders.files import ModelFiles, find_model
from castsearch.stages.base import Run, Stage
from castsearch.store import listings
from castsearch.store.derived import chapters, vectors
from castsearch_ingest.errors import Unavailable

if TYPE_CHECKING:
    import numpy as np

_WORDS_A_COMMIT = 500_000
_EPISODES_A_COMMIT = 500
_PHRASES_REMEMBERED = 20_000
_THREADS = 3  # Half of the work is encoding phrases, which needs no GIL.


def find_waiting_chapters(run: Run, deadline: float) -> bool:
    archive, progress = run.archive, run.progress
    with archive.database.read() as connection:
        waiting = chapters.missing(connection)[::-1]
    if not waiting or time.monotonic() >= deadline:
        return bool(waiting)
    from threadpoolctl import threadpool_limits

    outliner = _Outliner(run)
    with (
        threadpool_limits(1),  # The products are small, and BLAS's idle threads would spin.
        ThreadPoolExecutor(_THREADS) as threads,
        progress.task("Finding chapters", sum(episode.word_count for episode in waiting), "words") as advance,
    ):
        while waiting and time.monotonic() < deadline:
            batch: list[int] = []
            words = 0
            while waiting and words < _WORDS_A_COMMIT and len(batch) < _EPISODES_A_COMMIT:
                episode = waiting.pop()
                batch.append(episode.id)
                words += episode.word_count
            found = list(filter(None, threads.map(outliner.outline, batch)))
            with archive.database.write() as connection:
                chapters.save(connection, found)
            advance(words)
    return bool(waiting)


class _Outliner:
    def __init__(self, run: Run) -> None:
        from castsearch.chapters.finder import ChapterFinder
        from castsearch.index.cache import current_catalog

        self._archive = run.archive
        self._finder = ChapterFinder(current_catalog(run.archive, run.progress, owner=False))
        self._model = _local_model(run.archive)
        self._vector = lru_cache(_PHRASES_REMEMBERED)(self._encode)

    def outline(self, episode_id: int) -> tuple[chapters.Source, chapters.Outline] | None:
        from castsearch.transcripts.chapters import EpisodeOutline

        with self._archive.database.read() as connection:
            episode = listings.episode(connection, episode_id, owner=True)
            if episode is None or (present := EpisodeOutline(connection, episode)).text is None:
                return None
            source, model = chapters.source(connection, episode_id), self._model
            embedded = vectors.of_episode(connection, episode_id, source.revision, model.fingerprint) if model else None
        given = [(each.place, each.stored.title) for each in present.chapters if each.place and present.is_given]
        parts, language = present.text.segments, episode.spoken_language
        return source, self._finder.outline(parts, language, present.ads, given, embedded, self._vector)

    def _encode(self, phrase: str) -> "np.ndarray":
        """Only an episode that the model has embedded asks for this."""
        from castsearch.encoders.embedding import load_encoder

        assert self._model is not None
        return load_encoder(self._model).encode_query(phrase)


def _local_model(archive: Archive) -> ModelFiles | None:
    """Return the archive's embedding model if it is on this machine. The embed stage reports one that is not."""
    with archive.database.read() as connection:
        name = embedding_model(connection, archive.settings)
    try:
        model = find_model(name, download=False) if name else None
        return model if model and model.fingerprint else None  # Reading its files may fail.
    except Unavailable:
        return None


STAGE = Stage("chapters", "Chapters", 60, lambda db, _: chapters.missing(db), find_waiting_chapters, chapters.forget)
