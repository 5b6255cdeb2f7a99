"""Hold the latest snapshots, and replace them as the database changes."""

import contextlib
import logging
import math
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import tantivy

from castsearch.encoders.choice import embedding_model
from castsearch.encoders.cross_encoder import load_cross_encoder
from castsearch.encoders.embedding import Encoder, load_encoder
from castsearch.encoders.loaded import LoadedModel
from castsearch.explore.shares import rising_topics, sparklines
from castsearch.index import seal
from castsearch.index.cache import Cache, caches
from castsearch.index.catalog import Catalog, Manifest
from castsearch.index.embeddings import VectorSpace, with_vectors
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import TopicSpace
from castsearch.search.engine import search
from castsearch.search.request import SearchRequest
from castsearch.settings import Settings
from castsearch.store import archive, listings
from castsearch.store.archive import ArchiveState
from castsearch.store.database import Connection, Database, DatabaseError, describe_failure
from castsearch.store.derived import mixtures, models, topics, vectors
from castsearch.topics.model import TopicModel
from castsearch_ingest.errors import Unavailable

_POLL_SECONDS = 0.5
_RETRY_SECONDS = 2
_CHECK_AGAIN_SECONDS = 60
_GRACE_SECONDS = 2  # For the index to drop what was withdrawn, before visitors are refused.
log = logging.getLogger(__name__)


