"""Episodes that are held for the owner, and what makes an episode one to guard. A held episode is a private one."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, NamedTuple

import sqlalchemy as sa

from castsearch.store import corrections, episodes, listings, segments, shows
from castsearch.store.records import column, read_all, table_of
from castsearch.store.sources import feeds


class Cause(StrEnum):
    WORDS = "words"
    SOUND = "sound"
    FILE = "file"
    NAME = "name"
    TIMING = "timing"
    FOLDER = "folder"
    ITEM = "item"
    CORRECTIONS = "corrections"


_REASONS = {
    Cause.WORDS: "many of its words are those of {}",
    Cause.SOUND: "it sounds the same as {}",
    Cause.FILE: "one of its files is a file of {}",
    Cause.NAME: "it has the file name of {}",
    Cause.TIMING: "it appeared when a file disappeared, and may be {}",
    Cause.FOLDER: "its folder may be a private show's under a new name",
    Cause.ITEM: "its feed gives it the title or the link of {}",
    Cause.CORRECTIONS: "your corrections were deleted when you removed it, and it came back without them",
}
HELD, PUBLISHED, MERGED = "held", "published", "merged"
_MOST_NOTED = 5


@dataclass(frozen=True, slots=True)
class _Columns:
    episode_id: Annotated[int, column(references="episodes.id", primary_key=True, autoincrement=False)]
    cause: str
    like_id: Annotated[int | None, column(references="episodes.id")]
    state: str  # The row outlasts the hold, so that the owner is not asked twice.


class Standing(NamedTuple):
    """Who may see an episode, and whether the owner has changed what it says."""

    id: int
    title: str
    show_id: int
    private: bool
    removed: bool
    show_private: bool
    show_removed: bool
    corrected: bool
    renamed_in_show: bool  # One of its speakers was renamed throughout its show.
    is_from_a_feed: bool
    published_despite: int | None  # The owner has published it, knowing that it is like this episode.

    @property
    def is_out(self) -> bool:
        return self.removed or self.show_removed


@dataclass(frozen=True)
class HeldEpisode:
    id: int
    title: str
    show_id: int
    show: str
    reason: str
    like_id: int | None  # The episode that it repeats, and can be merged into.


table = table_of("holds", _Columns)

_episode, _show, _name = episodes.table.c, shows.table.c, corrections.speaker_names.c
corrected = sa.exists().where(corrections.table.c.episode_id == _episode.id) | sa.exists().where(
    _name.episode_id == _episode.id
)
_SPEAKS = sa.exists().where(segments.table.c.episode_id == _episode.id, segments.table.c.speaker == _name.new)
renamed_in_show = sa.exists().where(
    _name.show_id == _episode.show_id, _name.episode_id.is_(None), _SPEAKS.correlate_except(segments.table)
)
_STANDINGS = (
    sa.select(*_episode["id", "title", "show_id", "private", "removed"], corrected.label("corrected"))
    .add_columns(_show.private.label("show_private"), _show.removed.label("show_removed"))
    .add_columns(renamed_in_show.label("renamed_in_show"))
    .add_columns(sa.exists().where(feeds.table.c.show_id == _show.id).label("is_from_a_feed"))
    .add_columns(sa.case((table.c.state == PUBLISHED, table.c.like_id)).label("published_despite"))
    .select_from(episodes.table.join(shows.table).outerjoin(table, table.c.episode_id == _episode.id))
    .where(_episode.id.in_(sa.bindparam("ids", expanding=True)))
)
_HELD = (
    sa.select(table, _episode.title, _episode.show_id, _show.title.label("show"))
    .select_from(table.join(episodes.table, table.c.episode_id == _episode.id).join(shows.table))
    .where(table.c.state == HELD, listings.visible(owner=True))
    .order_by(table.c.episode_id)
)
_IDS_AT_ONCE = 10_000


def standings(connection: sa.Connection, episode_ids: Collection[int]) -> dict[int, Standing]:
    ids = list(episode_ids)
    return {
        each.id: each
        for first in range(0, len(ids), _IDS_AT_ONCE)
        for each in read_all(Standing, connection.execute(_STANDINGS, {"ids": ids[first : first + _IDS_AT_ONCE]}))
    }


def make_private(connection: sa.Connection, episode_id: int) -> bool:
    """Say whether it was not. This outranks an earlier edit of the owner's that made it public."""
    episode = episodes.get(connection, episode_id)
    return episodes.update(connection, episode_id, by_owner=bool(episode and "private" in episode.edited), private=True)


