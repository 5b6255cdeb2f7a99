"""Measure how nearly each word of a text stands for each of a question's concepts: "formula" for "equation"."""

import re

import numpy as np

from castsearch.encoders.cross_encoder import CrossEncoder
from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.search.best.candidates import AnalysedQuery
from castsearch.search.best.signals import concept_weights
from castsearch.search.weights import QUESTIONS

_NUMBER = re.compile(
    r"\d|(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|(hundred|thousand|million|billion|dozen)s?|half|percent)$"
)


class WordLikeness:
    """A word that says a concept scores 1. Others score by the reranker's word vectors, if it is here."""

    def __init__(self, catalog: Catalog, analysed: AnalysedQuery, model: CrossEncoder | None) -> None:
        self.weights = concept_weights(analysed)
        self._catalog, self._masks, self._model = catalog, analysed.patterns.masks, model
        self.concepts = [concept.word for concept in analysed.concepts]
        self._known = np.empty((0, len(self.concepts)), np.float32)
        self._place_of_word = np.full(len(self._masks), -1, np.int32)  # In `_known`.

    def words_said(self, tokens: np.ndarray) -> list[str]:
        """List the words among these tokens that say a concept, or start a form of one."""
        return list(dict.fromkeys(self._catalog.vocabulary.words[word] for word in tokens[self._masks[tokens] != 0]))

    def of(self, tokens: np.ndarray) -> np.ndarray:
        """Return the likeness of the catalog's tokens, shape (tokens, concepts)."""
        if len(new := np.unique(tokens[self._place_of_word[tokens] < 0])):
            self._place_of_word[new] = len(self._known) + np.arange(len(new))
            self._known = np.concatenate([self._known, self._of_words(new)])
        return self._known[self._place_of_word[tokens]]

    def _of_words(self, words: np.ndarray) -> np.ndarray:
        likeness = (self._masks[words, None] >> np.arange(len(self.concepts)) & 1).astype(np.float32)
        if self._model is not None:
            vocabulary = self._catalog.vocabulary
            telling = np.flatnonzero(~vocabulary.is_stop_word[words])
            spelled = [vocabulary.words[word] for word in words[telling].tolist()]
            cosines = self._model.word_cosines(spelled, self.concepts)
            likeness[telling] = np.maximum(likeness[telling], cosines / QUESTIONS.same_word_cosine).clip(0, 1)
        return likeness


@weak_cache
def is_number(catalog: Catalog) -> np.ndarray:
    """Mark the vocabulary's numbers. "One" is left out, since it is seldom one."""
    return np.array([_NUMBER.match(word) is not None for word in catalog.vocabulary.words], bool)
