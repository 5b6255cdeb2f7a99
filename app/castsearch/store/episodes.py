"""Episodes. A row's `change` tells each local index that the episode needs another look."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store import archive, corrections
from castsearch.store.records import Flag, Id, column, read_first, table_of
from castsearch.store.tables import FilePath


@dataclass(frozen=True, slots=True)
class Episode:
    id: Id
    show_id: Annotated[int, column(references="shows.id", index=True)]
    title: str
    published: Annotated[datetime | None, column(index=True)]
    language: str | None  # Overrides the show's.
    link: str | None
    artwork_url: str | None
    duration: int | None
    audio_url: str | None  # The publisher's.
    audio_is_secret: Flag
    audio_path: Annotated[str | None, column(type_=FilePath)]  # The owner's own file.
    has_recording: Flag  # We hold a copy that fits our times.
    wants_transcription: Flag
    transcribe_again: Flag  # The owner asked, whatever text it has.
    speech_model: str | None  # The owner's choice for this episode, in place of the setting.
    private: Flag  # It is also private when its show is.
    removed: Flag  # The row stays so that sync leaves it out.
    transcript_origin: str | None  # publisher, file or speech
    transcript_digest: str | None
    transcript_added: datetime | None
    revision: Annotated[int, column(type_=sa.Integer, default=0)]  # Rises whenever the text changes.
    segment_count: Annotated[int, column(type_=sa.Integer, default=0)]
    word_count: Annotated[int, column(type_=sa.Integer, default=0)]
    change: Annotated[int, column(index=True)]
    edited: Annotated[list[str], column(default=list)]  # Columns that the owner set; no source overrides them.
    people: list[dict[str, Any]] | None  # [{"name", "role"}]
    publisher_chapters: list[dict[str, Any]] | None  # [{"start": milliseconds, "title"}]
    description: str | None
    video_url: str | None  # Its page on YouTube or Vimeo.
    language_is_guess: Flag  # It was told from the text, and gives way to the show's.


table = table_of("episodes", Episode, sqlite_autoincrement=True)

_INDEXED_COLUMNS = {"show_id", "published", "language", "private", "removed", "revision", "title", "description"}
_INSERT = table.insert().returning(table.c.id)
_BY_ID = table.select().where(table.c.id == sa.bindparam("episode_id"))
_UPDATE = table.update().where(table.c.id == sa.bindparam("episode_id"))


def create(connection: sa.Connection, show_id: int, **fields: Any) -> int:
    values = {"show_id": show_id, "change": archive.next_change(connection), **fields}
    return connection.execute(_INSERT, values).scalar_one()


def get(connection: sa.Connection, episode_id: int) -> Episode | None:
    """The row whoever may see it, even if removed. What a visitor asks for goes through `listings`."""
    return read_first(Episode, connection.execute(_BY_ID, {"episode_id": episode_id}))


def update(connection: sa.Connection, episode_id: int, *, by_owner: bool = False, **fields: Any) -> bool:
    """Write the fields that differ, and say whether any did."""
    stored = connection.execute(_BY_ID, {"episode_id": episode_id}).one()
    changed = fields_to_write(stored, fields, by_owner)
    is_guess = fields.get("language_is_guess", False) and "language" not in stored.edited
    changed.pop("language_is_guess", None)
    if "language" in fields and is_guess != stored.language_is_guess:
        changed["language_is_guess"] = is_guess
    if "show_id" in changed:
        corrections.keep_speaker_edits(connection, episode_id, stored.show_id)
    if changed:
        change = archive.next_change(connection)
        stamp = {"change": change} if changed.keys() & _INDEXED_COLUMNS else {}
        connection.execute(_UPDATE, {"episode_id": episode_id, **changed, **stamp})
    return bool(changed)


def touch(connection: sa.Connection, episode_id: int) -> None:
    """Have the indexes read the episode again."""
    connection.execute(_UPDATE, {"episode_id": episode_id, "change": archive.next_change(connection)})


def ids_of_show(connection: sa.Connection, show_id: int) -> list[int]:
    return list(connection.scalars(sa.select(table.c.id).where(table.c.show_id == show_id, ~table.c.removed)))


def fields_to_write(stored: sa.Row, fields: dict[str, Any], by_owner: bool) -> dict[str, Any]:
    """The owner's edits are remembered, and a source's values never replace them."""
    if by_owner:
        fields = fields | {"edited": sorted({*stored.edited, *fields})}
    allowed = fields.keys() if by_owner else fields.keys() - set(stored.edited)
    return {name: fields[name] for name in allowed if getattr(stored, name) != fields[name]}
