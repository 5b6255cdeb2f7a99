"""What every mode's ranker returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import tantivy

from castsearch.search import matching
from castsearch.search.answer import AdKind, Reason, Span, Understood
from castsearch.search.query import Query

if TYPE_CHECKING:
    from castsearch.search.phonetic.matches import PhoneticMatch

MOST_RANKED = 1_000  # Where a mode that scores every segment ends its list.


@dataclass(frozen=True)
class Evidence:
    """Why one segment was returned. Spans are of word positions, the end excluded."""

    spans: list[tuple[int, int]] = field(default_factory=list)
    forms: list[tuple[int, int]] = field(default_factory=list)  # The query's words in another form: fifty for 50.
    sounds: list[tuple[int, int]] = field(default_factory=list)
    others: list[Reason] = field(default_factory=list)
    answer_in: Callable[[str], Span] | None = None  # For a question: finds the sentences of its text that answer.
    ad: AdKind | None = None
    replies_to: int | None = None  # The row that may have asked what it answers.


@dataclass(frozen=True)
class Ranking:
    """The rows that the ranker scored itself, best first, then any further matches in order of BM25."""

    explain: Callable[[int], Evidence]
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    scores: np.ndarray = field(default_factory=lambda: np.empty(0))
    rest: tantivy.Query | None = None
    # What the ranker heard among its candidates, which saves listening again. None if it did not listen.
    sound_matches: "list[PhoneticMatch] | None" = None
    understood: Understood | None = None
    terms: Query | None = None  # What is searched for, if that is only a part of the query.

    def query_for(self, rows: np.ndarray) -> tantivy.Query:
        """Match these rows, and the further matches."""
        scored = [matching.rows_query(rows)] if len(rows) else []
        return matching.any_of(scored if self.rest is None else [*scored, self.rest])
