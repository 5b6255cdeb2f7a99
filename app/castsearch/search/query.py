"""The query language: words, "phrases", OR, -exclusions, prefix* and inline filters. Stray syntax is text."""

import re
from dataclasses import dataclass, field
from typing import Literal

from castsearch.text.dates import read_period
from castsearch.text.marks import CAPITALS, DOTTED, JOINED, marked_words
from castsearch.text.words import find_words, fold, is_unspaced, lower, split_words
from castsearch_ingest.errors import BadInput

LONGEST_QUERY = 2_000
MOST_PREFIXES = 20

QUOTES = '"“”„«»「」'
ITEM = re.compile(
    rf"(?P<minus>(?<!\S)-(?!-))?(?:(?P<filter>(?i:show|speaker|from|to|date|also)):)?"
    rf"(?:[{QUOTES}](?P<quoted>[^{QUOTES}]*)[{QUOTES}]|(?P<bare>[^\s{QUOTES}]+))"
)


@dataclass(frozen=True)
class Atom:
    """`words`: each must occur, in any form. `phrase`: exactly these, in order. `prefix`: the last is only a start."""

    kind: Literal["words", "phrase", "prefix"]
    words: tuple[str, ...]
    quoted: bool = False  # A run of Chinese or Japanese is a phrase too, but `best` need not insist on it.
    is_tied: bool = False  # Its words were typed with hyphens or dots between them, so they go together.
    acronym: str | None = None  # Typed as "IT" or ".NET" are. This is its form in the index's `written` field.

    @property
    def is_open_ended(self) -> bool:
        """Whether it ends in a lone unspaced character, as "2008年" does. The index pairs that with what follows."""
        return len(self.words[-1]) == 1 and is_unspaced(self.words[-1])


@dataclass
class Query:
    groups: list[list[Atom]] = field(default_factory=list)  # All groups must match; in a group, any one atom.
    excluded: list[Atom] = field(default_factory=list)
    filters: list[tuple[str, str]] = field(default_factory=list)  # The name of an exclusion starts with a minus.
    # Spellings that count as some of the words, or as all of them if none are named: (those words, the spelling).
    also: list[tuple[tuple[str, ...], tuple[str, ...]]] = field(default_factory=list)
    text: str = ""  # What is asked for, as typed but without syntax.
    note: str | None = None  # Why something that looks like a filter was read as text.

    @property
    def atoms(self) -> list[Atom]:
        return [atom for group in self.groups for atom in group]

    @property
    def words(self) -> list[str]:
        return [word for atom in self.atoms for word in atom.words]

    def as_typed(self, word: str) -> str:
        """Return one of its words with the capitals and accents that it was typed with."""
        return next((typed for typed, _, _ in find_words(self.text) if fold(lower(typed)) == fold(word)), word)


def parse_query(text: str) -> Query:
    if len(text) > LONGEST_QUERY:
        raise BadInput(f"A query may have {LONGEST_QUERY:,} characters, and this one has {len(text):,}")
    query, items, found = Query(), [], list(ITEM.finditer(text.encode(errors="replace").decode()))
    filters = {at for at, item in enumerate(found) if take_filter(query, item)}
    for at, item in enumerate(found):
        value = item["bare"] or item["quoted"]
        if at in filters or (item[0] == "OR" and {at - 1, at + 1} <= filters):  # Several shows already mean either.
            continue
        if atom := _atom(f"{item['filter']} {value}" if item["filter"] else value, quoted=not item["bare"]):
            items.append((atom, bool(item["minus"]), item[0] == "OR", value))
    if sum(atom.kind == "prefix" and not is_unspaced(atom.words[-1]) for atom, *_ in items) > MOST_PREFIXES:
        raise BadInput(f"A query may have {MOST_PREFIXES} words that end in *")
    only_exclusions = all(minus for _, minus, _, _ in items)
    query.excluded = [atom for atom, minus, _, _ in items if minus and not only_exclusions]
    wanted = [only_exclusions or not minus for _, minus, _, _ in items]
    joining, typed = False, []
    for at, (atom, _, is_or, value) in enumerate(items):
        if not wanted[at]:
            continue
        if is_or and not joining and 0 < at < len(items) - 1 and wanted[at - 1] and wanted[at + 1]:
            joining = True
            continue
        if not joining:
            query.groups.append([])
        query.groups[-1].append(atom)
        typed.append(value)
        joining = False
    query.text = " ".join(typed)
    return query


def take_filter(query: Query, item: re.Match) -> bool:
    """Add an item to the query if it is a filter or a further spelling, and say whether it was."""
    name, value = (item["filter"] or "").lower(), item["bare"] or item["quoted"]
    is_date = name in ("from", "to", "date")
    if not name or not value.strip() or (is_date and item["minus"]):
        return False
    if name == "also":
        meant, _, spelling = value.rpartition("=")
        if item["minus"] or not split_words(spelling):
            return False
        query.also.append((tuple(split_words(meant)), tuple(split_words(spelling))))
        return True
    if is_date:
        try:
            read_period(value)
        except BadInput as error:
            query.note = f"{error}, so it was read as text."
            return False
    query.filters.append(((item["minus"] or "") + name, value))
    return True


def _atom(text: str, quoted: bool) -> Atom | None:
    words, marks = marked_words(text)
    if not words:
        return None
    is_tied = len(words) > 1 and all(mark & JOINED for mark in marks[:-1])
    acronym = _acronym(words[0], marks[0]) if len(words) == 1 else None
    if is_unspaced(words[-1]) and len(words) == 1:
        return Atom("prefix", tuple(words), quoted)  # One character starts many pairs.
    if is_unspaced(words[-1]) and is_unspaced(words[-2]) and len(words[-2]) == 2:
        words.pop()  # The last pair holds the last character, whatever follows it in the text.
    if quoted or is_unspaced(text):
        return Atom("phrase", tuple(words), quoted, is_tied, acronym)
    if text.endswith("*") and len(words[-1]) > 1:
        return Atom("prefix", tuple(words))
    return Atom("words", tuple(words), False, is_tied, acronym)


def _acronym(word: str, mark: int) -> str | None:
    return f".{fold(word)}" if mark & DOTTED else fold(word).upper() if mark & CAPITALS else None
