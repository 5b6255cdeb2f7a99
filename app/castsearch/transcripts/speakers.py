"""The owner's edits to who speaks: a name throughout an episode or show, or one segment's speaker.

An edited segment keeps its source's speaker too. Its speaker is that one with every edit applied in order,
so any edit can be undone, and all of them can be applied to a new version of the transcript.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from castsearch.archive import Archive
from castsearch.store import corrections, episodes, listings, segments
from castsearch.store.corrections import SpeakerEdit
from castsearch.store.database import Connection
from castsearch.store.episodes import Episode
from castsearch.store.segments import StoredSegment
from castsearch.transcripts.corrections import bare_words
from castsearch_ingest.errors import BadInput, NotFound

Scope = Literal["segment", "episode", "show"]

LONGEST_NAME = 200

_CONTEXT_WORDS = 6
_LEAST_FOUND = 0.75  # The share of a segment's words and context that a new version must still have.


@dataclass(frozen=True)
class SpeakerChange:
    """An edit as the owner sees it."""

    id: int
    old: str | None
    new: str
    scope: Scope
    description: str


def rename_speaker(archive: Archive, episode_id: int, old: str, new: str, *, whole_show: bool = False) -> int:
    """Rename a speaker, and return how many segments were theirs. Across a show, it holds for later episodes too."""
    new = _checked(new)
    with archive.database.write() as connection:
        show_id, renamed = listings.existing_episode(connection, episode_id).show_id, 0
        for each in episodes.ids_of_show(connection, show_id) if whole_show else [episode_id]:
            if count := segments.rename_speaker(connection, each, old, new):
                episodes.touch(connection, each)
                renamed += count
        if not renamed:
            raise NotFound(f"No speaker there is called {old!r}")
        corrections.add_rename(connection, show_id, None if whole_show else episode_id, old, new)
    return renamed


def set_speaker(archive: Archive, segment_id: int, name: str) -> None:
    """Give one segment to another speaker."""
    name = _checked(name)
    with archive.database.write() as connection:
        segment = listings.existing_segment(connection, segment_id)
        if segment.speaker == name:
            return
        lines = [bare_words(part.text) for part in segments.of_episode(connection, segment.episode_id)]
        sides = (lines[: segment.position], lines[segment.position + 1 :])
        before, after = ([word for line in side for word in line] for side in sides)
        context = [" ".join(before[-_CONTEXT_WORDS:]), segment.text, " ".join(after[:_CONTEXT_WORDS])]
        place = {"segment_id": segment_id, "word_offset": len(before), "context": context}
        corrections.add_rename(connection, segment.show_id, segment.episode_id, segment.speaker or "", name, **place)
        apply_speaker_edits(connection, listings.existing_episode(connection, segment.episode_id))


def undoable_edits(connection: Connection, episode_id: int) -> list[SpeakerChange]:
    """List the edits that hold for an episode and can be undone, oldest first."""
    edits = corrections.speaker_edits(connection, listings.existing_episode(connection, episode_id).show_id, episode_id)
    return [_change(edit) for edit in edits if edit.undoable]


def _change(edit: SpeakerEdit) -> SpeakerChange:
    scope: Scope = "segment" if edit.context else "episode" if edit.episode_id else "show"
    return SpeakerChange(edit.id, edit.old or None, edit.new, scope, edit.description)


def undo_speaker_edit(archive: Archive, edit_id: int) -> SpeakerChange:
    """Take back one edit, and return it. Later edits still apply."""
    with archive.database.write() as connection:
        edit = corrections.speaker_edit(connection, edit_id)
        if edit is None or not edit.undoable:
            raise NotFound(f"There is no speaker edit {edit_id} to undo")
        corrections.delete_speaker_edit(connection, edit_id)
        for episode_id in [edit.episode_id] if edit.episode_id else episodes.ids_of_show(connection, edit.show_id):
            if (episode := episodes.get(connection, episode_id)) and segments.source_speakers(connection, episode_id):
                apply_speaker_edits(connection, episode)
    return _change(edit)


def apply_speaker_edits(connection: Connection, episode: Episode, *, new_text: bool = False) -> None:
    """Work out each segment's speaker from its source's and the owner's edits."""
    edits = corrections.speaker_edits(connection, episode.show_id, episode.id)
    if new_text and not edits:
        return
    parts, stored = segments.of_episode(connection, episode.id), segments.source_speakers(connection, episode.id)
    sources = [stored.get(part.id, part.speaker or "") for part in parts]
    for edit in edits:
        if new_text and not edit.undoable:  # Text that was stored before already has these as its source's.
            sources = [edit.new if name == edit.old else name for name in sources]
    names, edited = list(sources), set()
    for edit in (edit for edit in edits if edit.undoable):
        places = _locate(edit, parts) if edit.context else [at for at, name in enumerate(names) if name == edit.old]
        if edit.context and edit.lapsed == bool(places):
            corrections.mark_speaker_edit(connection, edit.id, lapsed=not places)
        for at in places:
            names[at] = edit.new
        edited.update(places)
    wanted = ((part, names[at] or None, sources[at] if at in edited else None) for at, part in enumerate(parts))
    changed = [(part.id, *new) for part, *new in wanted if new != [part.speaker, stored.get(part.id)]]
    segments.set_speakers(connection, changed)
    episodes.touch(connection, episode.id)


def _locate(edit: SpeakerEdit, parts: Sequence[StoredSegment]) -> list[int]:
    """Return the positions of the segments that are mostly the words of the one that was edited."""
    if same := [part.position for part in parts if part.id == edit.segment_id]:
        return same
    before, said, after = map(bare_words, edit.context or ("", "", ""))
    lines = [bare_words(part.text) for part in parts]
    words, positions = [word for line in lines for word in line], [at for at, line in enumerate(lines) for _ in line]
    wanted, start = before + said + after, (edit.word_offset or 0) - len(before)
    # Its old place comes first, so that a turn that recurs is not taken for its twin.
    for first, last in ((start, start + len(wanted)), (0, len(words))):
        blocks = SequenceMatcher(None, wanted, words[first:last], autojunk=False).get_matching_blocks()
        pairs = [(a + step, first + b + step) for a, b, size in blocks for step in range(size)]
        if pairs and len(pairs) >= _LEAST_FOUND * max(len(wanted), pairs[-1][1] - pairs[0][1]):
            found = Counter(positions[b] for a, b in pairs if len(before) <= a < len(before) + len(said))
            return [at for at, count in found.items() if 2 * count > len(lines[at])]
    return []


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise BadInput(f"A speaker's name must have from 1 to {LONGEST_NAME} characters")
    return name
