"""Decide which folders are known ones under a new name, from where their episodes went. No I/O happens here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from castsearch.identity.plan import Action, Seen


@dataclass(frozen=True)
class KnownFolder:
    show_id: int
    is_hidden: bool  # Its show is private or removed.
    has_left: bool  # Its path leads to no folder, or to another.


def moved_folders(
    folders: Mapping[str, KnownFolder], untouched: Collection[str], actions: Mapping[Seen, Action]
) -> dict[str, str]:
    """Return each folder that takes over another's show, with that other.

    `untouched` are the folders with an episode that has not changed.
    A folder that keeps any of its episodes keeps its show, and a hidden show never gives way to a public one.
    """
    lived_in = set(untouched)
    arrivals: dict[str, Counter[str]] = defaultdict(Counter)
    copied = {}
    for seen, action in actions.items():
        if action.follows and action.follows.folder == seen.folder:
            lived_in.add(seen.folder)
        elif action.follows:
            arrivals[action.follows.folder][seen.folder] += 1
        elif action.copies and not action.copies.is_removed and seen.folder not in folders:
            copied[seen.folder] = action.copies.folder

    moved = {new: old for new, old in copied.items() if old in folders}
    for old in sorted(
        arrivals.keys() & folders.keys(), key=lambda old: (folders[old].is_hidden, arrivals[old].total())
    ):
        is_hidden = folders[old].is_hidden
        if folders[old].has_left and (is_hidden or old not in lived_in):
            for new, _ in arrivals[old].most_common(None if is_hidden else 1):
                is_free = new not in folders or (folders[new].has_left and not folders[new].is_hidden)
                if new not in lived_in and (is_hidden or is_free):
                    moved[new] = old
    return moved
