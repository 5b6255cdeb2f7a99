"""Which of a feed's items are episodes that we already hold.

No one field can be relied on. GUIDs change or are missing, links carry tokens that rotate, and bulletins share a title
or even a link. So the evidence is tried from the strongest down, and each episode is claimed once.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from castsearch_ingest.feeds.secrets import is_secret_parameter
from castsearch_ingest.feeds.values import Item

_EXPIRY_PARAMETERS = ("expir", "x-amz-", "x-goog-", "nonce", "utm_")
_USUAL_BYTES_PER_MILLISECOND = 16  # 128 kbit/s
_SMALLEST_REAL_SIZE = 100_000  # Feeds that do not know a file's size give 0, 1 or the like.
_LONGEST_BULLETIN_FEED = timedelta(days=1)
_NEARLY_A_DAY = timedelta(hours=20)
_FURTHEST_ZONE = timedelta(hours=14)


class Sighting(NamedTuple):
    """An item, as far as it can be recognised."""

    guid: str | None
    title: str
    published: datetime | None
    audio_key: str
    estimated_duration: int | None

    @property
    def path(self) -> str:
        return self.audio_key.partition("?")[0]

    @property
    def file(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def has_time_of_day(self) -> bool:
        return self.published is not None and self.published.time() != time()


def link_key(url: str) -> str:
    """What stays of a link when its host changes or its token rotates."""
    parts = urlsplit(url)
    lasting = [
        (name, value)
        for name, value in parse_qsl(parts.query, keep_blank_values=True)
        if not is_secret_parameter(name) and not name.lower().startswith(_EXPIRY_PARAMETERS)
    ]
    return f"{unquote(parts.path)}?{urlencode(sorted(lasting))}"


def sighting(item: Item) -> Sighting:
    link = item.audio_url or (item.transcripts[0].url if item.transcripts else "")
    size = item.audio_bytes or 0
    from_size = size // _USUAL_BYTES_PER_MILLISECOND if size >= _SMALLEST_REAL_SIZE else None
    return Sighting(item.guid, item.title, item.published, link_key(link), item.duration or from_size)


def distinct(items: Iterable[Item]) -> list[Item]:
    """Without the repeats that overlapping pages bring, or that a feed lists under an old GUID and a new one."""
    kept: list[Item] = []
    seen: set[Hashable] = set()
    for item in items:
        marks: set[Hashable] = {sighting(item)}
        if item.audio_url and item.published:
            marks.add((item.audio_url, item.published, item.title))
        if seen.isdisjoint(marks):
            kept.append(item)
        seen |= marks
    return kept


@dataclass(frozen=True, slots=True)
class _Rule:
    key: Callable[[Sighting], Hashable]  # A false key is no evidence.
    confirms: Callable[[Sighting, Sighting], bool] = lambda new, old: True
    needs_guid: bool = False  # It counts only while GUIDs stay with their items.


def match(listed: Sequence[Sighting], known: Sequence[Sighting]) -> dict[int, int]:
    """Positions in `listed`, each with the position in `known` of the same episode. The others are new."""
    positions = {old: at for at, old in enumerate(known)}
    matches = {at: positions.pop(new) for at, new in enumerate(listed) if new in positions}
    for rule in _rules(listed, known):
        if len(matches) in (len(listed), len(known)):
            break
        if rule.needs_guid and _guids_move(listed, known, matches):
            continue
        claimed, candidates = set(matches.values()), _by_unique_key(known, rule)
        for key, at in _by_unique_key(listed, rule).items():
            found = candidates.get(key)
            if at in matches or found is None or found in claimed:
                continue
            if rule.confirms(listed[at], known[found]):
                matches[at] = found
    return matches


def span_of(listed: Sequence[Sighting]) -> timedelta:
    dates = [one.published for one in listed if one.published]
    return max(dates) - min(dates) if dates else timedelta()


def came_round_again(new: Sighting, old: Sighting, span: timedelta) -> bool:
    """A rolling feed reuses a GUID or a file name once all that it lists has been replaced."""
    return bool(new.published and old.published and new.published - old.published > span)


def _guids_move(listed: Sequence[Sighting], known: Sequence[Sighting], matches: dict[int, int]) -> bool:
    """Whether an item has taken another's GUID, as where they are positions in the feed."""
    taken = {one.guid for one in known} - {None}
    return any(listed[at].guid != known[found].guid and listed[at].guid in taken for at, found in matches.items())


def _by_unique_key(sightings: Sequence[Sighting], rule: _Rule) -> dict[Hashable, int]:
    """A key that several items share tells none of them apart."""
    keys = [rule.key(one) for one in sightings]
    counts = Counter(keys)
    return {key: at for at, key in enumerate(keys) if key and counts[key] == 1}


def _rules(listed: Sequence[Sighting], known: Sequence[Sighting]) -> list[_Rule]:
    span = span_of(listed)

    def same_guid(new: Sighting, old: Sighting) -> bool:
        """Where a bulletin keeps its file name too, only its length or a day's wait shows another recording."""
        if new.title != old.title and new.audio_key != old.audio_key:
            return False  # Some feeds number their items by position, or start again each season.
        is_new_file = new.file != old.file
        if not (new.published and old.published):
            return not is_new_file or bool(new.published or old.published)
        lengths = {new.estimated_duration, old.estimated_duration} - {None}
        # A feed that gives all its items one date is printing the time of the request.
        is_another_day = new.published - old.published >= _NEARLY_A_DAY and bool(span or len(listed) == 1)
        is_overwritten = span <= _LONGEST_BULLETIN_FEED and (len(lengths) == 2 or is_another_day)
        return not (came_round_again(new, old, span) and (is_new_file or is_overwritten))

    def same_link(new: Sighting, old: Sighting) -> bool:
        is_undated_and_unlike = not new.published and new.guid and new.title != old.title
        return not (came_round_again(new, old, span) or is_undated_and_unlike)

    def same_title_and_date(new: Sighting, old: Sighting) -> bool:
        """A lone bulletin dated only by its day could be any of that day's."""
        return len(listed) > 1 or new.has_time_of_day

    def same_file(new: Sighting, old: Sighting) -> bool:
        """With no date, two GUIDs outweigh a name such as audio.mp3."""
        return bool(new.published) or not (new.guid and old.guid)

    is_on_a_new_host = len(listed) > 1 and {one.guid for one in listed}.isdisjoint(one.guid for one in known)

    def same_title(new: Sighting, old: Sighting) -> bool:
        """An import at another host may change every GUID and file, and misread the time zone."""
        is_near = new.published and old.published and abs(new.published - old.published) <= _FURTHEST_ZONE
        return bool(is_on_a_new_host and is_near and not came_round_again(new, old, span))

    return [
        _Rule(lambda one: (one.audio_key, one.title, one.published)),
        _Rule(lambda one: one.guid and one.published and (one.guid, one.audio_key, one.published)),
        _Rule(lambda one: one.guid and one.published and (one.guid, one.title, one.published), needs_guid=True),
        _Rule(lambda one: one.published and (one.audio_key, one.published)),
        _Rule(lambda one: (one.file, one.title, one.published), same_file),
        _Rule(lambda one: one.published and (one.title, one.published), same_title_and_date),
        _Rule(lambda one: one.guid, same_guid, needs_guid=True),
        _Rule(lambda one: one.guid and (one.guid, one.audio_key), same_link, needs_guid=True),
        _Rule(lambda one: one.has_time_of_day and (one.path, one.published)),
        _Rule(lambda one: one.audio_key, same_link),
        _Rule(lambda one: one.title, same_title),
    ]
