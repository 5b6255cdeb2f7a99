"""The topics of any text, and of each word in it."""

from dataclasses import dataclass

import numpy as np

from castsearch.text import languages
from castsearch.text.fillers import can_carry_a_subject
from castsearch.text.words import find_words, lower
from castsearch.topics.model import TopicModel, shares, unit_rows


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    row: int | None  # None where the model does not know the word, or it carries no subject.


def read_words(model: TopicModel, text: str, language: str | None = None) -> list[Word]:
    """With no language given, a text is taken to be in whichever of the model's explains most of its words."""
    found = list(find_words(text))
    words = [lower(written) for written, _, _ in found]
    readings = [_rows(model, words, each) for each in ([language] if language else model.languages)]
    rows = max(readings, key=lambda reading: sum(reading[word] is not None for word in words))
    return [Word(text[start:end], start, end, rows[word]) for (_, start, end), word in zip(found, words, strict=True)]


def analyse(model: TopicModel, rows: list[int]) -> tuple[np.ndarray, dict[int, tuple[int, float]]]:
    """The text's p(k|d), and for each row its likeliest topic with p(k|d,t). Under lsi and ica, both are cosines."""
    terms, counts = np.unique(rows, return_counts=True)
    loadings = model.term_topic[terms]
    if model.probabilistic:
        from scipy.sparse import csr_array

        from castsearch.topics.learning import em  # Loads Numba, which no other request for topics needs.

        document = csr_array(counts[None].astype(np.float32))
        by_term = shares(loadings * em.fold_in(document, loadings, model.topic_prior, em.PRIORS[model.name]))
        mixture, best = shares(counts @ by_term), by_term.argmax(axis=1)
    else:
        by_term, mixture = unit_rows(loadings), unit_rows(np.log1p(counts) @ loadings)
        best = (by_term * np.maximum(mixture, 1e-3)).argmax(axis=1)
    chosen = zip(best.tolist(), by_term[np.arange(len(terms)), best].tolist(), strict=True)
    return mixture, dict(zip(terms.tolist(), chosen, strict=True))


def _rows(model: TopicModel, words: list[str], language: str) -> dict[str, int | None]:
    return {
        word: model.term_index.get(languages.term(word, language))
        if can_carry_a_subject(word, language) and not languages.is_stop_word(word, language)
        else None
        for word in set(words)
    }
