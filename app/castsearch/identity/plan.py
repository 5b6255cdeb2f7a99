"""Decide which episode each changed group of files is, from what is known and what is seen. No I/O happens here.

Content decides, and a name counts only where content does not contradict it. An episode follows its words before its
sound, since its corrections are about the words.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from os.path import basename

from castsearch.identity.fingerprints import Fingerprint, Kind
from castsearch.identity.likeness import SAME_LENGTH_MS, are_alike, are_unlike, are_unrelated, closeness, is_version
from castsearch.identity.lookup import Lookup
from castsearch.store.sources.holds import Cause

Nearest = Callable[[Fingerprint], Sequence[tuple[int, Fingerprint]]]  # The archive's episodes that are most like it.

_CANDIDATES = 4
_MOST_EQUAL = 20  # Of equal files, so many are looked at, the guarded ones first.


class Presence(Enum):
    HERE = auto()  # Its files are as they were.
    CHANGED = auto()  # Some are different, or missing.
    VANISHED = auto()  # All are missing, since the last scan.
    GONE = auto()  # They were missing then too.


@dataclass(frozen=True, eq=False, kw_only=True)
class Seen:
    """The files of one episode, in one folder."""

    folder: str
    stem: str
    files: Mapping[str, str]  # The digest of each, by name.
    inodes: frozenset[int | None] = frozenset()
    date: datetime | None = None
    content: Mapping[Kind, Fingerprint | None] = field(default_factory=dict)  # None: there, but with no fingerprint.
    may_be_copy: bool = True  # False where the owner has named a show for it.
    replaces: bool = False  # The owner has said that it is the episode whose name it has.


@dataclass(frozen=True, eq=False, kw_only=True)
class Known(Seen):
    """The same, as the last scan left them. One that is HERE needs no content."""

    episode_id: int
    presence: Presence
    is_private: bool = False
    is_removed: bool = False
    is_corrected: bool = False

    @property
    def is_hidden(self) -> bool:
        return self.is_private or self.is_removed


@dataclass(frozen=True)
class Doubt:
    cause: Cause
    like_id: int | None = None


@dataclass(frozen=True)
class Action:
    """With neither `follows` nor `copies`, the files are a new episode."""

    follows: Known | None = None  # They take the place of these files, and bring the episode up to date.
    copies: Known | None = None  # They belong to that episode too, and change nothing in it.
    doubts: tuple[Doubt, ...] = ()  # Reasons to hold the episode that its fingerprints would not show.


class KnownFiles:
    """All that is known, by episode, by place and by bytes."""

    def __init__(self, known: Iterable[Known]) -> None:
        self.loose: list[Known] = []  # Those that are not HERE, and so may have moved.
        self.lived_in: set[str] = set()  # The folders of the others.
        self._by_key: dict[Hashable, list[Known]] = defaultdict(list)
        for old in sorted(known, key=lambda old: (not old.is_hidden, not old.is_corrected)):
            self._add(old)

    def add_stored(self, new: Seen, episode_id: int) -> None:
        files = Known(folder=new.folder, stem=new.stem, files=new.files, episode_id=episode_id, presence=Presence.HERE)
        self._add(files)

    def _add(self, old: Known) -> None:
        if old.presence is Presence.HERE:
            self.lived_in.add(old.folder)
        else:
            self.loose.append(old)
        for key in {old.episode_id, *_places_of(old), *old.files.values(), *_copies_of(old)}:
            self._by_key[key].append(old)

    def of_episode(self, episode_id: int) -> list[Known]:
        return self._find([episode_id])

    def at_place(self, new: Seen) -> list[Known]:
        """Those with its stem or one of its names. A stem changes as files come and go: talk.en.vtt joins talk.mp3."""
        return self._find(_places_of(new))

    def at_stem(self, folder: str, stem: str) -> list[Known]:
        return self._find([(folder, "stem", stem)])

    def sharing_a_file(self, new: Seen) -> list[Known]:
        return self._find(new.files.values())

    def in_folders_of_its_name(self, new: Seen) -> list[Known]:
        return self._find(_copies_of(new))

    def _find(self, keys: Iterable[Hashable]) -> list[Known]:
        return list(dict.fromkeys(old for key in keys for old in self._by_key.get(key, [])[:_MOST_EQUAL]))


def plan(known: KnownFiles, seen: Sequence[Seen], nearest: Nearest = lambda _: ()) -> list[Action]:
    """Return an action for each of `seen`. No two follow the same files, and none follows files that are HERE."""
    pairs = _Pairs(known.loose, seen)
    for new in pairs.new_left():
        pairs.offer(new, known.at_place(new) if new.replaces else ())
    pairs.by_equal(_bytes_of)
    pairs.by_equal(lambda one: _digest_of(one, "words"))
    pairs.by_likeness("words", known, nearest)
    pairs.by_equal(lambda one: _digest_of(one, "sound"))
    pairs.by_likeness("sound", known, nearest)
    for new in pairs.new_left():  # It shares a file, such as a recording that cannot be decoded.
        sharing = [old for old in known.at_place(new) if _bytes_of(old) & _bytes_of(new)] + known.sharing_a_file(new)
        pairs.offer(new, (old for old in sharing if not _is_other_text(new, old)))
    recognised = set(pairs.found)
    untraced = _Untraced([old for old in pairs.old_left() if old.is_hidden and old.presence is not Presence.GONE])
    pairs.by_name(known, nearest)

    actions = []
    for new in seen:
        old = pairs.found.get(new)
        if old is None and (original := _original_of(new, known)):
            actions.append(Action(copies=original))
            continue
        doubts = list(_shared_files(new, old, known))
        if old is None:
            doubts += _namesakes(new, known, pairs)
        if new not in recognised:
            doubts += untraced.doubts_about(new, old)
        actions.append(Action(follows=old, doubts=tuple(dict.fromkeys(doubts))))
    return actions


class _Pairs:
    """Seen files with the known ones that they follow. Each is paired once, so stronger evidence goes first."""

    def __init__(self, loose: Sequence[Known], seen: Sequence[Seen]) -> None:
        self.found: dict[Seen, Known] = {}
        self._old_left, self._seen = dict.fromkeys(loose), seen

    def new_left(self) -> list[Seen]:
        return [new for new in self._seen if new not in self.found] if self._old_left else []

    def old_left(self) -> list[Known]:
        return list(self._old_left)

    def is_left(self, old: Known) -> bool:
        return old in self._old_left

    def offer(self, new: Seen, candidates: Iterable[Known]) -> None:
        if new not in self.found and (old := next(filter(self.is_left, candidates), None)):
            self.found[new] = old
            del self._old_left[old]

    def by_equal(self, content: Callable[[Seen], Hashable]) -> None:
        """Equal files are told apart by where they lie, then by the file system's number, then by name."""
        for mark in _MARKS:
            waiting: dict[Hashable, list[Known]] = defaultdict(list)
            for old in reversed(self._old_left):
                waiting[content(old), mark(old)].append(old)
            for new in self.new_left():
                if content(new) and (equal := waiting.get((content(new), mark(new)))):
                    self.offer(new, [equal.pop()])

    def by_likeness(self, kind: Kind, known: KnownFiles, nearest: Nearest) -> None:
        """The closest pairs first. Files that stayed in place need only be alike."""
        lookup = Lookup((old, theirs) for old in self._old_left if (theirs := old.content.get(kind)))
        offers = []
        for new in self.new_left():
            if ours := new.content.get(kind):
                beside = known.at_place(new)
                for old in dict.fromkeys([*beside, *(old for old, _ in lookup.nearest(ours, _CANDIDATES))]):
                    theirs = old.content.get(kind) if self.is_left(old) else None
                    if theirs and _may_follow(new, old, ours, theirs, old in beside, nearest):
                        offers.append((closeness(ours, theirs), old in beside, new, old))
        for _, _, new, old in sorted(offers, key=lambda offer: offer[:2], reverse=True):
            self.offer(new, [old])

    def by_name(self, known: KnownFiles, nearest: Nearest) -> None:
        """In a folder that has moved as a whole, the names of its former place come first."""
        fellows = {new.folder: old for new, old in self.found.items() if old.folder not in known.lived_in}
        for new in self.new_left():
            namesakes = [old for old in known.at_place(new) if old.presence is not Presence.GONE]
            if (fellow := fellows.get(new.folder)) and fellow.folder != new.folder:
                namesakes[:0] = (
                    old for old in known.at_stem(fellow.folder, new.stem) if old.presence is fellow.presence
                )
            self.offer(new, (old for old in namesakes if _keeps_its_name(new, old, known, nearest)))


