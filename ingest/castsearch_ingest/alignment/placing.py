"""Give each written word its time: that of the recognised word that it matches, or a share of the time between two."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from castsearch_ingest.alignment.matching import Pair, match
from castsearch_ingest.alignment.tokens import Spoken, Written, spoken_tokens, written_tokens
from castsearch_ingest.speech.words import Word
from castsearch_ingest.time_map import LONGEST_MARGIN_MS, Anchor, Times, margin_over, pack

_LEAST_MATCHED = 0.2  # Of the written words, in runs. Speech that is half misheard has more.
_SLACK_RATIO, _SLACK_MS = 1.6, 600  # Words may take this much longer than at the usual pace.
_PAUSE_MS = 200
_LONGEST_GUESS_MS = 3500  # Unmatched words that take longer to say, or could lie further off, are estimates.


class _Placed(NamedTuple):
    start: int
    end: int
    margin: int = 0


def align(texts: Sequence[str], words: Sequence[Word], duration: int) -> list[Times] | None:
    """Return the times of each text, or None if these are not the words of that recording."""
    written, spoken = written_tokens(texts), spoken_tokens(words)
    pairs = match(written, spoken)
    if not pairs or in_runs(pairs) < _LEAST_MATCHED * sum(token.letters > 0 for token in written):
        return None
    pace = sum(spoken[other].end - spoken[other].start for _, other in pairs) / sum(
        written[at].letters for at, _ in pairs
    )
    placed: list[_Placed] = []
    for (at, other), (next_at, next_other) in pairwise([(-1, -1), *pairs, (len(written), len(spoken))]):
        is_last, since = next_at == len(written), spoken[other].end if other >= 0 else 0
        until = max(duration, since) if is_last else spoken[next_other].start
        if unmatched := written[at + 1 : next_at]:
            # A recording's own edges are the likeliest places for sound that is not in the text.
            breaks = [*(token.break_before for token in unmatched), 2 if is_last else written[next_at].break_before]
            breaks[0] += at < 0
            placed += _between(unmatched, breaks, spoken[other + 1 : next_other], since, until, pace)
        if not is_last:
            placed.append(_Placed(until, spoken[next_other].end))
    by_segment = groupby(zip(written, placed, strict=True), lambda each: each[0].segment)
    return [_times(texts[segment], list(own)) for segment, own in by_segment]


def in_runs(pairs: Sequence[Pair]) -> int:
    """Count the pairs that directly follow or precede another. A lone one may be chance."""
    known = set(pairs)
    return sum((at - 1, other - 1) in known or (at + 1, other + 1) in known for at, other in pairs)


def _between(
    tokens: Sequence[Written], breaks: list[float], heard: Sequence[Spoken], since: int, until: int, pace: float
) -> Iterator[_Placed]:
    """Lay tokens over the speech that was heard instead of them or, if that is too little, over the whole gap.

    With too much time, as beside an ad, they are parted at their strongest break and keep to the words on each side.
    """
    bounds = [0.0, *accumulate(token.letters * pace for token in tokens)]
    needed, stretches = bounds[-1], [(token.start, token.end) for token in heard]
    if sum(end - start for start, end in stretches) <= needed / 2:
        stretches = [(since, until)]
    edges = [0, *accumulate(end - start for start, end in stretches)]
    spare = edges[-1] - needed

    def time(elapsed: float, is_end: bool) -> int:
        at = min(max(bisect_right(edges, elapsed - is_end) - 1, 0), len(stretches) - 1)
        return min(stretches[at][0] + round(elapsed) - edges[at], stretches[at][1])

    margin = margin_over(until - since) if needed > _LONGEST_GUESS_MS else 0
    if needed and edges[-1] <= _SLACK_RATIO * needed + _SLACK_MS:
        parted, scale = len(tokens), edges[-1] / needed
    else:
        parted, scale = max(range(len(breaks)), key=breaks.__getitem__), 1
        if needed and spare > _LONGEST_GUESS_MS and breaks.count(breaks[parted]) > 1:
            margin = min(until - since, LONGEST_MARGIN_MS)
    for at, (start, end) in enumerate(pairwise(bounds)):
        shift = spare * (at >= parted)
        begins = time(start * scale + shift, is_end=False)
        yield _Placed(begins, max(time(end * scale + shift, is_end=True), begins), margin)


def _times(text: str, tokens: list[tuple[Written, _Placed]]) -> Times:
    anchors: dict[int, int] = {}
    for (token, placed), (_, following) in pairwise([*tokens, tokens[-1]]):
        anchors[token.start if anchors else 0] = placed.start
        if following.start - placed.end > _PAUSE_MS:
            anchors[token.end] = placed.end
    rising: list[Anchor] = [*anchors.items(), (len(text), tokens[-1][1].end)]
    offsets, times = zip(*rising, strict=True)
    return Times(pack(list(zip(offsets, accumulate(times, max), strict=True))), max(each.margin for _, each in tokens))
