"""Numba loops that count the query's concepts in stretches of the catalog's tokens."""

from typing import NamedTuple

import numpy as np

from castsearch.index.kernels import kernel, ones

STARTS_FORM = 1 << 62


class Patterns(NamedTuple):
    masks: np.ndarray  # For each word of the vocabulary, a bit for each concept that it says, and STARTS_FORM.
    is_wanted: np.ndarray  # Which masks are not 0. Unlike them, it fits the processor's nearest cache.
    term_of_word: np.ndarray
    form_terms: np.ndarray  # (forms, longest), padded with -1.
    form_masks: np.ndarray
    concepts: int


@kernel
def _wanted_places(tokens: np.ndarray, is_wanted: np.ndarray, places: np.ndarray) -> int:
    """Fill `places` with those of the wanted tokens, and count them. No branch is taken, so none is mispredicted."""
    count = np.uint64(0)
    for at in range(len(tokens)):
        places[count] = at
        count += np.uint64(is_wanted[tokens[at]])
    return int(count)


@kernel
def _form_at(
    tokens: np.ndarray, at: int, end: int, term_of_word: np.ndarray, form_terms: np.ndarray, form_masks: np.ndarray
) -> tuple[int, int]:
    """The concepts said by the forms that start here, and the length of the longest."""
    mask, longest = 0, 0
    for form in range(len(form_masks)):
        length = 0
        while at + length < end and term_of_word[tokens[at + length]] == form_terms[form, length]:
            length += 1
        if form_terms[form, length] < 0:
            mask, longest = mask | form_masks[form], max(longest, length)
    return mask, longest


@kernel
def count_concepts(tokens: np.ndarray, starts: np.ndarray, ends: np.ndarray, patterns: Patterns) -> np.ndarray:
    """Count how often each stretch says each concept."""
    masks, is_wanted, term_of_word, form_terms, form_masks, concepts = patterns
    counts = np.zeros((len(starts), concepts), np.float32)
    places = np.empty((ends - starts).max() if len(starts) else 0, np.int32)
    for row in range(len(starts)):
        for found in range(_wanted_places(tokens[starts[row] : ends[row]], is_wanted, places)):
            at = starts[row] + places[found]
            mask = masks[tokens[at]]
            if mask & STARTS_FORM:
                mask |= _form_at(tokens, at, ends[row], term_of_word, form_terms, form_masks)[0]
            for concept in range(concepts):
                counts[row, concept] += (mask >> concept) & 1
    return counts


@kernel
def longest_rows(token_bounds: np.ndarray, passage_bounds: np.ndarray, passages: np.ndarray) -> np.ndarray:
    """Find each passage's longest row."""
    rows = passage_bounds[passages]
    for at, passage in enumerate(passages):
        rows[at] += np.diff(token_bounds[rows[at] : passage_bounds[passage + 1] + 1]).argmax()
    return rows


@kernel
def closeness(
    tokens: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    patterns: Patterns,
    weights: np.ndarray,
    places: np.ndarray,
    reach: float,
    misheard: np.ndarray,
    likeness: np.ndarray,
    longest_stretch: int,
) -> np.ndarray:
    """For each stretch, the weight of the concepts that follow each other as in the query, and the most weight
    that is said at one place, where a word `reach` words back counts half.

    Where `likeness` (stretches, concepts) is positive, a concept counts for that much at the place `misheard`.
    """
    masks, _, term_of_word, form_terms, form_masks, _ = patterns
    found = np.zeros((len(starts), 2), np.float32)
    last, paired = np.empty(patterns.concepts, np.int64), np.empty(patterns.concepts, np.float32)
    worth, extra = np.empty(patterns.concepts, np.float32), np.zeros(longest_stretch + 1, np.int64)
    for row in range(len(starts)):
        for concept in range(patterns.concepts):
            last[concept], paired[concept] = -(1 << 40), 0
            worth[concept] = likeness[row, concept] if likeness[row, concept] > 0 else 1
            if likeness[row, concept] > 0:
                extra[misheard[row, concept]] |= 1 << concept
        for at in range(starts[row], ends[row]):
            mask = masks[tokens[at]] | extra[at - starts[row]]
            extra[at - starts[row]] = 0
            if not mask:
                continue
            length = 1
            if mask & STARTS_FORM:
                said, longest = _form_at(tokens, at, ends[row], term_of_word, form_terms, form_masks)
                mask, length = mask | said, max(longest, 1)
            near = 0.0
            for concept in range(patterns.concepts):
                if (mask >> concept) & 1:
                    if concept and at - last[concept - 1] <= places[concept] - places[concept - 1]:
                        paired[concept] = worth[concept] * worth[concept - 1]
                    last[concept] = at + length - 1
                near += weights[concept] * worth[concept] / (1 + (max(at - last[concept], 0) / reach) ** 2)
            found[row, 1] = max(found[row, 1], near)
        for concept in range(1, patterns.concepts):
            found[row, 0] += paired[concept] * (weights[concept] + weights[concept - 1]) / 2
    return found


@kernel
def repeats(tokens: np.ndarray, starts: np.ndarray, ends: np.ndarray, most_fresh: int, share: float) -> np.ndarray:
    """Mark the stretches that mostly repeat an earlier one, as ads do. Stop after `most_fresh` that do not.

    Each stretch is summed up as 2,048 bits, one set for each run of three words.
    """
    bits, sizes = np.zeros((most_fresh + 1, 32), np.uint64), np.zeros(most_fresh + 1, np.int64)
    repeated, fresh = np.zeros(len(starts), np.bool_), 0
    for row in range(len(starts)):
        if fresh == most_fresh:
            break
        own, size = bits[fresh], 0
        for part in range(32):
            own[part] = 0
        for at in range(starts[row], ends[row] - 2):
            run = (np.int64(tokens[at]) * 1_000_003 + tokens[at + 1]) * 998_244_353 + tokens[at + 2]
            bit = (run * 0x2545F4914F6CDD1D >> 40) & 2047
            own[bit >> 6] |= np.uint64(1) << np.uint64(bit & 63)
            size += 1
        for other in range(fresh):
            shared = np.uint64(0)
            for part in range(32):
                shared += ones(own[part] & bits[other, part])
            # A short remark that a long segment happens to contain is no repeat of it.
            if shared > share * max(min(size, sizes[other]), min(max(size, sizes[other]), 40)):
                repeated[row] = True
                break
        sizes[fresh] = size
        fresh += not repeated[row]
    return repeated


@kernel
def spread(
    scores: np.ndarray, about: np.ndarray, rows: np.ndarray, same_turn: float, crowding: float, reach: int
) -> np.ndarray:
    """Lower each score for the better rows close to it in its episode, and most for one that is part of its turn.

    `rows` are in order, and `about` holds their records from the catalog.
    """
    lowered = scores.copy()
    for one in range(len(rows)):
        for other in range(one + 1, len(rows)):
            if about[other].entry != about[one].entry or about[other].passage - about[one].passage > reach:
                break
            is_one_turn = rows[other] == rows[one] + 1 and about[other].speaker == about[one].speaker
            lowered[one if scores[other] > scores[one] else other] -= same_turn if is_one_turn else crowding
    return lowered
