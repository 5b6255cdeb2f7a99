"""A topic's automatic label, such as "Open source, maintainers and GitHub", made from its best phrases."""

import os.path
import re
from collections.abc import Collection, Sequence
from itertools import combinations

from castsearch.topics.phrases import Phrase

LONG_LABEL = 42  # Characters. A label does without its third part sooner than pass this.
LEAST_SHARES = (0.3, 0.38)  # Of the first part's score, for a second part and for a third.
LEADING_PHRASES = 15
MOST_CANDIDATES = 40

_SEPARATOR = re.compile(", | and ")


def label_from(
    candidates: Sequence[Phrase], taken: Collection[str], least_shares: Sequence[float] = LEAST_SHARES
) -> str:
    """The best phrases that do not repeat each other, and more of them if another topic has that label."""
    parts: list[Phrase] = []
    for phrase in candidates[:MOST_CANDIDATES]:
        if not any(_repeats(part, phrase) for part in parts):
            parts.append(phrase)
    fewest = 1
    for part, least in zip(parts[1:], least_shares, strict=False):
        if part.score < least * parts[0].score or (fewest > 1 and len(_joined(parts[: fewest + 1])) > LONG_LABEL):
            break
        fewest += 1
    labels = [_joined(parts[:count]) for count in range(fewest, len(parts) + 1)]
    return next((label for label in labels if label not in taken), labels[-1])


def still_fits(label: str, candidates: Sequence[Phrase]) -> bool:
    """Whether an older label is made of phrases that are still among the best, and holds one of the first three."""
    best = [phrase for phrase in candidates[:LEADING_PHRASES] if phrase.score]
    by_text = {phrase.text.lower().removesuffix("s"): phrase for phrase in reversed(best)}
    texts = [part.lower().removesuffix("s") for part in _SEPARATOR.split(label)]
    parts = [by_text[text] for text in texts if text in by_text]
    is_sound = len(parts) == len(texts) and not any(_repeats(*pair) for pair in combinations(parts, 2))
    return is_sound and any(part in best[:3] for part in parts)


def _repeats(first: Phrase, second: Phrase) -> bool:
    """Whether two phrases share a word, or are both "PM", "PMs" or "product managers"."""
    return _initials(first.text) == _initials(second.text) or any(
        _are_akin(a, b) for a in first.terms for b in second.terms
    )


def _initials(text: str) -> str:
    words = text.split()
    return "".join(word[0] for word in words).upper() if len(words) > 1 else text.removesuffix("s")


def _are_akin(first: str, second: str) -> bool:
    """Stemming leaves "Britain" and "British" apart, and "taxes" and "taxation", but a label needs only one of them."""
    stems = [first.partition(":")[2], second.partition(":")[2]]
    shared = len(os.path.commonprefix(stems))  # noqa: RUF071
    shortest = min(map(len, stems))
    return first == second or shared >= max(4, shortest - 3) or shared == shortest == 3


def _joined(parts: Sequence[Phrase]) -> str:
    texts = [part.text for part in parts]
    if texts[0].partition(" ")[0].islower():  # "iPhone" keeps its spelling.
        texts[0] = texts[0][0].upper() + texts[0][1:]
    if len(texts) > 1 and all(term.startswith("en:") for term in parts[0].terms):
        return f"{', '.join(texts[:-1])} and {texts[-1]}"
    return ", ".join(texts)
