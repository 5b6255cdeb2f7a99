"""Read a question's leading candidates: find the sentences of each that may answer, and have the reranker score them.

The reranker's cost is bounded by a number of tokens, which goes to the likeliest sentences of the likeliest segments.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from castsearch.encoders.cross_encoder import CrossEncoder
from castsearch.encoders.transformer import CORES
from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.index.snapshot import Snapshot
from castsearch.search.answer import Span
from castsearch.search.best.signals import Signals, weighted_sum
from castsearch.search.questions.likeness import WordLikeness, is_number
from castsearch.search.questions.understand import Question
from castsearch.search.sentences import MOST_SHOWN_WORDS, is_question, sentences, windows
from castsearch.search.weights import QUESTIONS, WINDOW
from castsearch.store import listings
from castsearch.text.words import find_words, split_words

_LONGEST_TITLE = 80  # Characters.
_KEPT_QUESTIONS = 256
_PAGING_WAIT_SECONDS = 2
_slots = threading.BoundedSemaphore(max(1, CORES // 2))  # Each question keeps two cores or more busy.


@dataclass
class Passage:
    """One candidate's text, and the windows of whole sentences that a snippet could show."""

    text: str
    speaker: str | None
    title: str  # Its episode's, if that has a word of the question.
    lead_in: str  # The end of the turn that it replies to, if any.
    windows: list[Span]
    signals: Signals  # One number a window.
    is_read_whole: bool  # A paragraph of prose is one thought, where a turn in conversation wanders.
    logits: dict[int, float] = field(default_factory=dict)  # For the windows that the reranker has read.

    @property
    def priors(self) -> np.ndarray:
        return weighted_sum(self.signals, WINDOW)

    def best_window(self) -> Span:
        priors = self.priors
        read = {at: priors[at] + QUESTIONS.window_logit * logit for at, logit in self.logits.items()}
        return self.windows[max(read, key=read.__getitem__) if read else int(priors.argmax())]

    def as_read(self, window: int) -> str:
        """Give a window as the reranker reads it: after the title, the question that it opens on, and the speaker."""
        start, end = self.windows[window]
        if self.is_read_whole:
            return f"{self.title} {self.text}"
        speaker = f"{self.speaker} says:" if self.speaker else ""
        return " ".join((self.title, "" if start else self.lead_in, speaker, self.text[start:end]))


def load_passages(
    snapshot: Snapshot, question: Question, likeness: WordLikeness, rows: np.ndarray, in_conversation: bool
) -> dict[int, Passage]:
    """Read these rows from the database. One that has gone meanwhile is left out."""
    catalog, passages = snapshot.catalog, {}
    ids, ids_before = (catalog.rows["segment_id"][each].tolist() for each in (rows, rows - 1))
    with snapshot.database.connect() as connection:
        stored = listings.segments_in_context(connection, {*ids, *ids_before}, snapshot.owner)
    for row, segment, before in zip(rows.tolist(), map(stored.get, ids), map(stored.get, ids_before), strict=True):
        if segment is not None:
            is_reply = before and before.episode_id == segment.episode_id and before.speaker != segment.speaker
            lead_in = " ".join(before.text.split()[-QUESTIONS.lead_in_words :]) if before and is_reply else ""
            title = f"{segment.title[:_LONGEST_TITLE]}." if {*likeness.concepts} & {*split_words(segment.title)} else ""
            spans, signals = find_windows(catalog, question, likeness, row, segment.text)
            passages[row] = Passage(segment.text, segment.speaker, title, lead_in, spans, signals, not in_conversation)
    return passages


def find_windows(
    catalog: Catalog, question: Question, likeness: WordLikeness, row: int, text: str
) -> tuple[list[Span], Signals]:
    """List a segment's windows, with the signals that say which is likeliest to answer."""
    spans, tokens = sentences(text, MOST_SHOWN_WORDS), catalog.tokens_of(row)
    starts = [start for _, start, _ in find_words(text)][: len(tokens)]
    sentence_of_word = np.searchsorted([start for start, _ in spans[1:]], starts, side="right")
    said, has_number = np.zeros((len(spans), len(likeness.weights)), np.float32), np.zeros(len(spans), bool)
    np.maximum.at(said, sentence_of_word, likeness.of(tokens[: len(starts)]) ** 2)
    has_number[sentence_of_word[is_number(catalog)[tokens[: len(starts)]]]] = question.wants_number
    weights, runs = likeness.weights / likeness.weights.sum(), windows(text, spans, MOST_SHOWN_WORDS)
    each, asks = said @ weights, np.array([is_question(text[start:end]) for start, end in spans])
    signals = {
        "coverage": [said[first:beyond].max(axis=0) @ weights for first, beyond in runs],
        "first_sentence": [each[first] for first, _ in runs],
        "sentence_before": [each[first - 1] if first else 0 for first, _ in runs],
        "number": [(has_number * (1 + each))[first:beyond].max() for first, beyond in runs],
        "ends_in_statement": [not asks[beyond - 1] for _, beyond in runs],
        "opens_segment": [first == 0 for first, _ in runs],
    }
    found = [(spans[first][0], spans[beyond - 1][1]) for first, beyond in runs]
    return found, {name: np.array(values, float) for name, values in signals.items()}


def read_passages(
    snapshot: Snapshot, model: CrossEncoder, text: str, passages: Sequence[Passage], scores: np.ndarray, *, paging: bool
) -> bool:
    """Fill in the passages' logits, and say whether that was done. When the reranker is busy, it is not.

    The outcome is kept, so that a list's later pages have the order of its first.
    """
    chosen, pairs, tokens = [], [], 0
    for passage, window in _likeliest_first(passages, scores):
        pair = model.pair(text, passage.as_read(window))
        if (tokens := tokens + len(pair)) > QUESTIONS.read_tokens:
            break
        chosen.append((passage, window))
        pairs.append(pair)
    kept, key = _outcomes(snapshot), hash(tuple(tuple(pair.ids) for pair in pairs))
    logits = kept.get(key)
    if logits is None and not (paging and key in kept):
        if _slots.acquire(timeout=_PAGING_WAIT_SECONDS if paging else 0):
            try:
                logits = model.score(pairs)
            finally:
                _slots.release()
        if len(kept) >= _KEPT_QUESTIONS:
            kept.pop(next(iter(list(kept))), None)
        if kept.get(key) is None:
            kept[key] = logits
    if logits is None or not chosen:
        return False
    for (passage, window), logit in zip(chosen, logits.tolist(), strict=True):
        passage.logits[window] = logit
    return True


def _likeliest_first(passages: Sequence[Passage], scores: np.ndarray) -> list[tuple[Passage, int]]:
    """Order all windows by their segment's score and their own. One that mostly overlaps a likelier one is left out."""
    found = []
    for passage, score in zip(passages, scores.tolist(), strict=True):
        priors, taken = passage.priors, list[Span]()
        for at in np.argsort(-priors, kind="stable")[: 1 if passage.is_read_whole else None].tolist():
            start, end = passage.windows[at]
            if all(min(end, b) - max(start, a) <= QUESTIONS.window_overlap * (end - start) for a, b in taken):
                likelihood = score + priors[at] - priors.max() - QUESTIONS.further_window_cost * len(taken)
                found.append((likelihood, passage, at))
                taken.append((start, end))
    return [(passage, at) for _, passage, at in sorted(found, key=lambda each: -each[0])]


@weak_cache
def _outcomes(_snapshot: Snapshot) -> dict[int, np.ndarray | None]:
    return {}
