"""The inner loops of EM. They visit only non-zero counts, so the dense matrix is never built.

`term_topic` is (terms, topics), a term a row. A mixture is a document's expected topic counts n(d) p(k|d), and its
`weights` are those counts after the prior has had its say.
Topics are padded to a multiple of LANES by the caller, so that every loop over them fills whole vector registers.
"""

import numpy as np

from castsearch.compiling import compiler

LANES = 8
FLOOR = np.float32(1e-12)  # Keeps products clear of subnormal floats, which are many times slower.
ZERO = np.float32(0)

kernel = compiler(fastmath=True, error_model="numpy")


@kernel
def _assign(
    terms: np.ndarray,
    counts: np.ndarray,
    term_topic: np.ndarray,
    weights: np.ndarray,
    ratios: np.ndarray,
    out: np.ndarray,
) -> None:
    """One E-step: out[k] = Σt n(d,t) p(k|d,t), and ratios[i] = n(d,t) / p(t|d).

    Four terms go through each loop together, which hides the loop's own cost.
    """
    topics = len(weights)
    last = len(terms) - 1
    out[:] = ZERO
    for i in range(0, len(terms), 4):
        a, b = np.uint32(terms[i]), np.uint32(terms[min(i + 1, last)])
        c, d = np.uint32(terms[min(i + 2, last)]), np.uint32(terms[min(i + 3, last)])
        pa = pb = pc = pd = ZERO
        for k in range(topics):
            pa += term_topic[a, k] * weights[k]
            pb += term_topic[b, k] * weights[k]
            pc += term_topic[c, k] * weights[k]
            pd += term_topic[d, k] * weights[k]
        ra = counts[i] / pa
        rb = counts[i + 1] / pb if i + 1 <= last else ZERO
        rc = counts[i + 2] / pc if i + 2 <= last else ZERO
        rd = counts[i + 3] / pd if i + 3 <= last else ZERO
        ratios[i], ratios[i + 1], ratios[i + 2], ratios[i + 3] = ra, rb, rc, rd
        for k in range(topics):
            out[k] += ra * term_topic[a, k] + rb * term_topic[b, k] + rc * term_topic[c, k] + rd * term_topic[d, k]
    for k in range(topics):
        out[k] *= weights[k]


@kernel
def _exp_digamma(x: float) -> float:
    """exp(ψ(x)) to four digits: two steps of ψ(x) = ψ(x+1) - 1/x, then exp(ψ(y + ½)) ≈ y + 1/(24y)."""
    y = x + 1.5
    return (y + 1 / (24 * y)) * np.exp(-1 / x - 1 / (x + 1))


@kernel
def _weigh(mixture: np.ndarray, prior: tuple[float, float, float], weights: np.ndarray) -> None:
    shrink, floor, alpha = np.float32(prior[0]), np.float32(prior[1]), prior[2]
    if alpha > 0:
        unused = _exp_digamma(alpha)
        for k in range(len(mixture)):
            weights[k] = _exp_digamma(mixture[k] + alpha) if mixture[k] > floor else unused
    else:
        for k in range(len(mixture)):
            weights[k] = max(mixture[k] - shrink, floor)


@kernel
def weigh_all(mixtures: np.ndarray, prior: tuple[float, float, float]) -> np.ndarray:
    """Each document's weights."""
    weights = np.empty_like(mixtures)
    for document in range(len(mixtures)):
        _weigh(mixtures[document], prior, weights[document])
    return weights


@kernel
def fit_documents(
    starts: np.ndarray,
    terms: np.ndarray,
    counts: np.ndarray,
    term_topic: np.ndarray,
    mixtures: np.ndarray,
    prior: tuple[float, float, float],
    steps: int,
    totals: np.ndarray,
) -> None:
    """Improve each document's mixture in place, `steps` times.

    Unless `totals` is empty, add Σd n(d,t) p(k|d,t) / p(t|k) to it: the M-step's sums, bar a factor common to all d.
    """
    topics = term_topic.shape[1]
    weights = np.empty(topics, np.float32)
    ratios = np.empty(len(term_topic) + 3, np.float32)
    for document in range(len(starts) - 1):
        first, last = starts[document], starts[document + 1]
        mixture = mixtures[document]
        for _ in range(steps):
            _weigh(mixture, prior, weights)
            _assign(terms[first:last], counts[first:last], term_topic, weights, ratios, mixture)
        if len(totals):
            for entry in range(first, last):
                term, ratio = np.uint32(terms[entry]), ratios[entry - first]
                for k in range(topics):
                    totals[term, k] += ratio * weights[k]


@kernel
def share_out(
    tokens: np.ndarray,
    segment_starts: np.ndarray,
    passages: np.ndarray,
    term_topic: np.ndarray,
    passage_topic: np.ndarray,
    mixtures: np.ndarray,
) -> None:
    """Fill each segment's mixture with Σt p(k|passage,t) over its own tokens: its words, read in their context."""
    longest = 0
    for segment in range(len(mixtures)):
        longest = max(longest, segment_starts[segment + 1] - segment_starts[segment])
    ones, ratios = np.empty(longest, np.float32), np.empty(longest + 3, np.float32)
    ones[:] = 1
    for segment in range(len(mixtures)):
        own = tokens[segment_starts[segment] : segment_starts[segment + 1]]
        _assign(own, ones, term_topic, passage_topic[passages[segment]], ratios, mixtures[segment])
