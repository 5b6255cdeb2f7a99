"""Define what it is for a segment to say a query. Every count, list by date, trend, feed and spreadsheet uses this.

It is the words themselves, with their inflections, spellings and spoken forms. It is never a likeness of sound or
meaning, but for a spelling that the query itself accepts with `also:`.
"""

import contextlib
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count, groupby

import numpy as np
import tantivy

from castsearch.index.catalog import Catalog
from castsearch.index.kernels import places_of_words
from castsearch.index.memo import weak_cache
from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.forms import Rewording, are_words_too, rewordings
from castsearch.search.query import Atom, Query
from castsearch.search.ranking import Evidence
from castsearch.text.marks import CAPITALS, DOTTED, JOINED, TURN_END
from castsearch.text.words import fold

_KEPT_QUERIES, _KEPT_FORMS = 64, 20_000
_MOST_INFLECTIONS = 12
_MOST_REWORDED = 48  # Words. A longer run is a pasted text, which is matched as it is.
_LONGEST_REWORDED_PHRASE = 12  # Each form of a phrase costs as much as the phrase.
_PART_SCORE = 0.7  # Of one mention of the word by itself, for a compound or another form that says it.


@dataclass(frozen=True)
class Wording:
    """One way to say some of a query's words."""

    steps: tuple[frozenset[int], ...]  # The vocabulary's words that may stand at each place.
    query: tantivy.Query
    is_form: bool = False  # It is not written as the query is.
    tied_step: int | None = None  # A hyphen or dot must follow the word at this place.

    def starts_in(self, catalog: Catalog, rows: np.ndarray) -> np.ndarray:
        """Return the places among the catalog's tokens at which it starts in these rows."""
        is_first = np.zeros(len(catalog.vocabulary.words), bool)
        is_first[list(self.steps[0])] = True
        places = places_of_words(catalog.tokens, *catalog.bounds_of(rows), is_first)
        return places if len(self.steps) == 1 else self.starts(catalog, places)

    def starts(self, catalog: Catalog, places: np.ndarray) -> np.ndarray:
        """Return those of these places among the catalog's tokens at which it starts."""
        for at, step in enumerate(self.steps[:2]):  # Most fail here, and at once.
            places = places[np.isin(catalog.tokens.take(places + at, mode="clip"), list(step))]
        return places if len(self.steps) == 1 else places[[self.goes_on(catalog, at) for at in places.tolist()]]

    def goes_on(self, catalog: Catalog, place: int) -> bool:
        """Say whether its other words follow its first, which is at this place."""
        for at, step in enumerate(self.steps[1:], place):
            if catalog.marks[at] & TURN_END or catalog.tokens[at + 1] not in step:
                return False
        return self.tied_step is None or bool(catalog.marks[place + self.tied_step] & JOINED)


@dataclass(frozen=True)
class Part:
    """A word, prefix or phrase of a query, and every way to say it."""

    start: int  # Among the query's words.
    words: tuple[str, ...]
    wordings: list[Wording]


