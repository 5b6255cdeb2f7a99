"""Find and title the chapters of episodes whose publisher gives none."""

import time

from castsearch.stages.base import Run, Stage
from castsearch.store import segments
from castsearch.store.derived import chapters

_WORDS_A_COMMIT = 500_000
_EPISODES_A_COMMIT = 500


def find_waiting_chapters(run: Run, deadline: float) -> bool:
    archive, progress = run.archive, run.progress
    with archive.database.read() as connection:
        waiting = chapters.missing(connection)[::-1]
    if not waiting or time.monotonic() >= deadline:
        return bool(waiting)
    from castsearch.chapters.finder import ChapterFinder
    from castsearch.index.cache import current_catalog

    finder = ChapterFinder(current_catalog(archive, progress, owner=False))
    with progress.task("Finding chapters", sum(episode.word_count for episode in waiting), "words") as advance:
        while waiting and time.monotonic() < deadline:
            found: list[chapters.Found] = []
            words = 0
            while waiting and words < _WORDS_A_COMMIT and len(found) < _EPISODES_A_COMMIT:
                episode = waiting.pop()
                with archive.database.connect() as connection:
                    parts = segments.of_episode(connection, episode.id)
                items = finder.chapters(parts, episode.language or "")
                found.append(chapters.Found(episode.id, episode.revision, episode.language or "", items))
                words += episode.word_count
                advance(episode.word_count)
            with archive.database.write() as connection:
                chapters.save(connection, found)
    return bool(waiting)


STAGE = Stage("chapters", "Chapters", 40, lambda db, _: chapters.missing(db), find_waiting_chapters, chapters.forget)
