"""Everything that one request reads: one index, one model, and one audience's view of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import tantivy

from castsearch.encoders.cross_encoder import CrossEncoder
from castsearch.encoders.embedding import Encoder
from castsearch.index.catalog import Catalog
from castsearch.index.embeddings import VectorSpace
from castsearch.index.topic_space import TopicSpace
from castsearch.store.database import Database
from castsearch.store.derived.topics import StoredTopic
from castsearch.text.words import fold

_KEPT_FOR_PAGING = 2  # Each may hold its own copy of the embeddings.


@dataclass(frozen=True, eq=False)
class Snapshot:
    database: Database
    owner: bool
    change: int  # The database's change number when it was taken.
    base_url: str  # What goes before the path of a link.
    catalog: Catalog
    searcher: tantivy.Searcher
    show_titles: Mapping[int, str]
    space: TopicSpace | None
    topics: Sequence[StoredTopic]  # One for each of the model's columns, hidden ones included.
    topics_are_private: bool  # There is a model, but not for this audience.
    vectors: VectorSpace | None
    encoder: Encoder | None
    reranker: Callable[[], CrossEncoder | None]  # It is loaded by the first question.
    paged: dict[int, "Snapshot"]  # Shared with its successors: those that gave out a cursor, by last_segment_id.

    def remember_for_paging(self) -> None:
        self.paged[self.last_segment_id] = self
        for stale in sorted(self.paged)[:-_KEPT_FOR_PAGING]:
            self.paged.pop(stale, None)

    def as_of(self, last_segment_id: int) -> "Snapshot":
        """Return the snapshot that served a list's first page, since new text changes the order.

        It is used only if nothing in it has since been changed, removed or made private.
        """
        earlier = self.paged.get(last_segment_id)
        if earlier is None or earlier.catalog.files != self.catalog.files or earlier.topics != self.topics:
            return self
        was_live = earlier.catalog.live_entries
        return earlier if np.array_equal(self.catalog.live_entries[: len(was_live)], was_live) else self

    @cached_property
    def folded_speakers(self) -> dict[int, str]:
        return dict(enumerate(map(fold, self.catalog.speakers)))

    @cached_property
    def present_speakers(self) -> dict[int, str]:
        """Those of `folded_speakers` who speak. The catalog keeps names that were since changed or made private."""
        speaking = np.flatnonzero(np.bincount(self.catalog.rows["speaker"][self.catalog.live_rows] + 1)[1:])
        return {speaker: self.folded_speakers[speaker] for speaker in speaking.tolist()}

    @cached_property
    def last_segment_id(self) -> int:
        return int(self.catalog.rows["segment_id"].max(initial=0))
