"""Carry out the plan for one group of files: make or update its episode, and record the files."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from castsearch.identity.likeness import is_version
from castsearch.identity.plan import Action, Doubt, Known, Seen
from castsearch.identity.screen import hold, keep
from castsearch.jobs import retry
from castsearch.jobs.report import Report
from castsearch.sources.details import columns_of, language_columns
from castsearch.sources.folders.homes import Homes
from castsearch.sources.folders.names import printable
from castsearch.sources.folders.read import ReadGroup
from castsearch.store import episodes, problems, shows
from castsearch.store.database import Connection
from castsearch.store.derived import recordings
from castsearch.store.episodes import Episode
from castsearch.store.shows import Show
from castsearch.store.sources import files, holds
from castsearch.store.sources.files import KnownFile
from castsearch.store.sources.holds import Cause
from castsearch.transcripts.save import store_transcript
from castsearch_ingest.details.record import NOTHING
from castsearch_ingest.errors import BadInput

STAGE = "file"
_SAME_LENGTH_MS = 20


@dataclass
class EpisodeWriter:
    """Lasts for one transaction, which must end with `finish`."""

    connection: Connection
    homes: Homes
    report: Report
    failed: Collection[str]  # The files that have a problem on record.
    _doubts: dict[int, list[Doubt]] = field(default_factory=dict)
    _old_rows: list[KnownFile] = field(default_factory=list)
    _new_rows: list[dict[str, Any]] = field(default_factory=list)
    _folder_doubts: dict[str, list[Doubt]] = field(default_factory=dict)

    def write(self, reading: ReadGroup, seen: Seen, action: Action, replaced: Sequence[KnownFile]) -> int | None:
        """Return the files' episode, if they have one. `replaced` are the rows of the files that they follow."""
        episode_id, doubts = None, list(action.doubts)
        if action.follows:
            episode_id = action.follows.episode_id
            self._follow(reading, seen, action.follows, is_upgrade=any(row.stamp is None for row in replaced))
        elif action.copies:
            episode_id = action.copies.episode_id
            self.report.unchanged += not action.copies.is_removed
        elif reading.segments or reading.audio:
            episode_id = self._create(reading, seen)
            if seen.folder not in self._folder_doubts:
                self._folder_doubts[seen.folder] = [Doubt(Cause.FOLDER)] * self.homes.is_in_doubt(reading.group.folder)
            doubts += self._folder_doubts[seen.folder]
        if episode_id and doubts:
            self._doubts[episode_id] = doubts
        if seen.files:
            self._old_rows += replaced
            self._new_rows += (
                {"folder": seen.folder, "name": file.name, "stem": seen.stem, "digest": seen.files[file.name]}
                | {"size": file.size, "modified": file.modified, "inode": file.inode, "episode_id": episode_id}
                | {"stamp": reading.group.stamp}
                for file in reading.group.files
                if file.name in seen.files
            )
        self._note_failures(reading, episode_id)
        return episode_id

    def finish(self) -> list[int]:
        """Record the files, and return the episodes that are held for a doubt."""
        files.exchange(self.connection, self._old_rows, self._new_rows)
        return [episode_id for episode_id, doubts in self._doubts.items() if hold(self.connection, episode_id, doubts)]

    def _create(self, reading: ReadGroup, seen: Seen) -> int | None:
        show, options = self.homes.show_for(reading.group), self.homes.options_for(reading.group)
        if show.removed:
            return None
        private = not show.private and self.homes.is_private_alone(reading.group)
        episode_id = episodes.create(self.connection, show.id, **_fields(reading, show, options), private=private)
        self._store_content(episode_id, reading, seen, is_other_sound=True)
        self.report.added += 1
        return episode_id

    def _follow(self, reading: ReadGroup, seen: Seen, old: Known, is_upgrade: bool) -> None:
        if old.is_removed:  # It stays out, but from now on is recognised in whatever form.
            for kind, fingerprint in seen.content.items():
                if fingerprint and not old.content.get(kind):
                    keep(self.connection, old.episode_id, kind, fingerprint, is_new=False)
            return
        episode = episodes.get(self.connection, old.episode_id)
        assert episode is not None
        show = self._show_after_move(reading, old, episode)
        is_gathered = is_upgrade and show.id == episode.show_id
        show = self.homes.gather(reading.group, show) if is_gathered else show
        changed = move_to_show(self.connection, episode, self.homes.show(episode.show_id), show)
        if changed and is_gathered:
            shows.delete_if_unused(self.connection, episode.show_id)
        if episode.transcript_origin == "speech" and set(seen.files.values()) <= set(old.files.values()):
            reading = replace(reading, segments=[])  # These are the files that it was transcribed in spite of.
        fields = _fields(reading, show, self.homes.options_for(reading.group))
        if not reading.audio and episode.audio_path not in {str(Path(old.folder, name)) for name in old.files}:
            del fields["audio_path"]  # It lies with another copy of the episode's files.
        is_other_sound = _is_other_sound(reading, seen, old)
        if not reading.segments and episode.transcript_origin:
            # The text stays when its file is broken or gone. What was recognised from other audio is made again.
            del fields["language"], fields["language_is_guess"], fields["wants_transcription"]
            if episode.transcript_origin == "file":
                fields = {name: fields[name] for name in fields.keys() - columns_of(NOTHING)}
            elif is_other_sound:
                fields |= {"wants_transcription": True, "transcript_digest": None}
        if any(file.name in reading.failures for file in reading.group.side_files):  # What it said before still holds.
            fields = {
                name: fields[name] for name in fields if name not in columns_of(NOTHING) or not getattr(episode, name)
            }
        changed |= episodes.update(self.connection, episode.id, **fields)
        if is_other_sound:
            recordings.mark_stale(self.connection, episode.id)
        changed |= self._store_content(episode.id, reading, seen, is_other_sound)
        self.report.updated += changed
        self.report.unchanged += not changed

    def _show_after_move(self, reading: ReadGroup, old: Known, episode: Episode) -> Show:
        """An episode follows its file to another folder's show, unless the owner had named a show for it."""
        before = self.homes.before.get(old.folder)
        if old.folder != str(reading.group.folder) and before and before.show_id == episode.show_id:
            show = self.homes.show_for(reading.group)
            if not show.removed:
                return show
        return self.homes.show(episode.show_id)

    def _store_content(self, episode_id: int, reading: ReadGroup, seen: Seen, is_other_sound: bool) -> bool:
        if is_other_sound and (sound := seen.content.get("sound")):
            keep(self.connection, episode_id, "sound", sound, is_new=True)
        words = seen.content.get("words")
        return bool(reading.segments) and store_transcript(self.connection, episode_id, reading.segments, "file", words)

    def _note_failures(self, reading: ReadGroup, episode_id: int | None) -> None:
        for file in (*reading.group.files, *reading.group.side_files) if reading.failures or self.failed else ():
            path = printable(reading.group.folder / file.name)
            if cause := reading.failures.get(file.name):
                retry.FILES.record(self.connection, STAGE, BadInput(cause), path, None, episode_id, subject=path)
                self.report.failures.append(f"{path}: {cause}")
            elif path in self.failed:
                problems.clear(self.connection, STAGE, path)


def move_to_show(connection: Connection, episode: Episode, old: Show, new: Show) -> bool:
    """Say whether it is another show. An episode that leaves a private one stays private."""
    if old.private and not new.private:
        holds.make_private(connection, episode.id)
    return old.id != new.id and episodes.update(connection, episode.id, show_id=new.id)


def _fields(reading: ReadGroup, show: Show, options: dict[str, Any]) -> dict[str, Any]:
    return {
        **columns_of(reading.details),
        **language_columns(show, reading.details.language, reading.segments, options.get("language")),
        "audio_path": str(reading.audio) if reading.audio else None,
        "wants_transcription": not reading.segments,
    }


def _is_other_sound(reading: ReadGroup, seen: Seen, old: Known) -> bool:
    """New tags, or another format, leave it the same."""
    if reading.audio is None:
        return False
    ours, theirs = seen.content.get("sound"), old.content.get("sound")
    if ours and theirs:
        return abs(ours.length - theirs.length) > _SAME_LENGTH_MS or not is_version(ours, theirs)
    return seen.files.get(reading.audio.name) not in old.files.values()
