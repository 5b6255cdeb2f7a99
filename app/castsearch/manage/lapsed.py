"""The owner's edits that no longer apply, because a transcript or the topics have changed under them."""

from dataclasses import dataclass
from typing import Literal

from castsearch.archive import Archive
from castsearch.store import archive as archive_row
from castsearch.store import corrections, listings
from castsearch.store.database import Connection
from castsearch.store.derived import topics
from castsearch_ingest.errors import NotFound

Kind = Literal["topic", "correction", "speaker"]


@dataclass(frozen=True)
class LapsedEdit:
    kind: Kind
    id: int  # Of the topic, the correction or the speaker edit.
    name: str  # Of the topic or the episode.
    reason: str
    episode_id: int | None = None


def lapsed_edits(connection: Connection) -> list[LapsedEdit]:
    """List the lapsed edits. Each applies again by itself if its topic or its words come back."""
    found = []
    for topic in (topic for topic in topics.retired_with_edits(connection) if topic.heir_id is None):
        edit = " and ".join(["labelled"] * bool(topic.owner_label) + ["hid"] * bool(topic.owner_hidden))
        reason = f"You {edit} this topic ({', '.join(topic.keywords[:5])}), and no present topic could take that over."
        found.append(LapsedEdit("topic", topic.id, topic.label, reason))
    for each in corrections.lapsed_corrections(connection):
        before, after = each.before.lstrip().replace("\n", ""), each.after.rstrip()
        old, new = (f"{before}{words}{after}".strip() for words in (each.old, each.new))
        reason = f"You corrected “{old}” to “{new}”, and the new transcript lacks those words."
        found += _in_episode(connection, "correction", each.id, each.episode_id, reason)
    for change in corrections.lapsed_speaker_edits(connection):
        reason = f"{change.description}: the new transcript has no such segment."
        found += _in_episode(connection, "speaker", change.id, change.episode_id or 0, reason)
    return found


def dismiss(archive: Archive, kind: str, edit_id: int) -> None:
    """Give up a lapsed edit."""
    with archive.database.write() as connection:
        if not any((each.kind, each.id) == (kind, edit_id) for each in lapsed_edits(connection)):
            raise NotFound(f"There is no lapsed {kind} edit {edit_id}. `castsearch status` lists them.")
        archive_row.next_change(connection)
        if kind == "topic":
            topics.edit(connection, edit_id, owner_label=None, owner_hidden=None)
        elif kind == "correction":
            corrections.delete(connection, edit_id)
        else:
            corrections.delete_speaker_edit(connection, edit_id)


def _in_episode(connection: Connection, kind: Kind, edit_id: int, episode_id: int, reason: str) -> list[LapsedEdit]:
    episode = listings.episode(connection, episode_id, owner=True)
    return [LapsedEdit(kind, edit_id, f"{episode.show_title}: {episode.title}", reason, episode_id)] if episode else []
