"""Choose the whole sentences of a segment that a list shows."""

from bisect import bisect

from castsearch.search.answer import Snippet, Span
from castsearch.search.sentences import MOST_SHOWN_WORDS, is_question, sentences, size

USUAL_CHARACTERS = 270  # Around a subject's words. An answer gets all that may be shown.
_QUESTION_WORDS = 28
_CLOSING = '.!?…؟।。！？"”’»)」』'


def merge_spans(text: str, spans: list[Span]) -> list[Span]:
    """Join highlights that overlap, or that only a space or hyphen parts."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and text[merged[-1][1] : start] in ("", " ", "-"):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def densest_window(text: str, highlights: list[Span], first_choices: list[Span]) -> Span:
    """Return the sentences from where most is highlighted, starting from one of `first_choices` if there are any."""
    if len(text) <= USUAL_CHARACTERS and size(text) <= MOST_SHOWN_WORDS:
        return 0, len(text)

    def covered(span: Span) -> int:
        near = highlights[bisect(highlights, (span[0], 0)) : bisect(highlights, (span[0] + USUAL_CHARACTERS // 2, 0))]
        return sum(map(len, {text[start:end] for start, end in near}))

    def fits(start: int, end: int) -> bool:
        return end - start <= USUAL_CHARACTERS and size(text[start:end]) <= MOST_SHOWN_WORDS

    focus, spans = max(first_choices or highlights, key=covered, default=(0, 0))[0], sentences(text, MOST_SHOWN_WORDS)
    first = last = max(bisect(spans, (focus, len(text))) - 1, 0)
    if first and focus - spans[first - 1][0] <= USUAL_CHARACTERS // 3 and fits(spans[first - 1][0], spans[last][1]):
        first -= 1
    while last + 1 < len(spans) and fits(spans[first][0], spans[last + 1][1]):
        last += 1
    while first and fits(spans[first - 1][0], spans[last][1]):
        first -= 1
    return spans[first][0], spans[last][1]


def snippet(text: str, window: Span, highlights: list[Span]) -> Snippet:
    """Cut a window from a text. An ellipsis marks a cut inside a sentence."""
    start, end = window
    before = "…" if start and text[:start].rstrip()[-1:] not in _CLOSING else ""
    after = "…" if end < len(text) and text[end - 1] not in _CLOSING else ""
    shift = len(before) - start
    inside = [(max(a, start) + shift, min(b, end) + shift) for a, b in highlights if a < end and b > start]
    return Snippet(before + text[start:end] + after, inside)


def closing_question(text: str) -> str | None:
    """Return the questions with which a turn ends, cut to a line. A short remark may follow them."""
    spans = sentences(text, MOST_SHOWN_WORDS)
    asks = [at for at, (start, end) in enumerate(spans) if is_question(text[start:end])]
    if not asks or size(text[spans[asks[-1]][1] :]) > _QUESTION_WORDS // 2:
        return None
    start, end = spans[asks[-1]]
    for earlier, _ in reversed(spans[: asks[-1]]):  # "Why is that?" needs the sentence before it.
        if size(text[earlier:end]) > _QUESTION_WORDS:
            break
        start = earlier
    words = text[start:end].split(" ")
    return "…" * (len(words) > _QUESTION_WORDS) + " ".join(words[-_QUESTION_WORDS:])
