"""Where a chapter could start, and the evidence around each such place. Distances are in words.

Most of it is relative to the episode's own average, so that one set of weights suits any way of talking.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from castsearch.chapters.kernels import window_cosines
from castsearch.chapters.talk import ASKS, NUMBER, Talk
from castsearch.topics.model import unit_rows

Evidence = dict[str, np.ndarray]

_LONGEST_SENTENCE = 50  # Past this, the transcript is taken to lack punctuation.
_STRIDE = 5
_OPENING, _SENTENCE = 2, 15
_SHORTEST_PARAGRAPHS = 30  # On average. Shorter cues are captions, whose edges mean nothing.
_GREATEST_SURPRISE = 2.0
_LONGEST_TURN = 100
_QUICKEST = 2.6  # The weights were fitted on no more crosstalk than this.
_LEAST_UNITY = -2.2
_MOST_VOICES = 24
_WORDS_A_QUESTION = 500  # At most, in an interview.
_IN_A_QUESTION = ("next", "telling", "recalling", "asking", "thanks", "pointer")
_FEW_QUESTIONS, _LONGEST_QUESTION, _LONG_AGO = 5, 100, 1_000
_ENDS = 150  # How much of the start and of the end shows who the host is.
_BLOCK, _SMALL_BLOCK = 300, 80
_LONGEST_PAUSE_SECONDS = 5


def possible_starts(talk: Talk) -> np.ndarray:
    """The words that begin a sentence or a turn; where there is no punctuation, a cue, or failing that any."""
    begins = talk.sentence_starts.copy()
    for fallback in (talk.cue_starts, np.arange(len(talk)) % _STRIDE == 0):
        lengths = np.diff(np.flatnonzero(begins), append=len(talk))
        begins |= fallback & np.repeat(lengths > _LONGEST_SENTENCE, lengths)
    return np.flatnonzero(begins)[1:]


def gather_evidence(talk: Talk, places: np.ndarray) -> Evidence:
    phrasing = talk.phrases
    evidence = _layout(talk, places) | _voices(talk, places, phrasing) | _vocabulary(talk, places)
    evidence |= _questions(talk, places, phrasing)
    if talk.meanings is not None:
        evidence |= _meaning(talk, places)
    bounds = np.array([places - _SENTENCE, places, places + _OPENING, places + _SENTENCE])
    for kind, said in phrasing.items():
        before, here, opening, after = np.searchsorted(said, bounds)
        evidence |= {f"{kind} before": here > before, f"{kind} opening": opening > here, f"{kind} after": after > here}
    return evidence


def crosstalk(talk: Talk) -> float:
    """How quickly the speaker changes: 0 for a monologue, about 1 for an interview, over 2 for a meeting."""
    return min(float(np.log1p(100 * talk.turn_starts.mean())), _QUICKEST)


def one_to_one(talk: Talk) -> float:
    """How much the episode is like an interview: 1 for two voices and questions, 0 for a monologue or a panel."""
    shares = np.bincount(talk.speakers) / len(talk)
    voices = np.exp(entr(shares).sum())
    asking = min(np.count_nonzero(talk.marks & ASKS) * _WORDS_A_QUESTION / len(talk), 1)
    return float(asking * np.interp(voices, [1.05, 1.25, 2.4, 3.2], [0, 1, 1, 0]))


def unity(talk: Talk) -> float:
    """The log of how much likelier two subject words are to be the same when far apart than when close together.

    It is near 0 for talk on one subject, and far below for a bulletin of unrelated stories.
    """
    said = talk.subject_places
    blocks = csr_array((np.ones(len(said)), (said // _SMALL_BLOCK, talk.terms[said])))
    sizes, total = blocks.sum(axis=1), blocks.sum(axis=0)
    within, beside = (blocks * blocks).sum(), 2 * (blocks[1:] * blocks[:-1]).sum()
    close = (within - len(said) + 1) / (sizes @ sizes - len(said) + 1)
    far = (total @ total - within - beside + 1) / (len(said) ** 2 - sizes @ sizes - 2 * sizes[1:] @ sizes[:-1] + 1)
    return float(np.clip(np.log(far / close), _LEAST_UNITY, 0))


def pauses(talk: Talk, places: np.ndarray) -> np.ndarray:
    """log(1 + seconds of silence) before each place: how much later it comes than the episode's pace would have it."""
    if not len(talk.anchors):
        return np.zeros(len(places))
    offsets, times = talk.anchors[:, 0], np.maximum.accumulate(talk.anchors[:, 1]) / 1000
    pace = np.median(np.diff(times) / np.maximum(np.diff(offsets), 1))
    around = talk.offsets[np.array([places - 1, places])]
    silence = np.diff(np.interp(around, offsets, times) - pace * around, axis=0)[0]
    return np.log1p(np.clip(silence, 0, _LONGEST_PAUSE_SECONDS))


