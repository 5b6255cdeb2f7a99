"""What every kind of topic model looks like to the rest of the product."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from castsearch.text.languages import renewed_term

PROBABILISTIC_MODELS = frozenset({"plsi", "lda", "unigrams"})
TINY = 1e-30  # Stands in for zero under a division; float32 can still hold it.


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each vector along the last axis to length one. Zero vectors stay zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), TINY)


def shares(weights: np.ndarray, axis: int = -1) -> np.ndarray:
    """Scale non-negative weights to sum to one along an axis. All-zero weights stay zero."""
    totals = weights.sum(axis=axis, keepdims=True, dtype=np.float64).astype(weights.dtype)
    return weights / np.maximum(totals, TINY)


@dataclass(frozen=True, eq=False)
class TopicModel:
    """A trained model, as plain arrays."""

    name: str
    terms: list[str]  # Index terms, such as "en:run".
    words: list[str]  # A readable word for each term.
    term_topic: np.ndarray  # float32 (terms, topics): p(t|k), or signed loadings for lsi and ica.
    topic_prior: np.ndarray  # float32 (topics,): p(k).
    lsi_terms: np.ndarray  # float32 (terms, dimensions). A text's vector is sum(log1p(count) * lsi_terms[t]).
    subject_terms: int  # The first so many terms shaped the topics. The rest were only placed among them.

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "TopicModel":
        name, terms, words = (arrays[field].tobytes().decode() for field in ("name", "terms", "words"))
        numbers = (arrays["term_topic"], arrays["topic_prior"], arrays["lsi_terms"])
        term_list, word_list = terms.split("\n"), words.split("\n")
        if "standard_spellings" not in arrays:
            term_list = list(map(renewed_term, term_list, word_list))
        return cls(name, term_list, word_list, *numbers, int(arrays["subject_terms"]))

    def to_arrays(self) -> dict[str, np.ndarray]:
        texts = {"name": self.name, "terms": "\n".join(self.terms), "words": "\n".join(self.words)}
        return {field: np.frombuffer(text.encode(), np.uint8) for field, text in texts.items()} | {
            "term_topic": self.term_topic,
            "topic_prior": self.topic_prior,
            "lsi_terms": self.lsi_terms,
            "subject_terms": np.array(self.subject_terms),
            "standard_spellings": np.array(True),  # A model without this has both "en:colour" and "en:color".
        }

    @property
    def probabilistic(self) -> bool:
        """Whether scores are probabilities. If not, they are cosines."""
        return self.name in PROBABILISTIC_MODELS

    @cached_property
    def term_index(self) -> dict[str, int]:
        """The row of each term, or its first row if two spellings had one each."""
        return {term: row for row, term in reversed(list(enumerate(self.terms)))}

    @cached_property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(term.partition(":")[0] for term in self.terms))

    def topics_of_terms(self, term_indices: Sequence[int] | np.ndarray) -> np.ndarray:
        """p(k|t) ∝ p(t|k) p(k), shape (len(term_indices), topics)."""
        return shares(self.term_topic[np.asarray(term_indices, np.intp)] * self.topic_prior)

    def query_topics(self, term_indices: Sequence[int] | np.ndarray) -> np.ndarray:
        """p(k|d*) = Σt p(k|t) p(t|d*), with p(t|d*) equal over the distinct terms; zeros if there are none.

        For lsi and ica, the cosine between the query and each topic's axis.
        """
        rows = sorted(set(term_indices))
        if self.probabilistic:
            return self.topics_of_terms(rows).sum(axis=0) / np.float32(max(len(rows), 1))
        return unit_rows(self.term_topic[rows].sum(axis=0))
