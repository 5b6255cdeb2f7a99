"""Settle which episode a feed's item is, where its GUID, title, date and link leave room for doubt. No I/O here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from castsearch.identity.fingerprints import Fingerprint
from castsearch.identity.likeness import are_alike, are_unlike, covers, is_judged, is_version
from castsearch_ingest.feeds.identity import Sighting, came_round_again, match, span_of

_PLACEHOLDER_WORDS = 60


@dataclass(frozen=True)
class ItemPlan:
    """Keys are positions among the listed items, and values among the known ones."""

    matches: dict[int, int]  # The others are new.
    doubts: dict[int, list[int]]  # The episodes that it may repeat.


def unsure(listed: Sequence[Sighting], known: Sequence[Sighting]) -> dict[int, list[int]]:
    """Return the items whose transcripts would settle what they are, each with the episodes that it may be."""
    return _unsure(listed, known, match(listed, known))


def _unsure(listed: Sequence[Sighting], known: Sequence[Sighting], matches: Mapping[int, int]) -> dict[int, list[int]]:
    latest = {key: at for at, old in enumerate(known) for key in _keys(old)}
    found = {}
    for at, new in enumerate(listed):
        own = [matches[at]] if at in matches else []
        if not own or _described(new) != _described(known[own[0]]):
            found[at] = list(dict.fromkeys(own + [latest[key] for key in _keys(new) if key in latest]))
    return {at: candidates for at, candidates in found.items() if candidates}


def plan_items(
    listed: Sequence[Sighting],
    known: Sequence[Sighting],
    listed_words: Mapping[int, Fingerprint],
    known_words: Mapping[int, Fingerprint],
) -> ItemPlan:
    """The words outrank the description, so that another text never takes a stored one's place."""
    matches, span = match(listed, known), span_of(listed)
    candidates = _unsure(listed, known, matches)
    compared = [
        (at, old, listed_words[at], known_words[old], came_round_again(listed[at], known[old], span))
        for at in candidates
        for old in candidates[at]
        if at in listed_words and old in known_words
    ]
    for at, old, ours, theirs, is_later in compared:
        if matches.get(at) == old and ours.digest != theirs.digest and (is_later or _is_other(ours, theirs)):
            del matches[at]
    claimed = set(matches.values())
    for at, old, ours, theirs, is_later in compared:
        is_same = ours.digest == theirs.digest or (not is_later and is_judged(ours) and is_version(ours, theirs))
        if is_same and at not in matches and old not in claimed:
            matches[at] = old
            claimed.add(old)

    cleared = {(at, old) for at, old, ours, theirs, _ in compared if not are_alike(ours, theirs)}
    counts = Counter(key for old in known for key in _marks(old))
    doubts = {}
    for at in candidates:
        # An item that keeps its episode is in doubt only if it takes another's recording.
        marks = {mark for mark in _marks(listed[at]) if counts[mark] == 1 and (at not in matches or mark[0] == "link")}
        others = [old for old in candidates[at] if old != matches.get(at) and (at, old) not in cleared]
        doubts[at] = [old for old in others if marks.intersection(_marks(known[old]))]
    return ItemPlan(matches, {at: others for at, others in doubts.items() if others})


def would_lose_most(new: Fingerprint, old: Fingerprint, *, loses_times: bool, had_times: bool) -> bool:
    """Whether a new version of a publisher's transcript is rather an apology, a fragment, or another episode's."""
    if not had_times and old.length < _PLACEHOLDER_WORDS <= new.length / 2:
        return False  # The old one was the apology.
    return 2 * new.length < old.length or are_unlike(new, old) or (loses_times and not are_alike(new, old))


def _is_other(new: Fingerprint, old: Fingerprint) -> bool:
    return is_judged(new) and is_judged(old) and not (is_version(new, old) or covers(old, new) or covers(new, old))


def _described(one: Sighting) -> tuple[object, ...]:
    return one.title, one.published, one.file, one.estimated_duration


def _keys(one: Sighting) -> list[tuple[str, object]]:
    return [("link", one.audio_key), ("title", one.title)] + [("guid", one.guid)] * bool(one.guid)


def _marks(one: Sighting) -> list[tuple[str, object]]:
    """What a new upload of an episode may keep. A GUID alone may be a position in the feed."""
    return [("link", one.audio_key), ("title", one.title)] + [("guid", (one.guid, one.published))] * bool(one.guid)