def _between(marked: np.ndarray, first: np.ndarray, beyond: np.ndarray) -> np.ndarray:
    return np.searchsorted(marked, beyond) - np.searchsorted(marked, first)


def _standard(values: np.ndarray) -> np.ndarray:
    return np.clip((values - values.mean()) / (values.std() + 1e-6), -4, 4)


def _room(talk: Talk, places: np.ndarray, reach: int) -> np.ndarray:
    """Evidence counts for less where the episode's edge cuts its window short."""
    return np.minimum(np.minimum(places, len(talk) - places) / reach, 1)


def _density(talk: Talk, marked: np.ndarray, first: np.ndarray, beyond: np.ndarray) -> np.ndarray:
    words = np.clip(beyond, 0, len(talk)) - np.clip(first, 0, len(talk))
    return _standard(np.sqrt((_between(marked, first, beyond) + 10 * len(marked) / len(talk)) / (words + 10)))


def _layout(talk: Talk, places: np.ndarray) -> Evidence:
    in_paragraphs = len(talk.anchors) and talk.cue_starts.mean() * _SHORTEST_PARAGRAPHS < 1
    breaks = (talk.turn_starts | (talk.cue_starts & talk.sentence_starts & bool(in_paragraphs)))[places]
    questions = np.flatnonzero(talk.marks & ASKS)
    return {
        # A break says the more the rarer it is: a new turn means much in an interview, and little in a quarrel.
        "new paragraph": breaks * min(-np.log((breaks.sum() + 1) / (len(breaks) + 1)), _GREATEST_SURPRISE),
        "numbers": np.log1p(_between(np.flatnonzero(talk.marks & NUMBER), places, places + _SENTENCE)),
        "questions later": _density(talk, questions, places + 30, places + 150),
        "near the start": np.exp(-places / _BLOCK),
        "near the end": np.exp((places - len(talk)) / _BLOCK),
    }


def _voices(talk: Talk, places: np.ndarray, phrasing: Evidence) -> Evidence:
    voices = np.minimum(talk.speakers, _MOST_VOICES)
    bounds = np.append(np.flatnonzero(talk.turn_starts), len(talk))
    spoken = np.zeros((voices.max() + 1, len(bounds)))
    spoken[voices[bounds[:-1]], np.arange(1, len(bounds))] = np.diff(bounds)
    spoken = spoken.cumsum(axis=1)

    def shares(first: int, beyond: int) -> np.ndarray:
        """Of the words in a window by each place, shape (voices, places)."""
        words = np.array(
            [np.interp(places + beyond, bounds, own) - np.interp(places + first, bounds, own) for own in spoken]
        )
        return words / np.maximum(words.sum(axis=0), 1)

    steering = np.concatenate([phrasing[kind] for kind in ("next", "proposal", "telling", "agenda", "thanks")])
    expected = spoken[:, -1] * len(steering) / len(talk)
    steers = np.log((np.bincount(voices[steering], minlength=len(spoken)) + 5) / (expected + 5))
    hosts = np.bincount(np.append(voices[:_ENDS], voices[-_ENDS:]), minlength=len(spoken)) / (2 * _ENDS)
    turn, coming, quickness = np.searchsorted(bounds, places, "right") - 1, shares(0, 250), crosstalk(talk) / 2
    so_far = np.log1p(np.minimum(places - bounds[turn], _LONGEST_TURN))
    change = np.abs(coming - shares(-250, 0)).sum(axis=0)
    return {
        "speaker steers": steers[voices[places]],
        "speaker hosts": hosts[voices[places]],
        "speaker goes on": coming[voices[places], np.arange(len(places))],
        "newcomer": (coming * (shares(-1000, -20) < 0.03)).sum(axis=0) * _room(talk, places, 500),
        "turn to come": np.log(np.minimum(bounds[turn + 1] - places, _LONGEST_TURN)),
        "turn so far": so_far,
        "turn so far, in crosstalk": so_far * quickness,
        "other voices": change,
        "other voices, in crosstalk": change * quickness,
    }