@dataclass(frozen=True)
class Mentions:
    """What says one query. A segment must say every group, any atom of a group, and every part of an atom."""

    catalog: Catalog
    groups: list[list[list[Part]]]
    group_queries: list[tantivy.Query]
    forms: list[Rewording]  # Those that the archive has, placed among the query's words.
    pieces: frozenset[int]  # Of an unquoted run of Chinese or Japanese, which a related hit may say only in part.
    acronyms: frozenset[int]  # The words that were typed as IT or .NET are.

    @cached_property
    def query(self) -> tantivy.Query:
        """Match the segments that say it, scored by BM25."""
        return matching.all_of({id(each): each for each in self.group_queries}.values())

    @cached_property
    def parts(self) -> list[Part]:
        return [part for group in self.groups for atom in group for part in atom]

    def evidence(self, row: int) -> Evidence:
        """Return where a row says any of the query's words. Stop words are marked only if nothing else is."""
        start, end = self.catalog.token_bounds[row : row + 2].tolist()
        tokens, (is_form, runs) = self.catalog.tokens[start:end].tolist(), self._by_length
        found: dict[tuple[int, int], bool] = {}
        for wording in runs:
            for at in _places_of(wording.steps[0], tokens):
                if wording.goes_on(self.catalog, start + at):
                    found.setdefault((at, min(at + len(wording.steps), len(tokens))), wording.is_form)
        in_runs = {at for first, beyond in found for at in range(first, beyond)}
        wanted = dict.fromkeys(self.pieces, False) | is_form if self.pieces and not found else is_form
        places = [at for at in _places_of(wanted, tokens) if at not in in_runs]
        telling = [at for at in places if self._is_telling(tokens[at], start + at)]
        found |= {(at, at + 1): wanted[tokens[at]] for at in (telling if telling or found else places)}
        return Evidence(sorted(span for span in found if not found[span]), sorted(filter(found.get, found)))

    def count(self, rows: np.ndarray) -> np.ndarray:
        """Count the mentions in rows that say the query: as many as there are of its rarest group."""
        starts, ends = self.catalog.bounds_of(rows)

        def said(parts: Sequence[Part]) -> np.ndarray:
            found = [wording.starts_in(self.catalog, rows) for part in parts for wording in part.wordings]
            distinct = np.unique(np.concatenate([starts[:0], *found]))
            return np.searchsorted(distinct, ends) - np.searchsorted(distinct, starts)

        def of_group(group: list[list[Part]]) -> np.ndarray:
            single = said([atom[0] for atom in group if len(atom) == 1])  # "tide OR tides" counts a word once.
            return single + sum(np.min([said([part]) for part in atom], axis=0) for atom in group if len(atom) > 1)

        return np.min(list(map(of_group, self.groups)), axis=0)

    def _is_telling(self, token: int, place: int) -> bool:
        is_acronym = token in self.acronyms and self.catalog.marks[place] & (CAPITALS | DOTTED) > 0
        return is_acronym or not self.catalog.vocabulary.is_stop_word[token]

    @cached_property
    def _by_length(self) -> tuple[dict[int, bool], list[Wording]]:
        """Whether each single word that says a part is a form of it; and the wordings of several words."""
        wordings = list({id(each): each for part in self.parts for each in part.wordings}.values())
        single = sorted((each for each in wordings if len(each.steps) == 1), key=lambda each: not each.is_form)
        is_form = {word: each.is_form for each in single for word in each.steps[0]}
        return is_form, [each for each in wordings if len(each.steps) > 1]


def mentions_of(snapshot: Snapshot, query: Query) -> Mentions:
    kept, key = _kept(snapshot), (tuple(map(tuple, query.groups)), tuple(query.also))
    if (mentions := kept.get(key)) is None:
        if len(kept) >= _KEPT_QUERIES:
            kept.clear()
        kept[key] = mentions = _Builder(snapshot).mentions(query)
    return mentions


def unsaid_words(snapshot: Snapshot, query: Query) -> list[str]:
    """List the query's words that the archive says nowhere, in any form."""
    counts, vocabulary = snapshot.catalog.word_counts, snapshot.catalog.vocabulary

    def is_said(wording: Wording) -> bool:
        if len(wording.steps) == 1:
            return any(counts[word] for word in wording.steps[0])
        return matching.has_match(snapshot, wording.query)

    def is_absent(word: str) -> bool:
        return not any(counts[each] for each in vocabulary.words_of_terms(vocabulary.terms_for(word)))

    prefixes = {atom.words[-1] for atom in query.atoms if atom.kind == "prefix" or atom.is_open_ended}
    unsaid: list[str] = []
    for part in mentions_of(snapshot, query).parts:
        absent = [word for word in part.words if word not in prefixes and is_absent(word)]
        unsaid += absent if absent and not any(map(is_said, part.wordings)) else []
    return list(dict.fromkeys(unsaid))


@weak_cache
def _kept(_snapshot: Snapshot) -> dict[object, Mentions]:
    """Several steps of one search ask for the same query's mentions."""
    return {}


@weak_cache
def _kept_forms(_snapshot: Snapshot) -> dict[object, Wording | None]:
    return {}


