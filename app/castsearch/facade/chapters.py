"""List, export and edit an episode's chapters."""

import orjson

from castsearch.facade.base import Base
from castsearch.facade.records import Chapter, Quote
from castsearch.store import listings
from castsearch_ingest.errors import NotFound


class Chapters(Base):
    def chapters(self, episode_id: int) -> list[Chapter]:
        """Return an episode's chapters. Unlike `episode`, this needs no index, and so gives no topics."""
        from castsearch.facade.outlines import list_chapters
        from castsearch.transcripts.chapters import EpisodeOutline

        with self._read() as connection:
            episode = listings.existing_episode(connection, episode_id, self.is_owner)
            return list_chapters(EpisodeOutline(connection, episode), episode, None)

    def summary(self, episode_id: int) -> list[Quote]:
        """Return the few sentences of an episode that best tell what it is about, in the order said."""
        from castsearch.facade.outlines import list_summary
        from castsearch.transcripts.chapters import EpisodeOutline

        with self._read() as connection:
            return list_summary(
                EpisodeOutline(connection, listings.existing_episode(connection, episode_id, self.is_owner))
            )

    def export_chapters(self, episode_id: int) -> bytes:
        """Return an episode's chapters as a Podcasting 2.0 file. They need times."""
        if not (found := self.chapters(episode_id)):
            raise NotFound(f"Episode {episode_id} has no chapters yet. `castsearch sync` finds them in its transcript.")
        if not (timed := [{"startTime": each.start, "title": each.title} for each in found if each.start is not None]):
            raise NotFound(f"Episode {episode_id} has no chapters file, because its transcript has no times.")
        with self._connect() as connection:
            episode = listings.existing_episode(connection, episode_id, self.is_owner)
        document = {"version": "1.2.0", "title": episode.title, "podcastName": episode.show_title, "chapters": timed}
        return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)

    def add_chapter(
        self, episode_id: int, title: str, start: float | None = None, *, word_offset: int | None = None
    ) -> None:
        """Start a chapter at the sentence nearest to a second, or to a word."""
        from castsearch.transcripts.chapters import add_chapter

        with self._changing(new_text=True) as archive:
            add_chapter(archive, episode_id, title, start, word_offset)

    def edit_chapter(
        self,
        episode_id: int,
        number: int,
        *,
        title: str | None = None,
        start: float | None = None,
        word_offset: int | None = None,
    ) -> None:
        """Rename or move the chapter with this number, which counts from 1. No sync undoes it."""
        from castsearch.transcripts.chapters import edit_chapter

        with self._changing(new_text=True) as archive:
            edit_chapter(archive, episode_id, number, title, start, word_offset)

    def delete_chapter(self, episode_id: int, number: int) -> str:
        """Join a chapter to the one before it, and return its title."""
        from castsearch.transcripts.chapters import delete_chapter

        with self._changing(new_text=True) as archive:
            return delete_chapter(archive, episode_id, number)

    def reset_chapters(self, episode_id: int) -> None:
        """Drop every edit, and go back to the publisher's chapters or else the automatic ones."""
        from castsearch.transcripts.chapters import reset_chapters

        with self._changing(new_text=True) as archive:
            reset_chapters(archive, episode_id)