def _questions(talk: Talk, places: np.ndarray, phrasing: Evidence) -> Evidence:
    """Read each place as the start of a host's question: does it bring up something new, and is that taken up?"""
    turns = np.flatnonzero(talk.turn_starts)
    bounds = np.append(turns, [len(talk)] * 2)
    turn, opens = np.searchsorted(bounds, places, "right") - 1, talk.turn_starts[places]
    beyond = np.minimum(np.clip(bounds[turn + 1], places + _SENTENCE, places + _LONGEST_QUESTION), len(talk))
    questions = np.flatnonzero(talk.marks & ASKS)
    expected = np.bincount(talk.speakers) * len(questions) / len(talk)
    asked = np.bincount(talk.speakers[questions], minlength=len(expected))

    where, terms = _uses_by_term(talk)
    apart = where + terms * (len(talk) + _LONG_AGO)  # Uses of different terms are always far apart.
    since = np.diff(apart, prepend=-_LONG_AGO)
    soon = np.searchsorted(apart, apart + 400) - np.arange(len(apart)) - 1
    surprise = np.log1p(len(talk) / _BLOCK / np.bincount(terms)[terms])

    def in_question(values: np.ndarray) -> np.ndarray:
        total = np.append(0, np.bincount(where, values, len(talk)).cumsum())
        return total[beyond] - total[places]

    return {
        "speaker asks": np.log((asked + _FEW_QUESTIONS) / (expected + _FEW_QUESTIONS))[talk.speakers[places]],
        "question": opens * (_between(questions, places, beyond) > 0),
        "questions before": _density(talk, questions, places - _BLOCK, places),
        "turn before": opens * (np.log(np.clip(places - bounds[turn - 1], 1, 200)) - 3),
        "answer to come": opens * (np.log(np.clip(bounds[turn + 2] - bounds[turn + 1], 1, 300)) - 3),
        "echoes": 3 * in_question(surprise * (since < 200)) / (in_question(surprise) + 5),
        "brings up": np.log1p(in_question(since >= _LONG_AGO)),
        "taken up": np.log1p(in_question((since >= _LONG_AGO) * np.log1p(soon))),
        **{f"turns from {at}": _density(talk, turns, places + at, places + at + 150) for at in (-150, 0, 150)},
        **{f"{kind} in turn": opens * np.log1p(_between(phrasing[kind], places, beyond)) for kind in _IN_A_QUESTION},
    }


def _meaning(talk: Talk, places: np.ndarray) -> Evidence:
    """Embeddings change only between segments, so the windows on each side are compared there."""
    bounds, evidence = np.unique(talk.segment_bounds), {}
    for reach in (200, 600, 1500):
        earlier, here, later = talk.drift(bounds + np.array([[-reach], [0], [reach]]))
        cosines = (unit_rows(here - earlier) * unit_rows(later - here)).sum(axis=1)
        evidence[f"same meaning {reach}"] = _standard(np.interp(places, bounds, cosines)) * _room(talk, places, reach)
    return evidence


def _uses_by_term(talk: Talk) -> tuple[np.ndarray, np.ndarray]:
    """The places and the terms of the subject words, with each term's uses together and in order."""
    where = talk.subject_places[np.argsort(talk.terms[talk.subject_places], kind="stable")]
    return where, talk.terms[where]


def _vocabulary(talk: Talk, places: np.ndarray) -> Evidence:
    said, count = talk.subject_places, len(talk)
    where, terms = _uses_by_term(talk)
    firsts, lasts = np.diff(terms, prepend=-1) > 0, np.diff(terms, append=-1) != 0
    blocks = np.bincount(terms, firsts | (np.diff(where // _BLOCK, prepend=-1) != 0))
    rarity, uses = np.log((count // _BLOCK + 2) / np.maximum(blocks, 1)), np.log(np.bincount(terms)[terms])
    evidence = {
        f"substance from {first}": _density(talk, said, places + first, places + beyond)
        for first, beyond in ((-30, 0), (0, 30), (30, 150))
    }
    for reach in (50, 150, 500, 1200):
        cosines = window_cosines(said, talk.terms[said], rarity, places, reach)
        evidence[f"same words {reach}"] = _standard(cosines) * _room(talk, places, reach)
    for name, chosen, reach in (("first uses", firsts, 40), ("first uses", firsts, 150), ("last uses", lasts, 400)):
        total = np.append(0, np.bincount(where[chosen], uses[chosen], count).cumsum())
        before, after = np.diff(total[np.clip([places - reach, places, places + reach], 0, count)], axis=0)
        evidence[f"{name} {reach}"] = (after - before) / (after + before + 5) * _room(talk, places, 2 * reach)
    return evidence