class LiveSearch:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._snapshots: dict[bool, Snapshot] = {}
        self._paged: dict[bool, dict[int, Snapshot]] = {False: {}, True: {}}
        self._refreshing = threading.Lock()
        self._encoder, self._reranker = LoadedModel(load_encoder), LoadedModel(load_cross_encoder)
        self._encoder_name: str | None = None  # None until there are vectors to compare a query with.
        self._serving = False
        self._suspect = self._damaged = False
        self._next_check = self._files_seen = 0.0
        self._refuse_visitors_from = math.inf

    def snapshot(self, owner: bool) -> Snapshot:
        if self._damaged:
            raise Unavailable("The index was damaged, and is being rebuilt. Try again shortly.")
        if not owner and time.monotonic() >= self._refuse_visitors_from:
            raise Unavailable("The index is out of date, and cannot be searched just now. Try again shortly.")
        return self._snapshots[owner]

    @property
    def change(self) -> int:
        """The last change that the owner's searches reflect."""
        snapshot = self._snapshots[True]
        return min(snapshot.change, snapshot.catalog.manifest.position[0])

    def suspect_damage(self) -> None:
        """After a failure that nothing explains, have every byte of the index checked."""
        self._suspect = True

    def refresh(self, *, wait: bool = True, audiences: tuple[bool, ...] = (False, True)) -> None:
        """Take new snapshots. With `wait`, they hold every change so far, even if another process is indexing."""
        with self._refreshing:
            with self._database.connect() as connection:
                about = archive.get(connection)
            has_all = self._snapshots.keys() >= set(audiences)
            is_current = has_all and all(self._is_current(each, about) for each in self._snapshots.values())
            if is_current and self._files_are_untouched():
                return
            if self._serving and self._holds_withdrawn_text():
                self._refuse_visitors_from = min(self._refuse_visitors_from, time.monotonic() + _GRACE_SECONDS)
                wait = True
            with contextlib.ExitStack() as on_failure:
                on_failure.callback(self._refuse_if_withdrawn)
                current = self._caches()
                for cache in dict.fromkeys(current[-1 if owner else 0] for owner in audiences):
                    cache.catch_up(wait=wait)
                self._take_all(current, audiences)
                on_failure.pop_all()
            self._refuse_visitors_from = math.inf

    @contextlib.contextmanager
    def following(self) -> Iterator[None]:
        """Take the first snapshots, then keep them current from a thread."""
        self._serving, stopping = True, threading.Event()
        self._encoder.may_download = self._reranker.may_download = True
        try:
            self._check_thoroughly()
            self.refresh(wait=False)
        except OSError:  # On a full disk, the index as it stands is better than none.
            self._take_all(self._caches(), (False, True))
        self._refuse_if_withdrawn()
        thread = threading.Thread(target=self._follow, args=(stopping,), name="follow", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join(timeout=5)

    def _follow(self, stopping: threading.Event) -> None:
        last_failure = None
        while not stopping.wait(_RETRY_SECONDS if last_failure else _POLL_SECONDS):
            try:
                if self._suspect and time.monotonic() >= self._next_check:
                    self._suspect, self._next_check = False, time.monotonic() + _CHECK_AGAIN_SECONDS
                    self._check_thoroughly()
                self.refresh(wait=False)
                if last_failure:
                    log.info("Following the archive again")
                last_failure = None
            except BaseException as error:  # Tantivy's panics too. Searches go on from the last snapshots.
                self._suspect |= describe_failure(error) is None
                if (failure := describe_failure(error) or repr(error)) != last_failure:
                    log.warning("Cannot follow the archive: %s", failure)
                last_failure = failure

    def _refuse_if_withdrawn(self) -> None:
        """Refuse visitors from now on, if a snapshot that could not be replaced would show them too much."""
        with contextlib.suppress(DatabaseError):  # Then nothing can be changed either.
            if self._holds_withdrawn_text(or_edited=True):
                self._refuse_visitors_from = 0

    def _holds_withdrawn_text(self, *, or_edited: bool = False) -> bool:
        """Say whether the visitors' snapshot has what is now private or removed, or else corrected or hidden."""
        if (snapshot := self._snapshots.get(False)) is None:
            return False
        catalog, held = snapshot.catalog, snapshot.catalog.entry_of_episode
        with self._database.read() as connection:
            if catalog.manifest.archive_uid != archive.get(connection).uid:
                return True
            changed = listings.changed_episodes(connection, catalog.manifest.position[0] - 1, owner=False)
            if not snapshot.show_titles.keys() <= listings.show_titles(connection, owner=False).keys():
                return True
            shown = (topic.id for topic in snapshot.topics if not topic.hidden)
            if or_edited and any(topics.get(connection, topic_id, owner=False) is None for topic_id in shown):
                return True
        return any(
            not episode.searchable or (or_edited and episode.revision != catalog.entries["revision"][held[episode.id]])
            for episode in changed
            if episode.id in held
        )

    def _caches(self) -> list[Cache]:
        return [replace(each, on_damage=self._withdraw) for each in caches(self._database, self._settings.cache_dir)]

    def _withdraw(self) -> None:
        self._damaged = True

    def _check_thoroughly(self) -> None:
        for cache in self._caches():
            cache.catch_up(wait=False, thorough=True)

    def _is_current(self, snapshot: Snapshot, about: ArchiveState) -> bool:
        manifest = snapshot.catalog.manifest
        if manifest.archive_uid != about.uid:
            return False
        lacks_encoder = snapshot.encoder is not self._encoder.get(self._encoder_name)
        return snapshot.change == about.last_change <= manifest.position[0] and not lacks_encoder

    def _files_are_untouched(self) -> bool:
        """Look at the files only as often as a server does, since that takes longer than a search."""
        if time.monotonic() >= self._files_seen + _POLL_SECONDS:
            if not all(map(seal.is_untouched, {each.catalog.files for each in self._snapshots.values()})):
                return False
            self._files_seen = time.monotonic()
        return True

    def _take_all(self, current: list[Cache], audiences: tuple[bool, ...]) -> None:
        taken: dict[bool, Snapshot] = {}
        for owner in audiences:
            cache = current[-1 if owner else 0]
            shared = None if cache.owner else taken.get(False)
            taken[owner] = self._take(cache, owner, shared)
            if self._serving and not (shared and shared.space is taken[owner].space):  # Else its arrays are warm.
                warm_up(taken[owner])
        self._snapshots, self._damaged = taken, False

    def _take(self, cache: Cache, owner: bool, shared: Snapshot | None) -> Snapshot:
        """Take one audience's snapshot. With no private text the owner shares the visitors' arrays."""
        earlier = shared or self._snapshots.get(owner)
        catalog, searcher = (shared.catalog, shared.searcher) if shared else _open(cache, earlier)
        if earlier and earlier.catalog.files != catalog.files:
            earlier = None
        with self._database.read() as connection:
            model_id = models.current_id(connection, owner)
            self._encoder_name = vectors.latest_model(connection) and embedding_model(connection, self._settings)
            encoder = self._encoder.get(self._encoder_name)
            return Snapshot(
                database=self._database,
                owner=owner,
                change=archive.get(connection).last_change,
                base_url=self._settings.base_path,
                catalog=catalog,
                searcher=searcher,
                show_titles=listings.show_titles(connection, owner),
                space=_topic_space(connection, model_id, catalog, earlier) if model_id else None,
                topics=topics.of_model(connection, model_id) if model_id else [],
                topics_are_private=not model_id and models.current_id(connection, owner=True) is not None,
                vectors=_vectors(connection, catalog, encoder, earlier) if encoder else None,
                paged=self._paged[owner],
                encoder=encoder,
                reranker=lambda: self._reranker.get(self._settings.reranking_model if encoder else None),
            )


def warm_up(snapshot: Snapshot) -> None:
    catalog = snapshot.catalog
    if catalog.live_rows.any():
        row = int(np.argmax(catalog.row_lengths * catalog.live_rows))
        words = [catalog.vocabulary.words[token] for token in catalog.tokens_of(row)[:12]]
        words = sorted(words, key=len, reverse=True)[:4]
        first_page = f"0.{snapshot.last_segment_id}"  # With a cursor, the snapshot is not kept for paging.
        # Words that are there, a number and a name that is not, as a subject and as a question, take every path.
        for query in ([*words, "20", "Kestrelwick"], ["how", "many", *words[-2:]]):
            search(snapshot, SearchRequest(" ".join(query), limit=1, cursor=first_page))
        snapshot.reranker()  # The question is too short to be reranked, which would keep a real one from it.
    _ = catalog.term_counts, snapshot.space and snapshot.space.top_rows
    rising_topics(snapshot)
    sparklines(snapshot)


def _open(cache: Cache, earlier: Snapshot | None) -> tuple[Catalog, tantivy.Searcher]:
    manifest = Manifest.read(cache.folder)
    if (
        earlier
        and manifest
        and replace(manifest, position=(0, 0)) == replace(earlier.catalog.manifest, position=(0, 0))
    ):
        earlier.catalog.manifest = manifest  # Only the position has moved.
        return earlier.catalog, earlier.searcher
    catalog, searcher = cache.open()
    if earlier and _words_file(earlier.catalog) == _words_file(catalog):
        catalog.vocabulary = earlier.catalog.vocabulary  # Most edits bring no new word, and its look-ups are costly.
    return catalog, searcher


def _words_file(catalog: Catalog) -> tuple[Path, int]:
    return catalog.files, catalog.manifest.sizes["words"]


def _vectors(
    connection: Connection, catalog: Catalog, encoder: Encoder, earlier: Snapshot | None
) -> VectorSpace | None:
    earlier = earlier if earlier and earlier.encoder is encoder else None
    since = (earlier.change, earlier.catalog.manifest.position[0] - 1) if earlier else (0, 0)
    stored = vectors.since(connection, encoder.fingerprint, *since)
    return with_vectors(earlier.vectors if earlier else None, catalog, encoder.calibration, stored)


def _topic_space(connection: Connection, model_id: int, catalog: Catalog, earlier: Snapshot | None) -> TopicSpace:
    same = earlier.space if earlier and earlier.space and earlier.space.model_id == model_id else None
    stored = mixtures.since(connection, model_id, earlier.change if earlier and same else 0)
    blobs = {row.episode_id: (row.revision, row.data) for row in stored}
    if same is None:
        return TopicSpace(model_id, TopicModel.from_arrays(models.load(connection, model_id)), catalog, blobs)
    if blobs or same.catalog is not catalog:
        return TopicSpace(model_id, same.model, catalog, {**same.blobs, **blobs})
    return same
