"""Choose the names that the recogniser is told to expect in an episode."""

from collections.abc import Iterator
from itertools import groupby

import regex

from castsearch.store import episodes, respellings, shows
from castsearch.store.database import Connection
from castsearch.text.frequencies import commonness_in
from castsearch.text.languages import language_code
from castsearch.text.names import is_name
from castsearch.text.words import is_unspaced

MOST_NAMES = 150
_LONGEST_TEXT = 10_000  # Characters of the notes.
_LONGEST_NAME = 40
_MOST_WORDS = 3
_RARE = 3.6  # Zipf. The recogniser can spell what is more common.
_TOO_COMMON = 5.35  # To be half of a name. "Mark" and "Brown" are below it, and "With" and "Why" above.
_ADDRESS = regex.compile(r"\S*(?:[/@]|\w\.[a-z]{2})\S*")
_TOKEN = regex.compile(r"['’]s\b|\p{L}[\p{L}\p{M}]*(?:(?:-|['’](?!s\b))\p{L}[\p{L}\p{M}]*)*|[^ ]")


def names_for(connection: Connection, episode_id: int) -> list[str]:
    """List names from the episode's people, title and notes, and from the owner's edits in its show, surest first."""
    if not ((episode := episodes.get(connection, episode_id)) and (show := shows.get(connection, episode.show_id))):
        return []
    languages = {"en", language_code(episode.language or show.language) or "en"}
    people = [each["name"] for each in episode.people or () if is_name(each["name"])]
    names = [name for person in people for name in _typed_names(person, languages)]
    names += names_in(f"{episode.title}\n{show.title}", languages)
    replaced: set[str] = set()  # What the owner has since corrected was not right after all.
    for old, new in respellings.owners_spellings(connection, episode.show_id, episode_id):
        names += [name for name in _typed_names(new, languages) if name not in replaced]
        replaced.update(set(_typed_names(old, languages)).difference(names))
    chapters = [each["title"] or "" for each in episode.publisher_chapters or ()]
    names += names_in("\n".join([episode.description or "", *chapters]), languages)
    return list(dict.fromkeys(names))[:MOST_NAMES]


def names_in(text: str, languages: set[str]) -> Iterator[str]:
    """Find the rare words with a capital, each also with the words beside it that may belong to the same name."""
    lines = _ADDRESS.sub("\n", text[:_LONGEST_TEXT]).replace("_", " ").splitlines()
    tokens = _TOKEN.findall("\n".join(line.title() if line.isupper() else line for line in lines))
    for is_run, grouped in groupby(tokens, lambda word: _may_be_in_name(word, languages)):
        run = list(grouped) if is_run else []
        for at, word in enumerate(run):
            if _is_rare(word, languages):
                # A longer run is a title in which every word has a capital.
                yield " ".join(run if len(run) <= _MOST_WORDS else run[max(at - 1, 0) : at + 1])
                yield word


def _typed_names(text: str, languages: set[str]) -> list[str]:
    """Find the names in what was typed as a name or a correction, where a rare word counts without a capital too."""
    words = [word for word in _TOKEN.findall(text[:_LONGEST_TEXT]) if word[0].isalpha()]
    if len(words) > _MOST_WORDS:
        return list(names_in(text, languages))
    is_whole_name = len(words) > 1 and not any(word.islower() for word in words) and " ".join(words) in text
    whole = [" ".join(words)] if is_whole_name else []
    return [
        name for name in whole + [word for word in words if _is_rare(word, languages)] if len(name) <= _LONGEST_NAME
    ]


def _may_be_in_name(word: str, languages: set[str]) -> bool:
    is_capitalised = word[0].isupper() and not word.isupper()
    return is_capitalised and len(word) <= _LONGEST_NAME and commonness_in(word, languages) < _TOO_COMMON


def _is_rare(word: str, languages: set[str]) -> bool:
    parts = word.split("-")
    return len(word) > (1 if is_unspaced(word) else 3) and min(commonness_in(p, languages) for p in parts) < _RARE
