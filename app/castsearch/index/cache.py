"""Keep one audience's local catalog and index current with the database.

Visitors and the owner have a cache each, so nothing computed for a visitor can depend on private text.
The owner's exists only while there is private text, and starts as a copy of the visitors'.
"""

import contextlib
import logging
import shutil
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import filelock
import numpy as np
import tantivy

from castsearch.archive import Archive
from castsearch.index import schema, seal
from castsearch.index.catalog import ENTRY, FILES, TOKEN, Catalog, Manifest
from castsearch.index.writer import Indexer
from castsearch.jobs.progress import Progress
from castsearch.store import archive, listings, notes, segments
from castsearch.store.archive import ArchiveState
from castsearch.store.database import Connection, Database
from castsearch.store.derived import doubts
from castsearch.store.listings import ChangedEpisode
from castsearch.store.notes import EpisodeText
from castsearch.store.segments import StoredSegment
from castsearch.store.sources import removed
from castsearch.store.tables import LARGEST_ID
from castsearch.writable import writable_copy
from castsearch_ingest.files import delete

_READ_WORDS, _READ_EPISODES = 200_000, 500  # Fetched from SQL at a time.
_REBUILT_AT_ONCE_WORDS = 3_000_000  # After a removal. A larger cache waits for the next sync.
_PUBLISH_WORDS = 6_000_000
log = logging.getLogger(__name__)
Task = Callable[[int], contextlib.AbstractContextManager[Callable[[float], None]]]  # Shows progress over some words.


