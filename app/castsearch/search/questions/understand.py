"""Understand a query as a question: whose words it asks for, and which of its own words are search terms.

The wording that is recognised is English. In another language, a question mark and a speaker's full name still count.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.search import matching
from castsearch.search.answer import Role
from castsearch.search.filters import Scope
from castsearch.search.query import Query
from castsearch.search.sentences import is_question
from castsearch.search.weights import QUESTIONS
from castsearch.text.languages import DEFAULT_LANGUAGE, is_stop_word
from castsearch.text.words import fold, split_words

_ASKING = {"what", "which", "who", "whom", "whose", "when", "where", "why", "how"}
_CLAUSE_WORDS = _ASKING | {"story", "anecdote"}
_AUXILIARIES = {"do", "does", "did", "is", "are", "was", "were", "has", "have", "can", "could", "should", "would"}
_SPEAKING = re.compile(
    r"sa(ys?|id|ying)|thinks?|thought|believes?|talk(s|ed|ing)?|discuss(es|ed|ing|ion)?|mention(s|ed)?|according"
    r"|recommend(s|ed)?|suggest(s|ed)?|explain(s|ed)?|describes?|feels?|opinions?|views?"
)
_OTHERS = {"people", "others", "guests", "anyone", "someone", "everyone", "they"}
_DETERMINERS = {"the", "a", "an", "which", "what", "this", "that"}
_NOT_A_NAME = re.compile(r"\(.*?\)|^((mr|mrs|ms|dr|prof|hon|sir)\.? )+|^speaker[ _]?\d+$", re.IGNORECASE)
_QUANTITY = re.compile(
    r"\bhow (many|much|long|often|old|big|large|fast|quickly|soon|far)\b|^when\b"
    r"|\b(what|which) (percent\w*|share|fraction|proportion|year|age)\b"
)


@dataclass(frozen=True)
class Person:
    """A speaker whom the query names."""

    name: str
    speakers: list[int]  # The catalog's numbers for each way in which the transcripts label them.
    entries: np.ndarray  # The episodes in which those labels mean this person.
    words: list[str]  # The name as it was typed.
    role: Role

    def speaks(self, catalog: Catalog, rows: np.ndarray) -> np.ndarray:
        about = catalog.rows[rows]
        return np.isin(about["speaker"], self.speakers) & np.isin(about["entry"], self.entries)


@dataclass(frozen=True)
class Question:
    query: Query
    terms: Query  # The query without its question words, and without the name of someone whose words it asks for.
    person: Person | None
    is_worded: bool  # It is long enough to be worth reranking.
    wants_number: bool


def understand(scope: Scope, query: Query, *, speakers: bool = True) -> Question | None:
    """Return None for a query that only names a subject, or that uses OR."""
    typed = [fold(word) for word in query.words]
    if len(typed) < 2 or len(query.atoms) > len(query.groups):
        return None
    words = [word.removesuffix("'s") for word in typed]
    is_plain = [atom.kind == "words" for atom in query.atoms for _ in atom.words]
    is_worded = len(words) >= QUESTIONS.fewest_words
    opens = words[0] in _ASKING or (is_worded and (words[0] in _AUXILIARIES or words[1] in _ASKING))
    # "The story of the pilot who got lost" asks for one moment, as a question does.
    describes = len(words) >= QUESTIONS.fewest_describing_words and not _CLAUSE_WORDS.isdisjoint(words)
    asks = any(is_plain) and len(words) > 2 and (opens or describes or is_question(query.text))
    named, person = _find_person(scope, query, typed, is_plain)
    # A name alone asks for where it is mentioned.
    if not asks and (person is None or len(named) == len(words)):
        return None
    person = person if speakers else None
    dropped = _question_words(words) | (set(named) if person and person.role != "about" else set())
    terms = _without(query, {at for at in dropped if is_plain[at]})
    if all(is_stop_word(word, DEFAULT_LANGUAGE) for word in terms.words):
        if person is None:
            return None
        terms = replace(terms, groups=[])
    return Question(query, terms, person, is_worded, _QUANTITY.search(" ".join(words)) is not None)


def _question_words(words: list[str]) -> set[int]:
    """Find the words that put the question: "say" in "what do people say", but not "think" in "which think tank"."""
    padded = ["", *words]
    found = {at for at, word in enumerate(words) if _SPEAKING.fullmatch(word) and padded[at] not in _DETERMINERS}
    found |= {at - 1 for at in found if padded[at] in _OTHERS}
    return found | {at for at, word in enumerate(words) if padded[at] == "how" and word in ("long", "often")}


def _without(query: Query, dropped: set[int]) -> Query:
    groups, place = [], 0
    for atom in query.atoms:
        if kept := tuple(word for at, word in enumerate(atom.words, place) if at not in dropped):
            groups.append([replace(atom, words=kept, is_tied=atom.is_tied and kept == atom.words)])
        place += len(atom.words)
    return replace(query, groups=groups)


def _find_person(scope: Scope, query: Query, typed: list[str], is_plain: list[bool]) -> tuple[range, Person | None]:
    """Find the first name of someone who speaks in the episodes that are searched, and its places in the query."""
    catalog, words = scope.snapshot.catalog, [word.removesuffix("'s") for word in typed]
    for start in range(len(words)):
        for end in range(min(start + QUESTIONS.longest_name, len(words)), start, -1):
            name = words[start:end]
            if not all(is_plain[start:end]) or not (voices := _voices(scope, name)):
                continue
            labels = sorted((_bare_name(catalog.speakers[each]) for each in voices), key=len)
            role = _role(typed, start, end, is_whole=any(_words_of_name(label) == name for label in labels))
            if role and not (
                len(name) == 1 and role == "named" and _starts_a_name(scope, query, words[start : end + 1])
            ):
                fullest = _words_of_name(labels[-1])
                is_one = all({*name, *_words_of_name(label)} <= {*fullest} for label in labels)
                shown, entries = labels[-1] if is_one else " ".join(name).title(), np.concatenate([*voices.values()])
                return range(start, end), Person(shown, list(voices), np.unique(entries), name, role)
    return range(0), None


def _voices(scope: Scope, name: list[str]) -> dict[int, np.ndarray]:
    """Map the speakers who may have this name to the entries, in scope, in which they speak.

    A label that is only a first name or a surname counts in the episodes that say the whole name.
    """
    catalog = scope.snapshot.catalog
    by_name, entries = _speakers_by_name(catalog), _entries_of_speakers(catalog)
    found = {each: entries[each] for each in by_name.get(tuple(name), [])}
    parts = {name[0], name[-1]} if len(name) == 2 or found else set()
    short = [each for part in parts for each in by_name.get((part,), []) if each not in found]
    short = [each for each in short if len(_words_of_name(catalog.speakers[each])) == 1]
    if short and not any(map(_is_common, name)):
        said = matching.count_by(
            scope.snapshot.searcher, matching.phrase_query(name), "episode", QUESTIONS.counted_episodes
        )
        named_there = [catalog.entry_of_episode.get(episode_id, -1) for episode_id in said]
        found |= {each: entries[each][np.isin(entries[each], named_there)] for each in short}
    return {each: where[scope.entries[where]] for each, where in found.items() if scope.entries[where].any()}


def _is_common(word: str) -> bool:
    return is_stop_word(word, DEFAULT_LANGUAGE) or _SPEAKING.fullmatch(word) is not None


def _starts_a_name(scope: Scope, query: Query, pair: list[str]) -> bool:
    """Say whether a word and the next are someone else's name: "Mark Twain" is not the speaker Mark."""
    if len(pair) < 2 or _is_common(pair[1]):
        return False
    if not query.text.islower():
        return re.search(rf"(?i:\b{re.escape(pair[0])}) [A-Z]", query.text) is not None
    return matching.count_matches(scope.snapshot.searcher, matching.phrase_query(pair)) > 1


