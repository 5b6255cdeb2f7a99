"""How much each term tells about an episode and about each of its chapters."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from castsearch.chapters.talk import Talk
from castsearch.text import languages
from castsearch.text.words import split_words


class Salience:
    """Each array has an item for each of the talk's terms, and a last one for the words that carry no subject."""

    def __init__(self, talk: Talk, starts: Sequence[int], usual_rates: np.ndarray) -> None:
        """`usual_rates` is each term's share of the words elsewhere."""
        self.bounds = np.array([*starts, len(talk)])
        said, usual = talk.subject_places, np.append(usual_rates, 1)
        cells = (np.searchsorted(self.bounds, said, "right") - 1) * len(usual) + talk.terms[said]
        counts = np.bincount(cells, minlength=len(starts) * len(usual)).reshape(len(starts), -1).astype(np.float32)
        totals, sizes = counts.sum(axis=0), np.diff(self.bounds)[:, None]
        speakers = " ".join(filter(None, talk.speaker_names))
        names = {languages.term(word, talk.language) for word in split_words(speakers)}
        self.speakers = np.array([*(term in names for term in talk.term_names), False])
        self.rarity = -np.log(usual)
        expected = usual + 0.1 * totals / len(talk)
        in_chapters = np.sqrt(counts) * np.log1p(counts / sizes / expected) * (counts / np.maximum(totals, 1)) ** 0.3
        self.in_chapters = _scaled(in_chapters)  # Shape (chapters, terms + 1). A chapter's best term has 1.
        self.in_episode = _scaled(np.log1p(totals) ** 1.5 * np.log1p(totals / len(talk) / usual))

    def chapters(self) -> Iterator[tuple[int, int]]:
        """Each chapter's first word, and the word after its last."""
        return pairwise(self.bounds.tolist())


def _scaled(weights: np.ndarray) -> np.ndarray:
    return weights / np.maximum(weights.max(axis=-1, keepdims=True), 1e-9)
