"""Match written tokens with recognised ones, in order, and in time that grows about as the text does.

Runs of three equal tokens are the seeds, and the longest chain of seeds is the frame. Each gap in it is then filled
with the best chain of tokens that are only alike. Either side may hold long passages that the other lacks.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from rapidfuzz.distance.Indel import normalized_similarity

from castsearch_ingest.alignment.tokens import Spoken, Written

Pair = tuple[int, int]  # The places of a written token and a spoken one.

_SEED = 3
_MOST_PLACES = 16  # That are tried for a seed which is written many times.
_NEAR = 20  # Tokens. A short run with no other as near as this is chance, as "one of the" is.
_SURE_RUN = 6
_REACH = 40  # Tokens that are compared at each end of a gap.
_ALIKE = 0.6
_TELLING_LETTERS = 6  # A shorter word is more often alike by chance, and counts for less.
# What it costs to pass over tokens. The cost has a limit, since an ad may have any length.
_SKIP, _SKIP_A_TOKEN, _SKIP_UNEVENLY, _LONG_SKIP = 0.15, 0.03, 0.15, 1.8
_BREAK_DISCOUNT = 0.6


def match(written: Sequence[Written], spoken: Sequence[Spoken]) -> list[Pair]:
    """Return the pairs that are the same word, rising on both sides."""
    places = [at for at, token in enumerate(written) if token.key and token.letters]
    words = [written[at] for at in places]
    frame = _frame([token.key for token in words], [token.key for token in spoken])
    pairs: list[Pair] = []
    for left, right in pairwise([(-1, -1), *frame, (len(words), len(spoken))]):
        pairs += [*_fill(words, spoken, left, right), right]
    return [(places[at], other) for at, other in pairs[:-1]]


def _frame(written: Sequence[str], spoken: Sequence[str]) -> list[Pair]:
    """Return the middles of the seeds. Their edges are left to `_fill`, since an ad too may open with "the"."""
    runs: list[list[Pair]] = []
    for at, other in _drawn_together(_longest_chain(_seeds(written, spoken)), written, spoken):
        if not runs or runs[-1][-1] != (at, other):
            runs.append([])
        runs[-1].append((at + 1, other + 1))
    near = [False, *(max(b[0][0] - a[-1][0], b[0][1] - a[-1][1]) <= _NEAR for a, b in pairwise(runs)), False]
    sure = (run for at, run in enumerate(runs) if len(run) + _SEED - 1 >= _SURE_RUN or near[at] or near[at + 1])
    return [pair for run in sure for pair in (run[1:-1] or run)]


def _seeds(written: Sequence[str], spoken: Sequence[str]) -> Iterator[Pair]:
    """Yield in the order that `_longest_chain` needs. A phrase's nth hearing is tried near its nth writing."""
    places = defaultdict(list)
    for at, seed in enumerate(_runs_of(written)):
        places[seed].append(at)
    total, so_far = Counter(filter(places.__contains__, _runs_of(spoken))), Counter[tuple[str, ...]]()
    for other, seed in enumerate(_runs_of(spoken)):
        if own := places.get(seed):
            first = max(min(so_far[seed] * len(own) // total[seed] - _MOST_PLACES // 2, len(own) - _MOST_PLACES), 0)
            so_far[seed] += 1
            yield from ((at, other) for at in reversed(own[first : first + _MOST_PLACES]))


def _runs_of(keys: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(keys[at:] for at in range(_SEED)), strict=False)


def _longest_chain(pairs: Iterator[Pair]) -> list[Pair]:
    """Find the longest rising subsequence, by patience sorting (Hunt and Szymanski, 1977)."""
    ends: list[int] = []
    lasts: list[Pair] = []
    earlier: dict[Pair, Pair | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[0])
        if length == len(ends) or pair[0] < ends[length]:
            earlier[pair] = lasts[length - 1] if length else None
            ends[length : length + 1], lasts[length : length + 1] = [pair[0]], [pair]
    chain = lasts[-1:]
    while chain and (before := earlier[chain[-1]]):
        chain.append(before)
    return chain[::-1]


def _drawn_together(chain: list[Pair], written: Sequence[str], spoken: Sequence[str]) -> list[Pair]:
    """Move each seed in line with the next if it fits there too. The chain may have taken it from a teaser."""
    for number in reversed(range(len(chain) - 1)):
        (at, other), (next_at, next_other) = chain[number : number + 2]
        step = min(next_at - at, next_other - other)
        at, other = next_at - step, next_other - step
        if written[at : at + _SEED] == spoken[other : other + _SEED]:
            chain[number] = at, other
    return chain


def _fill(written: Sequence[Written], spoken: Sequence[Spoken], left: Pair, right: Pair) -> list[Pair]:
    """Return the chain between two pairs whose likeness most exceeds the cost of what it passes over."""
    best: dict[Pair, tuple[float, Pair]] = {left: (0, left)}

    def extend(pair: Pair, worth: float) -> None:
        reached = (each for each in best if each[0] < pair[0] and each[1] < pair[1])
        best[pair] = max((best[each][0] + worth - _skip_cost(written, each, pair), each) for each in reached)

    for at, other in _within_reach(left, right):
        if likeness := normalized_similarity(written[at].key, spoken[other].key, score_cutoff=_ALIKE):
            extend((at, other), likeness**2 * min(written[at].letters / _TELLING_LETTERS, 1))
    extend(right, 0)
    chain = [right]
    while chain[-1] != left:
        chain.append(best[chain[-1]][1])
    return chain[-2:0:-1]


def _within_reach(left: Pair, right: Pair) -> list[Pair]:
    sides = [range(first + 1, beyond) for first, beyond in zip(left, right, strict=True)]
    heads, tails = (product(sides[0][end], sides[1][end]) for end in (slice(_REACH), slice(-_REACH, None)))
    return sorted({*heads, *tails})


def _skip_cost(written: Sequence[Written], before: Pair, after: Pair) -> float:
    fewer, more = sorted((after[0] - before[0] - 1, after[1] - before[1] - 1))
    if not more:
        return 0
    edges = (written[at].break_before if at < len(written) else 1 for at in (before[0] + 1, after[0]))
    cost = min(_SKIP + _SKIP_A_TOKEN * more + _SKIP_UNEVENLY * (more - fewer), _LONG_SKIP)
    return cost * (1 - _BREAK_DISCOUNT * sum(edges) / 2)
