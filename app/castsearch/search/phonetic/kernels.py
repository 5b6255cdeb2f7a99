"""Weighted edit distance between a query's sounds and the vocabulary's or a segment's."""

import numpy as np

from castsearch.index.kernels import kernel
from castsearch.text.confusions import END

PLACE_BITS = 20  # A cost carries, in its low bits, the word at which its alignment began.
LONGEST_KEY = 15
NEVER = -10_000


@kernel
def _advance(column: np.ndarray, swaps: np.ndarray, gap: int, skips: np.ndarray) -> None:
    """One column of the table: hear one more sound. Entry j is the least cost of explaining j of the query's."""
    diagonal = column[0]
    above = diagonal + gap
    column[0] = above
    for at in range(len(swaps)):
        left = column[at + 1]
        above = min(diagonal + swaps[at], left + gap, above + skips[at])
        column[at + 1], diagonal = above, left


@kernel
def piece_gains(
    keys: np.ndarray, shared: np.ndarray, hits: np.ndarray, leaps: np.ndarray, gaps: np.ndarray, give_up: int
) -> np.ndarray:
    """How well each whole key fits any stretch of the query, by local alignment.

    For each sound and place in the query, `hits` is the gain of hearing it there, and `leaps` that of hearing it
    there with the query's previous sound missed. `keys` are sorted rows that end at END. Each shares `shared` sounds
    with the one before, whose columns it reuses; a start that is `give_up` in debt is abandoned with all that have it.
    No cell depends on its own column, so that a column is a few vector instructions.
    """
    gains, best, places = np.zeros(len(keys), np.int16), np.zeros(LONGEST_KEY + 1, np.int16), hits.shape[1]
    columns = np.full((LONGEST_KEY + 1, places + 2), NEVER, np.int16)
    for at in range(places + 1):
        columns[0, at + 1] = 0
    hopeless = LONGEST_KEY + 1
    for rank in range(len(keys)):
        depth = shared[rank]
        if depth >= hopeless:
            continue
        while keys[rank, depth] != END and best[depth] > -give_up:
            sound, gain = keys[rank, depth], np.int16(NEVER)
            for at in range(places):
                heard = max(
                    np.int16(columns[depth, at + 1] + hits[sound, at]), np.int16(columns[depth, at] + leaps[sound, at])
                )
                cell = max(heard, np.int16(columns[depth, at + 2] - gaps[sound]))
                columns[depth + 1, at + 2], gain = cell, max(gain, cell)
            columns[depth + 1, 1] = columns[depth, 1] - gaps[sound]
            depth += 1
            best[depth] = gain
        hopeless = depth if best[depth] <= -give_up else LONGEST_KEY + 1
        gains[rank] = best[depth]
    return gains


@kernel
def best_runs(
    tokens: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    sounds: np.ndarray,
    bounds: np.ndarray,
    word_costs: np.ndarray,
    seeds: np.ndarray,
    reach: int,
    swaps: np.ndarray,
    gaps: np.ndarray,
    skips: np.ndarray,
    unheard: np.ndarray,
) -> np.ndarray:
    """For each stretch of tokens, the run of whole words that sounds most like the query: (cost, first, beyond).

    Only words within `reach` of one of the `seeds`, a mask over the vocabulary, are listened to. `unheard` is the
    cost of missing each start of the query; it and the other costs arrive shifted left by PLACE_BITS.
    """
    found, column = np.zeros((len(starts), 3), np.int64), np.empty(len(unheard), np.int64)
    for row in range(len(starts)):
        least, beyond, last_sound, length, seed, heard = unheard[-1], 0, -1, ends[row] - starts[row], -reach - 1, -2
        for ahead in range(length + reach):
            if ahead < length and seeds[tokens[starts[row] + ahead]]:
                seed = ahead
            place = ahead - reach
            if place < 0 or place > seed + reach:
                continue
            word, resumed, heard = tokens[starts[row] + place], heard != place - 1, place
            word_cost = np.int64(word_costs[word]) << PLACE_BITS
            for at in range(len(column)):
                column[at] = (unheard[at] + place if resumed else min(column[at], unheard[at] + place)) + word_cost
            for sound in sounds[bounds[word] : bounds[word + 1]]:
                # A sound that ends one word and starts the next is said once.
                _advance(column, swaps[sound], gaps[sound] if sound != last_sound else 0, skips)
                last_sound = sound
            if column[-1] >> PLACE_BITS < least >> PLACE_BITS:
                least, beyond = column[-1], place + 1
        found[row, 0], found[row, 1], found[row, 2] = least >> PLACE_BITS, least & ((1 << PLACE_BITS) - 1), beyond
    return found
