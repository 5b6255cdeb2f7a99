"""The catalog: every searchable word as a number, in memory-mapped arrays beside the Tantivy index.

Tantivy finds candidates; the catalog lets rankers and the trainer read them without SQL or tokenising.
Its files only grow. The manifest says how much of each is published, and replacing it is the commit.
A changed episode gets new rows, and its old ones are no longer live.
"""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from castsearch.index.ranges import joined_ranges
from castsearch.index.vocabulary import Vocabulary
from castsearch.text.names import is_name
from castsearch_ingest.files import move

VERSION = 11  # Raise it when the files, the index schema or the analyser change: caches are then rebuilt.
UNDATED = -(2**38)  # Seconds from 1970, before any real date.

TOKEN = np.dtype("<u4")
ROW = np.dtype(
    [("segment_id", "<i8"), ("token_start", "<i8"), ("entry", "<i4"), ("passage", "<i4"), ("speaker", "<i4")],
)
ENTRY = np.dtype(
    [
        (name, "<i8")
        for name in (
            *("episode_id", "show_id", "published", "revision", "first_row", "rows", "first_passage", "passages"),
            "recognised",  # 1 if our recogniser wrote its text.
        )
    ]
)
FILES = ("tokens", "marks", "rows", "entries", "words", "speakers")


@dataclass(frozen=True)
class Manifest:
    archive_uid: str
    generation: str  # The subfolder that holds the files.
    position: tuple[int, int] = (0, 0)  # The last (change, episode id) taken in.
    sizes: dict[str, int] = field(default_factory=lambda: dict.fromkeys(FILES, 0))  # In bytes.
    version: int = VERSION

    @classmethod
    def read(cls, folder: Path) -> "Manifest | None":
        """Read a folder's manifest, or return None if there is none that this program can use."""
        try:
            stored = json.loads((folder / "manifest.json").read_bytes())
            manifest = cls(**stored | {"position": tuple(stored["position"])})
            whole = all((folder / manifest.generation / name).stat().st_size >= manifest.sizes[name] for name in FILES)
        except (OSError, ValueError, TypeError, KeyError):
            return None
        return manifest if whole and manifest.version == VERSION else None

    def publish(self, folder: Path) -> None:
        draft = folder / "manifest.draft"
        draft.write_text(json.dumps(asdict(self)))
        move(draft, folder / "manifest.json")


class Catalog:
    """One published state. A row is a segment, and an entry is one version of an episode."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self.files = folder / manifest.generation
        self.tokens = self._map("tokens", TOKEN)  # Indexes into the vocabulary's words.
        self.marks = self._map("marks", np.dtype("u1"))  # One for each token: see text/marks.py.
        self.rows = self._map("rows", ROW)
        self.entries = self._map("entries", ENTRY)
        self.vocabulary = Vocabulary(self._lines("words"))
        self.speakers = self._lines("speakers")  # A row's speaker is -1 where unnamed.

    @property
    def passage_count(self) -> int:
        return int(self.entries[-1]["first_passage"] + self.entries[-1]["passages"]) if len(self.entries) else 0

    @cached_property
    def live_entries(self) -> np.ndarray:
        """Which entries are the present version of an episode that this audience may search."""
        _, latest = np.unique(self.entries["episode_id"][::-1], return_index=True)
        live = np.zeros(len(self.entries), bool)
        live[len(live) - 1 - latest] = True
        return live & (self.entries["rows"] > 0)

    @cached_property
    def entry_of_episode(self) -> dict[int, int]:
        live = np.flatnonzero(self.live_entries)
        return dict(zip(self.entries["episode_id"][live].tolist(), live.tolist(), strict=True))

    @cached_property
    def live_rows(self) -> np.ndarray:
        return np.repeat(self.live_entries, self.entries["rows"])

    @cached_property
    def has_a_name(self) -> np.ndarray:
        """Which speakers have a name, and not a label such as "Speaker 2". A last False serves a row's -1."""
        return np.array([*(is_name(name) for name in self.speakers), False])

    @cached_property
    def token_bounds(self) -> np.ndarray:
        """Row r holds tokens[token_bounds[r] : token_bounds[r + 1]]."""
        return np.append(self.rows["token_start"], len(self.tokens))

    @cached_property
    def row_lengths(self) -> np.ndarray:
        return np.diff(self.token_bounds)

    @cached_property
    def passage_bounds(self) -> np.ndarray:
        """Passage p holds the rows from passage_bounds[p] up to passage_bounds[p + 1]."""
        return np.append(np.flatnonzero(np.diff(self.rows["passage"], prepend=-1)), len(self.rows))

    @cached_property
    def entry_token_bounds(self) -> np.ndarray:
        return self.token_bounds[np.append(self.entries["first_row"], len(self.rows))]

    @cached_property
    def word_counts(self) -> np.ndarray:
        """How often each word is said in live rows. The vocabulary keeps words that no longer are."""
        counts = np.zeros(len(self.vocabulary.words), np.int64)
        edges = self.entry_token_bounds[np.flatnonzero(np.diff(self.live_entries, prepend=False, append=False))]
        for start, end in edges.reshape(-1, 2).tolist():
            for piece in range(start, end, 1 << 20):  # bincount copies its input to 64 bits.
                counts += np.bincount(self.tokens[piece : min(piece + (1 << 20), end)], minlength=len(counts))
        return counts

    @cached_property
    def term_counts(self) -> np.ndarray:
        return np.bincount(self.vocabulary.term_of_word, self.word_counts, len(self.vocabulary.terms))

    def bounds_of(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.token_bounds[rows], self.token_bounds[rows + 1]

    def tokens_of(self, row: int) -> np.ndarray:
        return self.tokens[self.token_bounds[row] : self.token_bounds[row + 1]]

    def places_of(self, rows: np.ndarray) -> np.ndarray:
        """Return the place of each token of some rows, one row after another."""
        return joined_ranges(self.token_bounds[rows], self.row_lengths[rows])

    def owners_of(self, rows: np.ndarray) -> np.ndarray:
        """Return, for each of `places_of(rows)`, the index in `rows` of the row that it lies in."""
        return np.repeat(np.arange(len(rows)), self.row_lengths[rows])

    def row_of_segment(self, episode_id: int, position: int) -> int | None:
        entry = self.entry_of_episode.get(episode_id)
        if entry is None or position >= self.entries["rows"][entry]:
            return None
        return int(self.entries["first_row"][entry]) + position

    def _map(self, name: str, dtype: np.dtype) -> np.ndarray:
        count = self.manifest.sizes[name] // dtype.itemsize
        if count == 0:  # An empty file cannot be mapped.
            return np.frombuffer(b"", dtype)
        return np.asarray(np.memmap(self.files / name, dtype, "r", shape=(count,)))

    def _lines(self, name: str) -> list[str]:
        with (self.files / name).open("rb") as file:
            return file.read(self.manifest.sizes[name]).decode().split("\n")[:-1]