_MARKS: tuple[Callable[[Seen], Hashable], ...] = (
    lambda one: (one.folder, one.stem),
    lambda one: one.inodes,
    lambda one: one.stem,
    lambda one: None,
)


def _places_of(one: Seen) -> list[Hashable]:
    return [(one.folder, "stem", one.stem), *((one.folder, "name", name) for name in one.files)]


def _copies_of(one: Seen) -> list[Hashable]:
    return [(basename(one.folder), *file) for file in one.files.items()]  # noqa: PTH119


def _bytes_of(one: Seen) -> frozenset[str]:
    return frozenset(one.files.values())


def _digest_of(one: Seen, kind: Kind) -> bytes | None:
    fingerprint = one.content.get(kind)
    return fingerprint.digest if fingerprint else None


def _may_follow(
    new: Seen, old: Known, ours: Fingerprint, theirs: Fingerprint, in_place: bool, nearest: Nearest
) -> bool:
    if in_place and old.presence is not Presence.GONE:
        is_alike = are_alike(ours, theirs) and not are_unrelated(ours, theirs, lambda: _others(ours, old, nearest))
        return is_alike and not _is_another_episode(ours, theirs, old, nearest)
    is_redated = bool(new.date and old.date and new.date != old.date)
    if not is_version(ours, theirs, is_redated=is_redated) or (ours.kind == "sound" and _is_other_text(new, old)):
        return False
    return is_version(ours, theirs, _others(ours, old, nearest), is_redated=is_redated)