class _Builder:
    """Looks up the ways in which one snapshot says each of a query's words."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.vocabulary = snapshot, snapshot.catalog.vocabulary
        self.forms: list[Rewording] = []

    def mentions(self, query: Query) -> Mentions:
        groups: list[list[list[Part]]] = []
        for group in query.groups:
            start = groups[-1][-1][-1].start + len(groups[-1][-1][-1].words) if groups else 0
            groups.append([])
            for atom in group:
                groups[-1].append(self.parts(atom, start))
                start += len(atom.words)
        for run in _runs_of_loose_words(query, groups):
            self.add_forms(run)
        parts = [part for group in groups for atom in group for part in atom]
        for meant, spelling in query.also:
            self.accept(parts, meant or tuple(query.words), spelling)
        queries: dict[tuple[Atom, ...], tantivy.Query] = {}
        for atoms, either in zip(query.groups, groups, strict=True):
            if tuple(atoms) not in queries:
                queries[tuple(atoms)] = matching.any_of(matching.all_of(map(self.scored, each)) for each in either)
        unspaced = [word for atom in query.atoms if atom.kind == "phrase" and not atom.quoted for word in atom.words]
        acronyms = [word for atom in query.atoms if atom.acronym for word in self.inflections(atom.words[0])]
        pieces = frozenset(each for word in unspaced for each in self.inflections(word))
        group_queries = [queries[tuple(atoms)] for atoms in query.groups]
        return Mentions(self.snapshot.catalog, groups, group_queries, self.forms, pieces, frozenset(acronyms))

    def parts(self, atom: Atom, start: int) -> list[Part]:
        if atom.kind == "phrase" or atom.is_tied:
            return [Part(start, atom.words, list(self.wordings_in_order(atom, start)))]
        last = len(atom.words) - 1 if atom.kind == "prefix" else None
        return [
            Part(start + at, (word,), [self.prefix(word)] if at == last else list(self.wordings_of_word(word)))
            for at, word in enumerate(atom.words)
        ]

    def wordings_of_word(self, word: str) -> Iterator[Wording]:
        vocabulary = self.vocabulary
        terms = vocabulary.terms_for(word)
        query = matching.any_of(matching.term_query(vocabulary, term) for term in terms)
        yield Wording((frozenset(vocabulary.words_of_terms(terms)),), query)
        if holding := vocabulary.terms_holding(word):
            yield Wording(
                (frozenset(vocabulary.words_of_terms(holding)),), matching.terms_query(vocabulary, holding), True
            )

    def prefix(self, start: str) -> Wording:
        vocabulary, words = self.vocabulary, self.vocabulary.words_starting(start)
        respelled = [vocabulary.words[word] for word in words if vocabulary.spellings[word] != vocabulary.folded[word]]
        words += [other for word in respelled for other in vocabulary.words_spelled(word)]  # colou* finds color too.
        return Wording((frozenset(words),), matching.words_query(vocabulary, words))

    def wordings_in_order(self, atom: Atom, start: int) -> Iterator[Wording]:
        """Yield a phrase or a hyphenated word as it was typed, and with each one of its forms in turn."""
        words, inflected = atom.words, atom.is_tied and not atom.quoted
        tied_step = 0 if atom.is_tied and are_words_too(words) else None
        yield self.in_order(words, inflected=inflected, open_ended=atom.is_open_ended, tied_step=tied_step)
        for form in rewordings(
            self.vocabulary, words if len(words) <= _LONGEST_REWORDED_PHRASE else (), are_tied=atom.is_tied
        ):
            if (inflected or not form.is_spoken) and self.may_occur(form):
                reworded = (*words[: form.start], *form.words, *words[form.end :])
                wording = self.in_order(reworded, inflected=inflected, tied_step=form.start if form.is_tied else None)
                if matching.has_match(self.snapshot, wording.query):
                    self.forms.append(form._replace(start=start + form.start, end=start + form.end))
                    yield replace(wording, is_form=True)

    def add_forms(self, run: list[Part]) -> None:
        """Give each of some neighbouring words the forms that stand for it, alone or with the others."""
        for form in rewordings(self.vocabulary, [part.words[0] for part in run[:_MOST_REWORDED]], are_tied=False):
            if wording := self.wording_if_said(form):
                self.forms.append(form._replace(start=run[form.start].start, end=run[form.end - 1].start + 1))
                for part in run[form.start : form.end]:
                    part.wordings.append(wording)

    def wording_if_said(self, form: Rewording) -> Wording | None:
        """Look a form up once for each snapshot, since queries share their words and most forms are never said."""
        kept, key = _kept_forms(self.snapshot), (form.words, form.is_tied)
        with contextlib.suppress(KeyError):
            return kept[key]
        if len(kept) >= _KEPT_FORMS:
            kept.clear()
        wording = None
        if self.may_occur(form):
            found = self.in_order(form.words, inflected=True, tied_step=0 if form.is_tied else None)
            wording = replace(found, is_form=True) if matching.has_match(self.snapshot, found.query) else None
        kept[key] = wording
        return wording

    def may_occur(self, form: Rewording) -> bool:
        """Rule out most tied forms with one look-up, since a phrase of stop words is slow to search for."""
        if not form.is_tied:
            return True
        seconds = (
            self.inflections(form.words[1]) if len(form.words) == 2 else self.vocabulary.words_spelled(form.words[1])
        )
        pairs = {f"{fold(form.words[0])}-{self.vocabulary.spellings[second]}" for second in seconds}
        return any(self.snapshot.searcher.doc_freq("written", pair) for pair in pairs)

    def accept(self, parts: list[Part], meant: tuple[str, ...], spelling: tuple[str, ...]) -> None:
        """Let a spelling stand for the words that it is meant for, wherever the query has them."""
        words = [fold(word) for part in parts for word in part.words]
        wording = replace(self.in_order(spelling, inflected=False), is_form=True)
        for start in range(len(words)):
            if words[start : (end := start + len(meant))] == list(map(fold, meant)):
                self.forms.append(Rewording(start, end, spelling))
                for part in parts:
                    if start <= part.start and part.start + len(part.words) <= end:
                        part.wordings.append(wording)

    def in_order(
        self, words: Sequence[str], *, inflected: bool, open_ended: bool = False, tied_step: int | None = None
    ) -> Wording:
        """Match these words in a row. If `inflected`, the last may have any ending."""
        vocabulary = self.vocabulary
        if inflected and len(words) == 1:
            return next(self.wordings_of_word(words[0]))
        steps = [vocabulary.words_spelled(word) for word in words]
        lasts = [words[-1]]
        if open_ended:
            steps[-1] = vocabulary.words_starting(words[-1])
        elif inflected and len(words[-1]) > 1:
            by_use = sorted(self.inflections(words[-1]), key=self.snapshot.catalog.word_counts.__getitem__)
            lasts = [vocabulary.words[word] for word in by_use[-_MOST_INFLECTIONS:]]
            steps[-1] = [word for last in lasts for word in vocabulary.words_spelled(last)]
        phrases = dict.fromkeys(each for last in lasts for each in vocabulary.phrase_spellings((*words[:-1], last)))
        query = matching.any_of(
            matching.phrase_query(each, open_ended=open_ended, tied_step=tied_step) for each in phrases
        )
        return Wording(tuple(map(frozenset, steps)), query, tied_step=tied_step)

    def inflections(self, word: str) -> list[int]:
        return self.vocabulary.words_of_terms(self.vocabulary.terms_for(word))

    def scored(self, part: Part) -> tantivy.Query:
        """Score a word's forms just below the word. BM25 would put them first, since they are rarer."""
        own, *forms = part.wordings
        if not forms or len(own.steps) > 1 or not own.steps[0]:
            return matching.any_of(each.query for each in part.wordings)
        terms = set(self.vocabulary.term_of_word[list(own.steps[0])].tolist())
        score = _PART_SCORE * matching.rarity(self.snapshot, matching.segments_with(self.snapshot, terms))
        others = tantivy.Query.const_score_query(matching.any_of(each.query for each in forms), score)
        return matching.any_of([own.query, others])


def _places_of(words: Container[int], tokens: list[int]) -> Iterator[int]:
    return compress(count(), map(words.__contains__, tokens))


def _runs_of_loose_words(query: Query, groups: list[list[list[Part]]]) -> Iterator[list[Part]]:
    """Yield the words that may join into one form. An OR, a quote, a hyphen or a * ends a run."""

    def is_loose(atom: Atom) -> bool:
        return atom.kind == "words" and not atom.is_tied

    for joins, some in groupby(
        zip(query.groups, groups, strict=True), lambda pair: len(pair[0]) == 1 and is_loose(pair[0][0])
    ):
        runs = [parts for atoms, group in some for atom, parts in zip(atoms, group, strict=True) if is_loose(atom)]
        yield from [[part for run in runs for part in run]] if joins else runs