@dataclass(frozen=True)
class Cache:
    database: Database
    root: Path
    owner: bool
    on_damage: Callable[[], None] = lambda: None  # Called before altered files are rebuilt.

    @property
    def folder(self) -> Path:
        return self.root / ("owner" if self.owner else "public")

    def catch_up(self, task: Task | None = None, *, wait: bool = True, thorough: bool = False) -> None:
        """Take in every change so far. Unless told to wait, leave that to a process that is already doing it.

        A cache that is missing or damaged is rebuilt. `thorough` reads every byte of it, not only files that changed.
        """
        self.root.mkdir(parents=True, exist_ok=True)
        patient = wait or Manifest.read(self.folder) is None
        with contextlib.suppress(filelock.Timeout), self._lock(timeout=-1 if patient else 0):
            self._update(task, thorough)

    def open(self) -> tuple[Catalog, tantivy.Searcher]:
        """Open the published state. The index is opened second, so it is never behind the catalog."""
        for attempt in range(3):
            with contextlib.suppress(OSError, ValueError):
                if manifest := Manifest.read(self.folder):
                    catalog = Catalog(self.folder, manifest)
                    return catalog, schema.open_index(catalog.files).searcher()
            if attempt:
                self.discard()
            self.catch_up()
        raise OSError(f"The index in {self.folder} cannot be opened, even after rebuilding it")

    def discard(self) -> None:
        """Have the next catch-up rebuild it."""
        delete(self.folder / "manifest.json")

    def delete(self) -> None:
        if self.folder.exists():
            with self._lock():
                shutil.rmtree(self.folder, ignore_errors=True)

    def _lock(self, timeout: float = -1) -> filelock.BaseFileLock:
        return filelock.FileLock(self.folder.with_suffix(".lock"), timeout=timeout)

    def _update(self, task: Task | None, thorough: bool) -> Manifest:
        """The caller holds the lock."""
        with self.database.read() as connection:
            about = archive.get(connection)
        manifest = Manifest.read(self.folder)
        try:
            if manifest and self._is_sound(manifest, about, thorough):
                manifest = self._take_in(manifest, task)
            else:
                manifest = self._rebuild(about.uid, task, thorough)
        except ValueError as error:  # How Tantivy reports a full disk, among all else.
            raise OSError(f"The index in {self.folder} cannot be written: {error}") from error
        seal.renew(self.folder / manifest.generation, manifest)
        return manifest

    def _is_sound(self, manifest: Manifest, about: ArchiveState, thorough: bool) -> bool:
        # A cache that is ahead has outlived its database, which was put back from an older copy.
        if manifest.archive_uid != about.uid or manifest.position[0] > about.last_change:
            return False
        files = self.folder / manifest.generation
        try:
            seal.check(files, manifest, thorough=thorough)
            held = tantivy.Index(schema.SCHEMA, str(files / "tantivy")).searcher().num_docs
        except (OSError, ValueError) as error:
            log.warning("Rebuilding the index, which is damaged: %s", error)
            if isinstance(error, seal.Damaged):
                self.on_damage()
            return False
        entries = np.fromfile(files / "entries", ENTRY, manifest.sizes["entries"] // ENTRY.itemsize)
        mostly_dead = entries["rows"].sum() > 2 * held + 10_000
        is_small = manifest.sizes["tokens"] <= _REBUILT_AT_ONCE_WORDS * TOKEN.itemsize
        is_due = thorough or (is_small and manifest.position[0] < about.last_change)
        return not (mostly_dead or (is_due and self._holds_removed(entries)))

    def _holds_removed(self, entries: np.ndarray) -> bool:
        """Its files only grow, so a removed episode's words leave them only in a rebuild."""
        with self.database.read() as connection:
            return bool(np.isin(removed.ids(connection), entries["episode_id"]).any())

    def _rebuild(self, uid: str, task: Task | None, thorough: bool) -> Manifest:
        shutil.rmtree(self.folder, ignore_errors=True)  # A server that has the old files open goes on reading them.
        manifest = Manifest(uid, uuid.uuid4().hex[:12])
        files = self.folder / manifest.generation
        if self.owner:
            public = replace(self, owner=False)
            with public._lock():
                copied = public._update(task, thorough)
                shutil.copytree(public.folder / copied.generation, files)
            return self._take_in(replace(manifest, sizes=copied.sizes), task, public_until=copied.position)
        files.mkdir(parents=True)
        for name in FILES:
            (files / name).touch()
        schema.open_index(files, create=True)
        return self._take_in(manifest, task)

    def _take_in(self, manifest: Manifest, task: Task | None, public_until: tuple[int, int] = (0, 0)) -> Manifest:
        """Index what changed after the manifest's position. Up to `public_until`, it holds the public episodes."""
        change, last_episode = manifest.position
        with self.database.read() as connection:
            end = (archive.get(connection).last_change, LARGEST_ID)
            changed = listings.changed_episodes(connection, change - (last_episode != LARGEST_ID), self.owner)
            held_until = {True: manifest.position, False: max(manifest.position, public_until)}
            changed = [episode for episode in changed if (episode.change, episode.id) > held_until[episode.private]]
            if not changed:
                if manifest.position != end:
                    replace(manifest, position=end).publish(self.folder)
                return manifest
            total, unpublished = sum(episode.word_count for episode in changed), 0
            shown = task(total) if task else contextlib.nullcontext(lambda _: None)
            with shown as advance, contextlib.closing(Indexer(self.folder, manifest)) as indexer:
                for episode, text, parts in _with_texts(connection, changed, self.owner):
                    is_recognised = text is not None and text.recognised
                    indexer.put(
                        episode,
                        text,
                        parts,
                        doubts.of_episode(connection, episode.id) if is_recognised else frozenset(),
                    )
                    advance(episode.word_count)
                    unpublished += episode.word_count
                    # A rebuild is published only when whole, so that a server keeps its old index meanwhile.
                    if unpublished > _PUBLISH_WORDS:
                        indexer.commit((episode.change, episode.id), publish=manifest.position != (0, 0))
                        unpublished = 0
                indexer.commit(end, publish=True)
            return indexer.manifest


def caches(database: Database, root: Path) -> list[Cache]:
    """List the visitors' cache, then the owner's if it would differ. So the last one holds everything."""
    with database.read() as connection:
        audiences = (False, True) if listings.has_private_text(connection) else (False,)
    return [Cache(database, writable_copy(root), owner) for owner in audiences]


def _with_texts(
    connection: Connection, episodes: Sequence[ChangedEpisode], owner: bool
) -> Iterator[tuple[ChangedEpisode, EpisodeText | None, list[StoredSegment]]]:
    batch, words = [], 0
    for episode in episodes:
        batch.append(episode)
        words += episode.word_count
        if words > _READ_WORDS or len(batch) == _READ_EPISODES or episode is episodes[-1]:
            found = segments.of_episodes(connection, [each.id for each in batch if each.searchable])
            texts = notes.of_episodes(connection, [each.id for each in batch], owner)
            yield from ((each, texts.get(each.id), found.get(each.id, [])) for each in batch)
            batch, words = [], 0


def update_indexes(archive: Archive, progress: Progress, *, wait: bool = True, thorough: bool = False) -> list[Cache]:
    current = caches(archive.database, archive.settings.cache_dir)
    for cache in current:
        cache.catch_up(lambda words: progress.task("Indexing", words, "words"), wait=wait, thorough=thorough)
    if wait and not current[-1].owner:  # It would keep the last private words for good.
        replace(current[0], owner=True).delete()
    return current


def current_catalog(archive: Archive, progress: Progress, *, owner: bool) -> Catalog:
    """Update and open a catalog: of everything for the owner, and otherwise of the public shows."""
    catalog, _ = update_indexes(archive, progress)[-1 if owner else 0].open()
    return catalog
