"""The owner's edits to transcripts, kept apart so that they can be applied to a new version."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store.records import Flag, Id, SmallInt, column, read_all, read_first, table_of

_QUOTED = 40  # Characters.


@dataclass(frozen=True, slots=True)
class Correction:
    id: Id
    episode_id: Annotated[int, column(references="episodes.id", index=True)]
    word_offset: SmallInt
    before: str
    old: str
    new: str
    after: str
    lapsed: Flag  # The present version of the transcript lacks its words.


table = table_of("corrections", Correction)


@dataclass(frozen=True, slots=True)
class SpeakerEdit:
    id: Id
    show_id: Annotated[int, column(references="shows.id", index=True)]
    episode_id: Annotated[int | None, column(references="episodes.id", index=True)]  # None is throughout the show.
    old: str
    new: str
    lapsed: Flag  # The present version of the transcript lacks its segment.
    undoable: Annotated[bool, column(default=True)]  # Schema 0001 did not keep the names that a rename replaced.
    segment_id: int | None  # These three place an edit of one segment.
    word_offset: int | None
    context: list[str] | None  # The words before it, its text, and the words after it.

    @property
    def description(self) -> str:
        if self.context:
            return f"“{self.context[1][:_QUOTED]}{'…' * (len(self.context[1]) > _QUOTED)}” given to {self.new}"
        return f"{self.old} renamed {self.new}" + " in the whole show" * (self.episode_id is None)


speaker_names = table_of("speaker_names", SpeakerEdit)

_OF_EPISODE = table.select().where(table.c.episode_id == sa.bindparam("episode")).order_by(table.c.id)
_name = speaker_names.c
_SPEAKER_EDITS = (
    speaker_names.select()
    .where(
        (_name.episode_id == sa.bindparam("episode"))
        | (_name.episode_id.is_(None) & (_name.show_id == sa.bindparam("show")))
    )
    .order_by(_name.id)
)


def add(connection: sa.Connection, episode_id: int, corrections: Sequence[dict[str, Any]]) -> None:
    connection.execute(table.insert(), [{"episode_id": episode_id, **correction} for correction in corrections])


def of_episode(connection: sa.Connection, episode_id: int) -> list[Correction]:
    """List an episode's corrections oldest first, since a later one may build on an earlier."""
    return read_all(Correction, connection.execute(_OF_EPISODE, {"episode": episode_id}))


def mark(connection: sa.Connection, correction_id: int, *, lapsed: bool) -> None:
    connection.execute(table.update().where(table.c.id == correction_id).values(lapsed=lapsed))


def lapsed_corrections(connection: sa.Connection) -> list[Correction]:
    return read_all(Correction, connection.execute(table.select().where(table.c.lapsed).order_by(table.c.id)))


def delete(connection: sa.Connection, correction_id: int) -> None:
    connection.execute(table.delete().where(table.c.id == correction_id))


def add_rename(
    connection: sa.Connection, show_id: int, episode_id: int | None, old: str, new: str, **place: Any
) -> None:
    connection.execute(speaker_names.insert().values(show_id=show_id, episode_id=episode_id, old=old, new=new, **place))


def speaker_edits(connection: sa.Connection, show_id: int, episode_id: int) -> list[SpeakerEdit]:
    """List the edits that hold for an episode, its show's too, in the order to apply them."""
    return read_all(SpeakerEdit, connection.execute(_SPEAKER_EDITS, {"show": show_id, "episode": episode_id}))


def speaker_edit(connection: sa.Connection, edit_id: int) -> SpeakerEdit | None:
    return read_first(SpeakerEdit, connection.execute(speaker_names.select().where(_name.id == edit_id)))


def mark_speaker_edit(connection: sa.Connection, edit_id: int, *, lapsed: bool) -> None:
    connection.execute(speaker_names.update().where(_name.id == edit_id).values(lapsed=lapsed))


def lapsed_speaker_edits(connection: sa.Connection) -> list[SpeakerEdit]:
    return read_all(SpeakerEdit, connection.execute(speaker_names.select().where(_name.lapsed).order_by(_name.id)))


def delete_speaker_edit(connection: sa.Connection, edit_id: int) -> None:
    connection.execute(speaker_names.delete().where(_name.id == edit_id))


def keep_speaker_edits(connection: sa.Connection, episode_id: int, old_show_id: int) -> None:
    """Make the edits of a show an episode's own, as it leaves that show."""
    edits = speaker_edits(connection, old_show_id, episode_id)
    connection.execute(speaker_names.delete().where(_name.episode_id == episode_id))
    for edit in edits:
        fields = {name: value for name, value in asdict(edit).items() if name != "id"}
        connection.execute(speaker_names.insert(), fields | {"episode_id": episode_id})


def forget(connection: sa.Connection, episode_id: int) -> None:
    for kept in (table, speaker_names):
        connection.execute(kept.delete().where(kept.c.episode_id == episode_id))