def _others(ours: Fingerprint, old: Known, nearest: Nearest) -> list[Fingerprint]:
    return [each for episode_id, each in nearest(ours) if episode_id != old.episode_id]


def _is_another_episode(ours: Fingerprint, theirs: Fingerprint | None, old: Known, nearest: Nearest) -> bool:
    """Whether another episode's content was saved over these files."""
    if theirs and is_version(ours, theirs):
        return False
    return any(is_version(ours, each) for each in _others(ours, old, nearest))


def _is_other_text(new: Seen, old: Known) -> bool:
    """A recording that moves in beside another transcript does not bring its episode's text to an end."""
    ours, theirs = new.content.get("words"), old.content.get("words")
    return bool(ours and theirs and are_unlike(ours, theirs)) and (new.folder, new.stem) != (old.folder, old.stem)


def _keeps_its_name(new: Seen, old: Known, known: KnownFiles, nearest: Nearest) -> bool:
    """Whether files that are nothing like an episode's, but lie where those did, are a new version of it."""
    if any(each.presence is Presence.HERE for each in known.of_episode(old.episode_id)):  # In a copy of its folder.
        return False
    if any(each.episode_id != old.episode_id for each in known.sharing_a_file(new)):
        return False
    ours, theirs = new.content.get("words"), old.content.get("words")
    if ours and theirs and are_unrelated(ours, theirs, lambda: _others(ours, old, nearest)):
        return False
    if ours and theirs and old.is_removed and are_unlike(ours, theirs):  # It would be swallowed unseen.
        return False
    return not any(
        _is_another_episode(each, old.content.get(kind), old, nearest) for kind, each in new.content.items() if each
    )


def _original_of(new: Seen, known: KnownFiles) -> Known | None:
    """A copy of a removed episode stays out, and a copy of a folder under the same name adds nothing."""
    removed = (old for old in known.sharing_a_file(new) if old.is_removed and _bytes_of(new) <= _bytes_of(old))
    namesakes = known.in_folders_of_its_name(new) if new.may_be_copy else []
    originals = (old for old in namesakes if old.folder != new.folder and new.files.items() <= old.files.items())
    return next(removed, None) or next(originals, None)


def _shared_files(new: Seen, old: Known | None, known: KnownFiles) -> Iterator[Doubt]:
    """An episode's second transcript or recording has no fingerprint, but its bytes are known."""
    arrived = _bytes_of(new) - (_bytes_of(old) if old else frozenset())
    for other in known.sharing_a_file(new):
        if (other.is_hidden or other.is_corrected) and not arrived.isdisjoint(other.files.values()):
            yield Doubt(Cause.FILE, other.episode_id)


def _namesakes(new: Seen, known: KnownFiles, pairs: _Pairs) -> Iterator[Doubt]:
    """It took the place of a hidden episode that is nowhere else, or may translate one, as talk.de.vtt does talk."""
    for old in known.at_place(new):
        is_long_out = old.is_removed and old.presence is Presence.GONE
        if old.is_hidden and pairs.is_left(old) and not is_long_out:
            yield Doubt(Cause.NAME, old.episode_id)
    for old in known.at_stem(new.folder, new.stem.rpartition(".")[0]):
        if old.is_hidden:
            yield Doubt(Cause.NAME, old.episode_id)


class _Untraced:
    """Hidden episodes whose content has left its files, and may turn up where fingerprints cannot tell."""

    def __init__(self, lost: Sequence[Known]) -> None:
        self._unknown: dict[Kind, list[Known]] = defaultdict(list)
        self._recordings: list[tuple[int, int]] = []  # Length and episode.
        for old in lost:
            for kind, fingerprint in old.content.items():
                if fingerprint is None:
                    self._unknown[kind].append(old)
                elif kind == "sound" and not old.is_removed:
                    self._recordings.append((fingerprint.length, old.episode_id))
        self._recordings.sort()

    def doubts_about(self, new: Seen, own: Known | None) -> Iterator[Doubt]:
        """It may be one that has no fingerprint, or a recording with up to half cut out, which moves the samples."""
        for kind in new.content:
            yield from (Doubt(Cause.TIMING, old.episode_id) for old in self._unknown[kind][:2] if old is not own)
        if sound := new.content.get("sound"):
            longer = bisect_right(self._recordings, (sound.length + SAME_LENGTH_MS, 0))
            for length, episode_id in self._recordings[longer : longer + 2]:
                if length < 2 * sound.length:
                    yield Doubt(Cause.TIMING, episode_id)