def _role(typed: list[str], start: int, end: int, is_whole: bool) -> Role | None:
    """Tell from the words around it how a name is used. None if a single word is not used as a name at all."""
    before, after = ["", "", *typed][start : start + 2], [*typed, ""][end]
    is_possessive, speaks = typed[end - 1].endswith("'s"), _SPEAKING.fullmatch(after) is not None
    opens = start == 0 or before[1] in _AUXILIARIES or (is_whole and before[1] == "the")
    if before == ["according", "to"] or (speaks and (opens or end - start > 1)):
        return "says"
    if before[1] == "about" or (before[1] == "of" and _SPEAKING.fullmatch(before[0])):
        return "about" if end - start > 1 or not after else None
    if start == 0 and (is_possessive or after == "on"):
        return "says"
    return "named" if end - start > 1 or (opens and (is_possessive or before[1] in ("did", "does"))) else None


def _bare_name(label: str) -> str:
    return _NOT_A_NAME.sub("", label).strip()


def _words_of_name(label: str) -> list[str]:
    return [fold(word) for word in split_words(_bare_name(label))]


@weak_cache
def _speakers_by_name(catalog: Catalog) -> dict[tuple[str, ...], list[int]]:
    """Map each run of words in a speaker's name, and the first and last together, to the speakers who have it."""
    found = defaultdict(list)
    for speaker, words in enumerate(map(_words_of_name, catalog.speakers)):
        runs = {
            tuple(words[start:end])
            for start in range(len(words))
            for end in range(start + 1, start + 1 + QUESTIONS.longest_name)
        }
        for run in runs | {(*words[:1], *words[1:][-1:])}:
            if not all(is_stop_word(word, DEFAULT_LANGUAGE) for word in run):
                found[run].append(speaker)
    return dict(found)


@weak_cache
def _entries_of_speakers(catalog: Catalog) -> list[np.ndarray]:
    """List, for each speaker, the entries in which they speak."""
    rows = catalog.rows[catalog.rows["speaker"] >= 0]
    speakers, entries = np.divmod(np.unique(rows["speaker"].astype(np.int64) << 32 | rows["entry"]), 1 << 32)
    return np.split(entries, np.searchsorted(speakers, np.arange(1, len(catalog.speakers))))
