"""Estimate the probability that a run of words is the query misheard, by logistic regression on the evidence here.

In a large archive something sounds like any name. What sets a mishearing apart is that its words are unusual, that
little else comes as close, and that the query is not an everyday word itself.
"""

from dataclasses import dataclass

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.index.vocabulary import Vocabulary
from castsearch.search.phonetic.index import sound_index
from castsearch.search.weights import MISHEARING, PHONETIC
from castsearch.text.frequencies import UNLISTED, commonness, commonness_in
from castsearch.text.marks import CAPITAL, DOUBTED, PAUSE, SENTENCE_END, TURN_END

Evidence = dict[str, np.ndarray]

_BREAK = PAUSE | SENTENCE_END | TURN_END
_LONGEST_RUN = 8
_RUN_HASHES = np.random.default_rng(0).integers(1, 2**40, _LONGEST_RUN)
_SIZES = (10_000, 3_000_000)  # In words. The weights were fitted between about these.
_LISTED, _COMMONEST = 3.0, 5.5  # On the Zipf scale: once in a million words, and as common as "tell".
_NEARLY_RIGHT = 0.1  # An error rate.
_UNIT = 100  # The cost of one clear error.


@dataclass(frozen=True)
class Target:
    """The words that may have been misheard."""

    words: list[str]
    terms: list[list[int]]  # For each word.
    weight: int  # Of their sound key.
    is_part: bool  # The query has other words, so hearing these alone says less.


def probabilities(target: Target, evidence: Evidence) -> np.ndarray:
    """Weigh the evidence. The weights are fitted on names, so a few rules cover what names never are."""
    log_odds = MISHEARING.bias + sum(
        weight * evidence[name] for name, weight in vars(MISHEARING).items() if name != "bias"
    )
    probability, is_one_word = 1 / (1 + np.exp(-log_odds)), len(target.words) == 1
    # An unknown word that sounds just like a known one may be a way to spell it, however common that is: "ankor".
    if is_one_word and not (target.is_part or any(target.terms) or evidence["everyday_query"].any()):
        is_homophone = evidence["error_rate"] <= PHONETIC.homophone_errors
        probability = np.maximum(probability, PHONETIC.least_probability * is_homophone)
    # A recogniser knows everyday words, and its commonest ones come near anything.
    is_known = is_one_word & (evidence["everyday_query"] + _LISTED >= PHONETIC.everyday)
    is_chance = (evidence["everyday_words"] + UNLISTED >= _COMMONEST) & (
        evidence["error_rate"] > PHONETIC.commonest_errors
    )
    # Sound keys follow English spelling, so in another language only a close one means much.
    is_chance |= ~evidence["is_english"] & (evidence["error_rate"] > PHONETIC.homophone_errors)
    return np.where((evidence["shared"] < 1) & ~is_known & ~is_chance, probability, 0)


def are_convincing(probability: np.ndarray) -> np.ndarray:
    """Choose the runs to show for one key: the likely ones, or failing those, the best of the merely possible."""
    near_best = max(PHONETIC.share_of_best * probability.max(initial=0), PHONETIC.least_probability)
    return probability >= min(near_best, PHONETIC.sure_probability)


def log_size(words: int) -> float:
    """Measure how much text chance had to work with. 0 is a million words."""
    return float(np.log(np.clip(words, *_SIZES) / 1e6))


