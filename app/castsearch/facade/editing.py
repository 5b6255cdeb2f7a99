"""The owner's edits and removals. No sync or retraining undoes them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from castsearch.facade.base import Base, check_choice, check_keywords

if TYPE_CHECKING:
    from castsearch.transcripts.speakers import SpeakerChange


class _Changes(TypedDict, total=False):
    title: str
    description: str | None
    link: str | None  # Its page.
    artwork_url: str | None
    language: str | None
    private: bool


class ShowChanges(_Changes, total=False):
    keep_audio: bool


class EpisodeChanges(_Changes, total=False):
    published: str | None  # A date or moment, such as 2024-06-01. None makes it unknown.
    audio_url: str | None
    video_url: str | None  # On YouTube or Vimeo.


class Editing(Base):
    def edit_show(self, show: int | str, **changes: Unpack[ShowChanges]) -> None:
        """Change a show's title, description, links, language, privacy, or whether all its audio is stored."""
        from castsearch.manage.edit import edit_show

        check_keywords(changes, ShowChanges)
        with self._changing() as archive:
            edit_show(archive, self._show_id(show), changes)

    def edit_episode(self, episode_id: int, **changes: Unpack[EpisodeChanges]) -> None:
        """Change an episode's title, date, description, links, language or privacy."""
        from castsearch.manage.edit import edit_episode

        check_keywords(changes, EpisodeChanges)
        with self._changing() as archive:
            edit_episode(archive, episode_id, changes)

    def edit_topic(self, topic_id: int, *, label: str | None = None, hidden: bool | None = None) -> None:
        """Rename, hide or unhide a topic. An empty label brings back the automatic one."""
        self.edit_topics({topic_id: {"label": label, "hidden": hidden}})

    def edit_topics(self, changes: Mapping[int, Mapping[str, Any]]) -> None:
        """Edit several topics, each with the keywords of `edit_topic`."""
        from castsearch.manage.edit import edit_topic

        with self._changing() as archive:
            for topic_id, fields in changes.items():
                edit_topic(archive, topic_id, **fields)

    def correct_segment(self, segment_id: int, text: str) -> None:
        """Replace a segment's text. The correction is applied again to any new version of the transcript."""
        from castsearch.stages.topics.stage import drop_corrected_keywords
        from castsearch.transcripts.corrections import correct_segment

        with self._changing(new_text=True) as archive:
            drop_corrected_keywords(archive, correct_segment(archive, segment_id, text))

    def rename_speaker(self, episode_id: int, old: str, new: str, *, whole_show: bool = False) -> int:
        """Rename a speaker in an episode or throughout its show, and return how many segments were theirs."""
        from castsearch.transcripts.speakers import rename_speaker

        with self._changing() as archive:
            return rename_speaker(archive, episode_id, old, new, whole_show=whole_show)

    def mark_ad(
        self,
        episode_id: int,
        start: float,
        end: float,
        *,
        is_ad: bool = True,
        unit: Literal["seconds", "words"] = "seconds",
    ) -> None:
        """Mark the sentences of a stretch as a sponsor read or, with `is_ad=False`, as ordinary speech."""
        from castsearch.transcripts.ads import mark_stretch

        check_choice("unit", unit, ("seconds", "words"))
        with self._changing(new_text=True) as archive:
            mark_stretch(archive, episode_id, start, end, in_words=unit == "words", is_ad=is_ad)

    def set_speaker(self, segment_id: int, name: str) -> None:
        """Give one segment to another speaker. That is done again in any new version of the transcript."""
        from castsearch.transcripts.speakers import set_speaker

        with self._changing() as archive:
            set_speaker(archive, segment_id, name)

    def speaker_edits(self, episode_id: int) -> list[SpeakerChange]:
        """List the speaker edits that hold for an episode and can be undone, oldest first."""
        from castsearch.transcripts.speakers import undoable_edits

        with self._require_owner().database.read() as connection:
            return undoable_edits(connection, episode_id)

    def undo_speaker_edit(self, edit_id: int) -> SpeakerChange:
        """Undo one speaker edit, and return it. Speakers that it merged are apart again."""
        from castsearch.transcripts.speakers import undo_speaker_edit

        with self._changing() as archive:
            return undo_speaker_edit(archive, edit_id)

    def dismiss(self, kind: str, edit_id: int) -> None:
        """Give up an edit that `status` lists as lapsed. Its `kind` is topic, correction or speaker."""
        from castsearch.manage.lapsed import dismiss

        check_choice("kind", kind, ("topic", "correction", "speaker"))
        with self._changing() as archive:
            dismiss(archive, kind, edit_id)

    def remove_show(self, show: int | str) -> str:
        """Remove a show and its episodes, and return its title. The owner's own files are left alone."""
        from castsearch.manage.remove import remove_show

        with self._changing() as archive:
            return remove_show(archive, self._show_id(show))

    def remove_episode(self, episode_id: int) -> str:
        """Remove an episode, and return its title. The owner's own files are left alone."""
        from castsearch.manage.remove import remove_episode

        with self._changing() as archive:
            return remove_episode(archive, episode_id)
