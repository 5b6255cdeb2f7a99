"""Choose the whole sentences of a segment that a list shows."""

from castsearch.search.answer import Snippet, Span
from castsearch.search.sentences import MOST_SHOWN_WORDS, is_question, sentences, size, windows

USUAL_WORDS = 45  # Around a subject's words. An answer gets all that may be shown.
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
    """Return the sentences with the most highlighted text, and with one of `first_choices` if there are any."""
    if size(text) <= USUAL_WORDS:
        return 0, len(text)
    spans = sentences(text, MOST_SHOWN_WORDS)

    def worth(window: Span) -> tuple[bool, int, int]:
        inside = [(start, end) for start, end in highlights if window[0] <= start and end <= window[1]]
        is_chosen = any(window[0] <= start and end <= window[1] for start, end in first_choices)
        # Of windows that mark as much, the one that has it nearest to a third of the way in.
        off_centre = abs(3 * (inside[0][0] - window[0]) - (window[1] - window[0])) if inside else 0
        return is_chosen, sum(map(len, {text[start:end].lower() for start, end in inside})), -off_centre

    return max(
        ((spans[first][0], spans[beyond - 1][1]) for first, beyond in windows(text, spans, USUAL_WORDS)), key=worth
    )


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