def evidence_of(catalog: Catalog, target: Target, rows: np.ndarray, spans: np.ndarray, costs: np.ndarray) -> Evidence:
    """Describe one run in each row. Runs are compared with each other, so give all that come near at once."""
    starts, ends = (catalog.token_bounds[rows] + spans[:, side] for side in (0, 1))
    inside = starts[:, None] + np.arange(_LONGEST_RUN) < ends[:, None]
    places = np.where(inside, starts[:, None] + np.arange(_LONGEST_RUN), starts[:, None])
    words, marks = catalog.tokens[places], catalog.marks[places]
    terms = catalog.vocabulary.term_of_word[words]
    # (target's words, runs, places): where a run has one of the target's own words, rightly heard.
    is_right = np.array([(terms[..., None] == np.array(own, np.int32)).any(axis=2) for own in target.terms])
    shared, is_wrong = is_right.any(axis=2), inside & ~is_right.any(axis=0)
    says_it, costs, weight = shared.all(axis=0), costs / _UNIT, target.weight / _UNIT
    heard = _commonness_of_words(catalog.vocabulary)[words]
    rarest = np.where(is_wrong, heard, 9).min(axis=1)
    own = np.array([commonness_in(word, catalog.vocabulary.languages) for word in target.words])
    errors = costs - (sound_index(catalog).word_costs[words] * inside).sum(axis=1) / _UNIT  # Those of sound alone.
    entries = catalog.rows["entry"][rows]
    spellings = (words * inside) @ _RUN_HASHES
    repeats, margin, rivals = _competition(spellings, np.where(says_it, np.inf, costs))
    return {
        "cost": costs,
        "error_rate": errors / weight,
        "length": np.full(len(rows), np.log(weight)),
        "size": np.full(len(rows), log_size(len(catalog.tokens))),
        "part": np.full(len(rows), float(target.is_part)),
        "shared": shared.mean(axis=0),
        "everyday_query": np.where(shared, 9, own[:, None]).min(axis=0).clip(_LISTED, 6) - _LISTED,
        "everyday_words": rarest.clip(UNLISTED, _COMMONEST) - UNLISTED,
        "surprise": ((9 - heard) * is_wrong).sum(axis=1).clip(0, 16),
        "everyday_repeats": np.log(repeats) * ((rarest - UNLISTED) / 2).clip(0, 1),
        "margin": margin.clip(-1, 1),
        "rivals": np.log1p(rivals),
        "pause": ((marks[:, :-1] & _BREAK > 0) & inside[:, 1:]).any(axis=1).astype(float),
        "same_episode": _same_episode(entries, spellings, says_it | (errors <= _NEARLY_RIGHT * weight)),
        "is_english": np.array(
            [catalog.vocabulary.word_terms[word].startswith("en:") for word in words[:, 0].tolist()]
        ),
        "doubted": ((marks & DOUBTED > 0) & is_wrong).any(axis=1).astype(float),
        "edited": catalog.has_a_name[catalog.rows["speaker"][rows]] * (1.0 - catalog.entries["recognised"][entries]),
        "capitals": ((marks & CAPITAL > 0) & is_wrong).sum(axis=1) / np.maximum(is_wrong.sum(axis=1), 1),
    }


def _same_episode(entries: np.ndarray, spellings: np.ndarray, is_right: np.ndarray) -> np.ndarray:
    """Score the runs whose episode has the words rightly in another spelling: the fewer there are, the more it says."""
    is_beside = ((entries[:, None] == entries[is_right]) & (spellings[:, None] != spellings[is_right])).any(axis=1)
    return is_beside * (1 - is_beside.mean())


def _competition(spellings: np.ndarray, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each run: how many are spelled like it, how much worse the best other spelling is, and how many are close."""
    _, first, spelling, repeats = np.unique(spellings, return_index=True, return_inverse=True, return_counts=True)
    ordered = np.sort(np.append(costs[first], [np.inf, np.inf]))
    own = np.where(np.isinf(costs), 0, costs[first][spelling])
    rivals = np.searchsorted(ordered, own + PHONETIC.rival_cost / _UNIT, "right") - 1
    return repeats[spelling], np.where(own == ordered[0], ordered[1], ordered[0]) - own, np.maximum(rivals, 0)


@weak_cache
def _commonness_of_words(vocabulary: Vocabulary) -> np.ndarray:
    languages = (term.partition(":")[0] for term in vocabulary.word_terms)
    return np.fromiter(map(commonness, vocabulary.spellings, languages), np.float32, len(vocabulary.words))
