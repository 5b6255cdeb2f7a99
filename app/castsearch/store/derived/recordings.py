"""Our copies of episodes' audio, and which episodes need one or wait to be transcribed."""

from typing import NamedTuple

import sqlalchemy as sa

from castsearch.store import episodes, listings, shows
from castsearch.store.derived import alignments, spans
from castsearch.store.records import read_all
from castsearch.store.tables import BigInt, Text, metadata

table = sa.Table(
    "recordings",
    metadata,
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), primary_key=True, autoincrement=False),
    sa.Column("duration", BigInt, nullable=False),
    sa.Column("source_stamp", Text),  # Tells when the owner's file has changed. NULL for a download.
    sa.Column("detected_language", Text),  # While the episode's language equals this, it is only our guess.
    # The copy is a plain mix of the first track, which may lack some speech.
    sa.Column("unchecked", sa.Boolean, nullable=False, server_default=sa.false()),
)

_episode, _show = episodes.table.c, shows.table.c
_PRESENT = listings.visible(owner=True)
_WAITING = (_episode.wants_transcription & _episode.transcript_digest.is_(None)) | _episode.transcribe_again
_KEPT = _episode.audio_path.is_not(None) | _show.keep_audio | _episode.audio_is_secret
# Its text came with a link to its sound. A copy of the owner's file stays when the file goes.
_LINKED = (_episode.transcript_origin == "publisher") | (
    (_episode.transcript_origin == "file") & table.c.source_stamp.is_(None)
)
_NEWEST_FIRST = (_episode.published.desc().nulls_last(), _episode.id.desc())
_EPISODES = sa.select(
    *(column for column in _episode if column.name != "duration"),
    _show.language.label("show_language"),
    _show.title.label("show_title"),
    *table.c["duration", "source_stamp", "detected_language", "unchecked"],
).select_from(episodes.table.join(shows.table).outerjoin(table))


class Recording(NamedTuple):
    """An episode and our copy of its audio. The last four fields are None while there is no copy."""

    id: int
    show_id: int
    title: str
    show_title: str
    audio_url: str | None
    audio_path: str | None
    speech_model: str | None
    edited: list[str]
    language: str | None
    show_language: str | None
    duration: int | None
    source_stamp: str | None
    detected_language: str | None
    unchecked: bool | None

    @property
    def name(self) -> str:
        return f"{self.show_title}: {self.title}"


def needing_a_copy(connection: sa.Connection, *, transcribing: bool) -> list[Recording]:
    """Whether or not they have one. Downloads that we will transcribe come first, since they may soon be gone."""
    urgent = _WAITING if transcribing else sa.false()
    remote = _episode.audio_path.is_(None)
    wanted = urgent | (_KEPT & _LINKED) | table.c.unchecked
    chosen = _EPISODES.where(_PRESENT, ~remote | (_episode.audio_url.is_not(None) & wanted))
    urgency = sa.case((urgent & remote, 0), (urgent, 1), else_=2)
    return read_all(Recording, connection.execute(chosen.order_by(urgency, *_NEWEST_FIRST)))


def waiting_for_transcription(connection: sa.Connection, episode_id: int | None = None) -> list[Recording]:
    """Those whose audio we hold, newest first."""
    chosen = _EPISODES.where(_PRESENT, _WAITING, table.c.duration.is_not(None))
    if episode_id is not None:
        chosen = chosen.where(_episode.id == episode_id)
    return read_all(Recording, connection.execute(chosen.order_by(*_NEWEST_FIRST)))


def waiting_for_alignment(connection: sa.Connection, episode_id: int | None = None) -> list[Recording]:
    """Those whose audio we hold, and whose transcript has yet to be checked or aligned. The quick checks come first."""
    chosen = _EPISODES.where(_PRESENT, ~_WAITING, table.c.duration.is_not(None), alignments.UNSETTLED)
    if episode_id is not None:
        chosen = chosen.where(_episode.id == episode_id)
    return read_all(Recording, connection.execute(chosen.order_by(alignments.TO_ALIGN, *_NEWEST_FIRST)))


def new_to_alignment(connection: sa.Connection) -> list[int]:
    """Those of `waiting_for_alignment` whose transcript or audio has not been looked at."""
    chosen = _EPISODES.where(_PRESENT, ~_WAITING, table.c.duration.is_not(None), alignments.UNOPENED)
    return list(connection.scalars(chosen.with_only_columns(_episode.id).order_by(*_NEWEST_FIRST)))


def transcribed_here(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Recording]:
    """Those whose words we recognised, whose audio we hold, and which do not wait to be transcribed. Newest first."""
    ours = (_episode.transcript_origin == "speech", _episode.segment_count > 0, table.c.duration.is_not(None))
    chosen = _EPISODES.where(_PRESENT, ~_WAITING, *ours, *conditions)
    return read_all(Recording, connection.execute(chosen.order_by(*_NEWEST_FIRST)))


def waiting_ids(connection: sa.Connection) -> list[int]:
    """Whether or not their audio has been saved yet."""
    has_audio = _episode.has_recording | _episode.audio_path.is_not(None) | _episode.audio_url.is_not(None)
    chosen = sa.select(_episode.id).select_from(episodes.table.join(shows.table))
    return list(connection.scalars(chosen.where(_PRESENT, _WAITING, has_audio)))


def unwanted(connection: sa.Connection) -> list[int]:
    """Episodes whose copy can go: they were removed, or their text and sound both come from the publisher."""
    chosen = sa.select(table.c.episode_id).select_from(table.join(episodes.table).join(shows.table))
    return list(connection.scalars(chosen.where(~_PRESENT | (_LINKED & ~_KEPT & ~_WAITING))))


def save(connection: sa.Connection, episode_id: int, duration: int, source_stamp: str | None) -> None:
    fields = {"duration": duration, "source_stamp": source_stamp}
    earlier = connection.execute(_EPISODES.where(_episode.id == episode_id)).one()
    if earlier.duration is None:
        connection.execute(table.insert().values(episode_id=episode_id, **fields))
    else:
        connection.execute(table.update().where(table.c.episode_id == episode_id).values(fields))
        if earlier.duration != duration and earlier.transcript_origin == "speech":  # Our times no longer fit.
            episodes.update(connection, episode_id, transcribe_again=True)
    spans.forget(connection, episode_id)
    alignments.mark_stale(connection, episode_id)
    episodes.update(connection, episode_id, has_recording=True, duration=duration)


def mark_checked(connection: sa.Connection, episode_id: int, *, lacked_speech: bool) -> None:
    """Note that the copy has all the speech. If the one before it did not, our transcript is made again."""
    connection.execute(table.update().where(table.c.episode_id == episode_id).values(unchecked=False))
    if lacked_speech:
        ours = episodes.table.update().where(_episode.id == episode_id, _episode.transcript_origin == "speech")
        connection.execute(ours.values(transcribe_again=True))


def mark_stale(connection: sa.Connection, episode_id: int) -> None:
    """Its file holds other sound, whatever its size and time say."""
    connection.execute(table.update().where(table.c.episode_id == episode_id).values(source_stamp=""))


def note_detected_language(connection: sa.Connection, episode_id: int, language: str | None) -> None:
    connection.execute(table.update().where(table.c.episode_id == episode_id).values(detected_language=language))


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))
    spans.forget(connection, episode_id)
    alignments.mark_stale(connection, episode_id)
    episodes.update(connection, episode_id, has_recording=False)
