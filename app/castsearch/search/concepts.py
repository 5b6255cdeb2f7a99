"""What a query is about: its telling words, how rare each is, and the other forms in which each may be said."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from castsearch.index.snapshot import Snapshot
from castsearch.search.query import Query
from castsearch.text.languages import DEFAULT_LANGUAGE, is_stop_word
from castsearch.text.numbers import say_number
from castsearch.text.words import split_words

MOST_CONCEPTS = 48  # Each has a bit in a mask.
LONGEST_FORM = 8
_MOST_COMPLETIONS = 30
_RARELY_WRITTEN = 50  # Segments. Such a word may be there more often as initials, or in two parts: "after pay".
_SHORTEST_COMPOUND = 6


@dataclass(frozen=True)
class Concept:
    word: str
    place: int  # Among all the query's words.
    terms: list[int]
    segments: int  # How many say it.
    weight: float  # Its inverse document frequency, and more if the query repeats it.
    exact: bool  # It was quoted, or is a prefix, so nothing else may stand for it.


@dataclass(frozen=True)
class Form:
    """Words that say the same as some of the query's: "twenty fifteen" for 2015, "nfl" for "n f l"."""

    words: list[str]
    terms: list[int]
    concepts: int  # A mask.


def concepts_of(snapshot: Snapshot, query: Query) -> list[Concept]:
    """List the query's concepts in order. Stop words count only in a query of nothing else."""
    vocabulary, found, place = snapshot.catalog.vocabulary, [], 0
    for atom in query.atoms:
        for at, word in enumerate(atom.words, 1):
            is_prefix = (atom.kind == "prefix" or atom.is_open_ended) and at == len(atom.words)
            terms = _completions(snapshot, word) if is_prefix else vocabulary.terms_for(word)
            stop = not is_prefix and _is_stop_word(snapshot, word)
            found.append((stop, Concept(word, place, terms, 0, 0.0, is_prefix or atom.quoted)))
            place += 1
    telling = [concept for stop, concept in found if not stop] or [concept for _, concept in found]
    repeats: dict[object, list[Concept]] = {}
    for concept in telling:
        repeats.setdefault(tuple(concept.terms) or concept.word, []).append(concept)
    weighed = [_weighed(snapshot, same[0], len(same)) for same in repeats.values()]
    return sorted(sorted(weighed, key=lambda each: -each.weight)[:MOST_CONCEPTS], key=lambda each: each.place)


def forms_of(snapshot: Snapshot, query: Query, concepts: list[Concept]) -> list[Form]:
    vocabulary, forms = snapshot.catalog.vocabulary, []
    for start, end, words in _rewordings(snapshot, query, concepts):
        inside = [at for at, concept in enumerate(concepts) if start <= concept.place < end]
        spelled = [vocabulary.words_spelled(word) for word in words]
        if inside and all(spelled) and len(words) <= LONGEST_FORM and not any(concepts[at].exact for at in inside):
            commonest = [max(each, key=snapshot.catalog.word_counts.__getitem__) for each in spelled]
            forms.append(Form(words, vocabulary.term_of_word[commonest].tolist(), sum(1 << at for at in inside)))
    return forms


def inverse_frequency(segments: float | np.ndarray, total: int) -> np.ndarray:
    return np.log1p((np.maximum(total - segments, 0) + 0.5) / (segments + 0.5))


def _rewordings(snapshot: Snapshot, query: Query, concepts: list[Concept]) -> Iterator[tuple[int, int, list[str]]]:
    words, capitals = query.words, set(split_words(" ".join(re.findall(r"\b[A-Z]{2,}", query.text))))
    for concept in concepts:
        word, place = concept.word, concept.place
        parts = re.findall(r"\d+|[^\W\d]+", word)
        if (sayings := say_number(word)) != (word,):
            yield from ((place, place + 1, saying.split()) for saying in sayings)
        elif word.isalnum() and len(parts) > 1:  # mp3, bech32
            yield place, place + 1, parts
            yield place, place + 1, [said for part in parts for said in say_number(part)[0].split()]
        elif word in capitals or (3 <= len(word) <= 5 and concept.segments < _RARELY_WRITTEN):
            yield place, place + 1, list(word)
        if word.isalpha() and len(word) >= _SHORTEST_COMPOUND and concept.segments < _RARELY_WRITTEN:
            yield from ((place, place + 1, [word[:cut], word[cut:]]) for cut in range(2, len(word) - 2))
    for start in {place for concept in concepts for place in range(max(0, concept.place - 2), concept.place + 1)}:
        for end in range(start + 1, min(start + LONGEST_FORM, len(words)) + 1):
            run = words[start:end]
            yield from ((start, end, [numeral]) for numeral in snapshot.catalog.vocabulary.numerals_said(" ".join(run)))
            spelled_out = len(run) > 1 and all(len(word) == 1 for word in run)
            if spelled_out or (len(run) == 2 and not any(_is_stop_word(snapshot, word) for word in run)):
                yield start, end, ["".join(run)]


def _is_stop_word(snapshot: Snapshot, word: str) -> bool:
    """Say whether it is a stop word in every language of the archive that has it."""
    vocabulary = snapshot.catalog.vocabulary
    spelled = vocabulary.words_spelled(word)
    return all(vocabulary.is_stop_word[each] for each in spelled) if spelled else is_stop_word(word, DEFAULT_LANGUAGE)


def _completions(snapshot: Snapshot, prefix: str) -> list[int]:
    catalog = snapshot.catalog
    terms = np.unique(catalog.vocabulary.term_of_word[catalog.vocabulary.words_starting(prefix)])
    return terms[np.argsort(-catalog.term_counts[terms], kind="stable")[:_MOST_COMPLETIONS]].tolist()


def _weighed(snapshot: Snapshot, concept: Concept, repeats: int) -> Concept:
    names, searcher = snapshot.catalog.vocabulary.terms, snapshot.searcher
    segments = sum(searcher.doc_freq("terms", names[term]) for term in concept.terms)
    weight = float(inverse_frequency(max(segments, 1), searcher.num_docs)) * (1 + math.log(repeats))
    return replace(concept, segments=segments, weight=weight)