def place(connection: sa.Connection, episode_id: int, cause: Cause, like_id: int | None) -> None:
    """Hide an episode until the owner decides."""
    place_on_return(connection, episode_id, cause, like_id)
    make_private(connection, episode_id)


def place_on_return(connection: sa.Connection, episode_id: int, cause: Cause, like_id: int | None = None) -> None:
    """Have a removed episode held if it gets text again."""
    connection.execute(table.delete().where(table.c.episode_id == episode_id))
    connection.execute(table.insert().values(episode_id=episode_id, cause=cause.value, like_id=like_id, state=HELD))


def redirect(connection: sa.Connection, old_id: int, new_id: int) -> None:
    """What repeated one episode repeats the one that it was merged into."""
    connection.execute(
        table.update().where(table.c.like_id == old_id, table.c.episode_id != new_id).values(like_id=new_id)
    )


def hand_over_edits(connection: sa.Connection, old_id: int, new_id: int) -> None:
    for edits in (corrections.table, corrections.speaker_names):
        connection.execute(edits.update().where(edits.c.episode_id == old_id).values(episode_id=new_id))


def end(connection: sa.Connection, episode_id: int, state: str) -> None:
    """End an episode's hold, if it has one."""
    connection.execute(
        table.update().where(table.c.episode_id == episode_id, table.c.state == HELD).values(state=state)
    )


def ids(connection: sa.Connection) -> set[int]:
    return set(connection.scalars(sa.select(table.c.episode_id).where(table.c.state == HELD)))


def shows_cleared(connection: sa.Connection) -> set[int]:
    """Return the shows in which the owner has published an episode that was held for its folder."""
    chosen = sa.select(_episode.show_id).where(_episode.id == table.c.episode_id, table.c.state == PUBLISHED)
    return set(connection.scalars(chosen.where(table.c.cause == Cause.FOLDER.value)))


def held(connection: sa.Connection, episode_ids: Collection[int] | None = None) -> list[HeldEpisode]:
    rows = connection.execute(_HELD if episode_ids is None else _HELD.where(_episode.id.in_(episode_ids))).all()
    likes = standings(connection, {row.like_id for row in rows if row.like_id})
    return [
        HeldEpisode(
            row.episode_id, row.title, row.show_id, row.show, _reason(row.cause, likes.get(row.like_id)), row.like_id
        )
        for row in rows
    ]


def notes(connection: sa.Connection, episode_ids: Collection[int]) -> list[str]:
    """Return lines that tell the owner of new holds."""
    ids = sorted(set(episode_ids))
    first = held(connection, ids[:_MOST_NOTED]) if ids else []
    lines = [f"Held “{each.title}” (episode {each.id}) from visitors: {each.reason}." for each in first]
    if lines:
        more = f"{len(ids) - _MOST_NOTED:,} more are held. " * (len(ids) > _MOST_NOTED)
        lines.append(f"{more}Publish, merge or drop what is held in the library, or with `castsearch held`.")
    return lines


def _reason(cause: str, like: Standing | None) -> str:
    if like is None:
        return _REASONS[Cause(cause)]
    is_corrected = like.corrected or like.renamed_in_show
    state = (
        "removed " if like.is_out else "private " if like.private or like.show_private else "corrected " * is_corrected
    )
    return _REASONS[Cause(cause)].format(f"the {state}episode “{like.title}”")
