"""Private speech stays private when it turns up in a file that we take for another episode's."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from castsearch.sources.folders.moves import is_gone
from castsearch.sources.folders.read import ReadGroup
from castsearch.store import segments
from castsearch.store.database import Connection
from castsearch.store.sources.files import KnownFile
from castsearch.text.words import Wording, wording_of


class PrivateFiles:
    """The files of private episodes and shows, as they were known before a scan began to change that."""

    def __init__(self, rows: Sequence[KnownFile]) -> None:
        self._by_digest: dict[str, list[KnownFile]] = defaultdict(list)
        self._by_place: dict[str, list[KnownFile]] = defaultdict(list)  # By folder, and by name.
        self._stems: set[tuple[str, str]] = set()
        self._gone_from = cache(lambda place: {row.episode_id for row in self._by_place[place] if is_gone(row)})
        self._wordings: dict[int, Wording] = {}
        for row in rows:
            self._by_digest[row.digest].append(row)
            self._by_place[row.name].append(row)
            self._by_place[row.folder].append(row)
            self._stems.add((row.folder, row.stem))

    def are_source_of(self, reading: ReadGroup, other_than: int | None = None) -> bool:
        """Whether a file is a private one that has moved or changed episodes. A mere copy is the owner's choice."""
        return any(
            row.episode_id != other_than
            and (Path(row.folder, row.name) == reading.group.folder / name or _has_left(row))
            for name, digest in reading.digests.items()
            for row in self._by_digest.get(digest, ())
        )

    def are_rewritten_in(self, connection: Connection, reading: ReadGroup) -> bool:
        """Whether it translates a private file (talk.de.vtt), or is one that was both edited and renamed or moved."""
        folder = str(reading.group.folder)
        if (folder, reading.group.stem.rpartition(".")[0]) in self._stems:
            return True
        gone = self._gone_from(folder).union(*(self._gone_from(file.name) for file in reading.group.files))
        for episode_id in gone - self._wordings.keys():
            self._wordings[episode_id] = wording_of(part.text for part in segments.of_episode(connection, episode_id))
        wording = wording_of(part.text for part in reading.segments) if gone else set()
        return any(2 * len(wording & self._wordings[each]) > len(self._wordings[each]) for each in gone)


def _has_left(row: KnownFile) -> bool:
    try:
        return Path(row.folder, row.name).stat().st_mtime_ns != row.modified
    except OSError:
        return True
