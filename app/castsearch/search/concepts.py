"""What a query is about: its telling words, how rare each is, and the other forms in which each may be said."""

import math
from dataclasses import dataclass, replace

import numpy as np

from castsearch.index.snapshot import Snapshot
from castsearch.index.vocabulary import Vocabulary
from castsearch.search import matching
from castsearch.search.forms import LONGEST_FORM
from castsearch.search.mentions import mentions_of
from castsearch.search.query import Query

MOST_CONCEPTS = 48  # Each has a bit in a mask.
_MOST_TERMS = 30  # Of a prefix's completions, or of the compounds that hold a word.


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
            terms = _commonest(
                snapshot, _completions(vocabulary, word) if is_prefix else vocabulary.terms_holding(word)
            )
            terms = terms if is_prefix else vocabulary.terms_for(word) + terms
            stop = not is_prefix and vocabulary.is_stop(word)
            found.append((stop, Concept(word, place, terms, 0, 0.0, is_prefix or atom.quoted)))
            place += 1
    telling = [concept for stop, concept in found if not stop] or [concept for _, concept in found]
    repeats: dict[object, list[Concept]] = {}
    for concept in telling:
        repeats.setdefault(tuple(concept.terms) or concept.word, []).append(concept)
    weighed = [_weighed(snapshot, same[0], len(same)) for same in repeats.values()]
    return sorted(sorted(weighed, key=lambda each: -each.weight)[:MOST_CONCEPTS], key=lambda each: each.place)


def forms_of(snapshot: Snapshot, query: Query, concepts: list[Concept]) -> list[Form]:
    """Give the forms that count as mentions to the rankers, as terms and concepts."""
    vocabulary, counts, forms = snapshot.catalog.vocabulary, snapshot.catalog.term_counts, []
    for start, end, words, *_ in mentions_of(snapshot, query).forms:
        inside = [at for at, concept in enumerate(concepts) if start <= concept.place < end]
        terms = [vocabulary.terms_for(word) for word in words]
        if inside and all(terms) and len(words) <= LONGEST_FORM:
            commonest = [max(each, key=counts.__getitem__) for each in terms]
            forms.append(Form(list(words), commonest, sum(1 << at for at in inside)))
    return forms


def _completions(vocabulary: Vocabulary, prefix: str) -> list[int]:
    return np.unique(vocabulary.term_of_word[vocabulary.words_starting(prefix)]).tolist()


def _commonest(snapshot: Snapshot, terms: list[int]) -> list[int]:
    return sorted(terms, key=lambda term: -snapshot.catalog.term_counts[term])[:_MOST_TERMS]


def _weighed(snapshot: Snapshot, concept: Concept, repeats: int) -> Concept:
    segments = matching.segments_with(snapshot, concept.terms)
    return replace(concept, segments=segments, weight=matching.rarity(snapshot, segments) * (1 + math.log(repeats)))
