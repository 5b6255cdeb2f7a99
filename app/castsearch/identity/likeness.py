"""When one fingerprint repeats another, and when the two are versions of one episode.

Shows repeat their openings and ads, and bulletins whole paragraphs. So each verdict looks at the neighbours too.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from castsearch.identity.fingerprints import RUN, Fingerprint, Overlap, overlap

NEIGHBOURS = 16
SAME_LENGTH_MS = 1_000  # Another format may add a little silence.
_MOST, _MUCH = 0.5, 0.25  # Half of the runs of four words outlast a change to one word in six; a quarter, one in three.
_SURE_MARGIN = 8  # Features beyond the lower share, which chance does not give.
_FEWEST_SAMPLED = 5
_NEARLY_ALL, _ALL_BUT_A_TOUCH = 0.8, 0.95
_FEWEST_WORDS_JUDGED, _FEWEST_WORDS_UNRELATED = 20, 50


@dataclass(frozen=True, slots=True)
class Neighbour:
    """Another episode that shares something with the new content."""

    fingerprint: Fingerprint
    is_public: bool


def are_alike(one: Fingerprint, other: Fingerprint) -> bool:
    """Whether the shorter is mostly in the longer."""
    return one.digest == other.digest or _is_mostly_shared(overlap(one, other))


def is_judged(words: Fingerprint) -> bool:
    """Whether a text is long enough to tell from another. Of a short one, an edit may leave nothing."""
    return words.length >= _FEWEST_WORDS_JUDGED


def are_unlike(one: Fingerprint, other: Fingerprint) -> bool:
    """Whether two texts are mostly different."""
    return is_judged(one) and is_judged(other) and not are_alike(one, other)


def are_unrelated(new: Fingerprint, old: Fingerprint, others: Callable[[], Sequence[Fingerprint]]) -> bool:
    """Whether two long texts share little but what other episodes have too."""
    if new.kind != "words" or min(new.length, old.length) < _FEWEST_WORDS_UNRELATED or is_version(new, old):
        return False
    return not (are_alike(new, old) and _share_their_own(new, old, [], others()))


def closeness(one: Fingerprint, other: Fingerprint) -> float:
    """From 0 to 1, and 2 for equal content."""
    return 2 if one.digest == other.digest else overlap(one, other).resemblance


def covers(new: Fingerprint, old: Fingerprint) -> bool:
    """Whether all but a touch of the old is in the new."""
    sample = old.sample_against(new)
    return new.digest == old.digest or int(new.holds(sample).sum()) > _ALL_BUT_A_TOUCH * len(sample)


def is_version(
    new: Fingerprint, old: Fingerprint, others: Sequence[Fingerprint] = (), *, is_redated: bool = False
) -> bool:
    """Whether it is the old one with small edits, and so may take its place.

    It is not where two other episodes are as close, since then all are made from one template.
    Under another date it must be closer still: it may be the next bulletin.
    """
    if new.digest == old.digest:
        return True
    if new.kind == "sound" and abs(new.length - old.length) > SAME_LENGTH_MS:  # It may share only a jingle.
        return False
    found = overlap(new, old)
    is_one_word_apart = new.kind == "words" and found.is_whole and found.larger - found.shared <= RUN
    least = _MOST if is_one_word_apart or new.kind == "sound" else _ALL_BUT_A_TOUCH if is_redated else _NEARLY_ALL
    if found.resemblance < least or not _is_mostly_shared(found):
        return False
    rivals = {each.digest for each in others if closeness(new, each) >= found.resemblance}
    return len(rivals - {old.digest, new.digest}) < 2


def gives_away(
    new: Fingerprint, secret: Fingerprint, neighbours: Sequence[Neighbour], earlier: Fingerprint | None = None
) -> bool:
    """Whether showing the new content would show much of the secret one, or is mostly taken from it.

    `earlier` is what the same episode showed until now.
    """
    if not are_alike(new, secret):
        return False
    public = [each.fingerprint for each in neighbours if each.is_public]
    if earlier is not None and is_version(new, earlier):
        if closeness(new, secret) <= closeness(earlier, secret):
            return False
    elif is_version(new, secret, public):  # What little sets it apart from a public twin may be the secret.
        return True
    hidden = [each.fingerprint for each in neighbours if not each.is_public]
    return _share_their_own(new, secret, [*public, earlier] if earlier else public, hidden)


def _share_their_own(
    one: Fingerprint, other: Fingerprint, shown: Sequence[Fingerprint], rest: Sequence[Fingerprint]
) -> bool:
    """Whether they are still alike without the features that one of `shown` has, or two of the rest."""
    distinct = [each for each in rest if not (_is_within(each, one) or _is_within(each, other))]
    features = np.union1d(one.hashes, other.hashes)
    is_stock = sum((each.holds(features) for each in (*shown, *shown, *distinct)), np.zeros(len(features))) >= 2
    return one.digest == other.digest or _is_mostly_shared(overlap(one, other, ignored=features[is_stock]))


def _is_within(one: Fingerprint, other: Fingerprint) -> bool:
    """Copies and excerpts of a secret do not make it a stock phrase."""
    return overlap(one, other).containment >= _NEARLY_ALL


def _is_mostly_shared(found: Overlap) -> bool:
    enough = min(_MOST * found.smaller, _MUCH * found.smaller + _SURE_MARGIN)
    return found.shared >= max(enough, 2 if found.is_whole else _FEWEST_SAMPLED)
