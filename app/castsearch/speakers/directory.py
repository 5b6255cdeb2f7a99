"""Who speaks in which episode, read from a catalog. So a visitor's directory knows nobody from a private episode."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.text.names import is_name
from castsearch.text.words import fold

Role = Literal["host", "guest"]

_HOST_EPISODES, _HOST_SHARE = 3, 0.15  # A show's hosts may take turns.


@dataclass
class Voice:
    """A named speaker. Names that differ only in case or accents are one, as they are to the `speaker` filter."""

    name: str
    numbers: list[int] = field(default_factory=list)  # In the catalog's `speakers`.
    words: Counter[int] = field(default_factory=Counter)  # By episode id.


class Directory:
    def __init__(self, catalog: Catalog) -> None:
        rows = np.flatnonzero(catalog.live_rows & (catalog.rows["speaker"] >= 0))
        width = len(catalog.speakers)
        pairs, of_row = np.unique(
            catalog.rows["entry"][rows].astype(np.int64) * width + catalog.rows["speaker"][rows], return_inverse=True
        )
        entries, numbers = np.divmod(pairs, max(width, 1))
        words = np.bincount(of_row, catalog.row_lengths[rows]).astype(int)
        places = catalog.entries[["episode_id", "show_id"]][entries].tolist()
        self.voices: dict[str, Voice] = {}  # By folded name.
        self.spellings: dict[int, dict[str, set[int]]] = defaultdict(dict)  # For each show, each name's episodes.
        self.unnamed: set[int] = set()  # The episodes in which someone has only a label.
        by_spelling = np.bincount(numbers, words, width)
        for at in np.argsort(-by_spelling[numbers], kind="stable").tolist():
            (episode_id, show_id), name = places[at], catalog.speakers[numbers[at]]
            if not is_name(name):
                self.unnamed.add(episode_id)
                continue
            voice = self.voices.setdefault(fold(name), Voice(name))
            voice.numbers = sorted({*voice.numbers, numbers.item(at)})
            voice.words[episode_id] += words.item(at)
            self.spellings[show_id].setdefault(name, set()).add(episode_id)

    def people(
        self, show_id: int, listed: Mapping[int, Mapping[str, str | None]]
    ) -> list[tuple[str, Role | None, int]]:
        """List a show's people, with their roles and how many episodes they are in, the most first.

        `listed` has the feed's people by episode, and its roles hold. Otherwise a host is someone who keeps coming
        back, and in a show with a host everyone else is a guest.
        """
        episodes, names, roles = defaultdict[str, set[int]](set), dict[str, str](), defaultdict[str, Counter](Counter)
        for name, own in self.spellings.get(show_id, {}).items():
            episodes[fold(name)] |= own
            names[fold(name)] = self.voices[fold(name)].name
        for episode_id, people in listed.items():
            for name, role in people.items():
                if (given := _role(role)) or fold(name) in names:
                    episodes[fold(name)].add(episode_id)
                    names.setdefault(fold(name), name)
                    roles[fold(name)].update([given] if given else [])
        count = len(set().union(*episodes.values()))
        least = max(min(_HOST_EPISODES, max(count, 2)), _HOST_SHARE * count)
        found: dict[str, Role | None] = {
            key: roles[key].most_common(1)[0][0] if roles[key] else "host" if len(own) >= least else None
            for key, own in episodes.items()
        }
        others: Role | None = "guest" if "host" in found.values() else None
        in_order = sorted(episodes, key=lambda key: (-len(episodes[key]), key))
        return [(names[key], found[key] or others, len(episodes[key])) for key in in_order]


directory_of = weak_cache(Directory)


def _role(given: str | None) -> Role | None:
    """A feed also names its editors and composers, who do not speak."""
    return "host" if given in ("host", "co-host") else "guest" if given in ("guest", "guest host") else None
