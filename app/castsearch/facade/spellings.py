"""Correct a spelling throughout the archive."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from castsearch.facade.browsing import Browsing
from castsearch.store import respellings
from castsearch.store.respellings import Respelling

if TYPE_CHECKING:
    from castsearch.transcripts.respellings import RespellingPreview


@dataclass(frozen=True)
class SpellingChange:
    """A corrected spelling that was just applied or undone."""

    id: int
    old: str
    new: str
    segments: int  # How many changed.


class CorrectingSpellings(Browsing):
    def preview_spelling(self, old: str, new: str) -> RespellingPreview:
        """Count and show what `correct_spelling` would change."""
        from castsearch.transcripts.respellings import preview

        return preview(self._require_owner(), old, new)

    def correct_spelling(self, old: str, new: str) -> SpellingChange:
        """Replace a word or phrase, whatever its case, in every transcript and in those that arrive later."""
        from castsearch.stages.topics.stage import drop_corrected_keywords
        from castsearch.text.words import split_words
        from castsearch.transcripts.respellings import respell

        with self._changing(new_text=True) as archive:
            kept, changed = respell(archive, old, new)
            drop_corrected_keywords(archive, split_words(kept.old))
        return SpellingChange(kept.id, kept.old, kept.new, changed)

    def corrected_spellings(self) -> list[Respelling]:
        """List the corrections that hold, oldest first."""
        with self._require_owner().database.read() as connection:
            return respellings.every(connection)

    def undo_spelling(self, spelling_id: int) -> SpellingChange:
        """Drop a corrected spelling, and put back the words that it replaced."""
        from castsearch.transcripts.respellings import undo

        with self._changing(new_text=True) as archive:
            dropped, changed = undo(archive, spelling_id)
        return SpellingChange(dropped.id, dropped.old, dropped.new, changed)
