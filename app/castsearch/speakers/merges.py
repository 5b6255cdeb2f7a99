"""Find the names in one show that are probably one person, such as "Ada" and "Ada Lovell"."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass
from difflib import SequenceMatcher

from castsearch.text.names import name_parts

_LEAST_LIKENESS = 0.9  # Between two spellings of a full name.
_REGULAR = 2  # Episodes.


@dataclass(frozen=True)
class Merge:
    old: str
    new: str
    episode_id: int | None  # None for the whole show.
    reason: str


def find_merges(episodes: Mapping[str, Set[int]], converse: Callable[[str, str], bool]) -> list[Merge]:
    """`episodes` has those in which each name speaks. `converse` says whether two names talk to each other."""
    parts = {name: own for name in episodes if (own := name_parts(name))}
    by_word = defaultdict(set)
    for name, own in parts.items():
        for word in own:
            by_word[word].add(name)

    def rank(name: str) -> tuple[int, int, bool, int, str]:
        """The fuller, and then the commoner, spelling is kept."""
        return min(len(parts[name]), 2), len(episodes[name]), name not in (name.upper(), name.lower()), -len(name), name

    merges = []
    for old in sorted(parts):
        akin = sorted({new for word in parts[old] for new in by_word[word] if rank(new) > rank(old)}, key=rank)
        same = [new for new in akin if _is_spelling(parts[old], parts[new]) and not converse(old, new)]
        fuller = [new for new in akin if _is_part(parts[old], parts[new]) and not converse(old, new)]
        if fuller and (found := list(_completions(old, fuller, episodes))):
            merges += found
        elif same:
            merges.append(Merge(old, same[-1], None, "The two are spelled almost alike."))
    return merges


def _is_spelling(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if len(one) < 2 or len(other) < 2:
        return one == other
    middle_names_apart = (one[0], one[-1]) == (other[0], other[-1])
    return middle_names_apart or SequenceMatcher(None, " ".join(one), " ".join(other)).ratio() >= _LEAST_LIKENESS


def _is_part(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """A first name or a surname alone, or with the other's initial."""
    forms = {full[:1], full[-1:], (full[0], full[-1][0]), (full[0][0], full[-1]), full[:-1]}
    return len(full) > 1 and short != full and short in forms


def _completions(short: str, fuller: list[str], episodes: Mapping[str, Set[int]]) -> Iterator[Merge]:
    """Two guests may share a first name, so it takes a regular, or both forms in one episode."""
    regulars = [name for name in fuller if len(episodes[name]) >= _REGULAR]
    if len(regulars) == 1 and len(episodes[short]) >= _REGULAR:
        yield Merge(short, regulars[0], None, f"{regulars[0]} is a regular, and the two never talk to each other.")
        return
    everything = set[int]().union(*episodes.values())
    for episode_id in sorted(episodes[short]):
        if len(present := [name for name in fuller if episode_id in episodes[name]]) == 1:
            yield Merge(short, present[0], episode_id, "Both are in this episode, and never talk to each other.")
        elif not present and len(regulars) == 1 and 2 * len(episodes[regulars[0]]) > len(everything):
            yield Merge(short, regulars[0], episode_id, f"{regulars[0]} is in most other episodes, but not this one.")
