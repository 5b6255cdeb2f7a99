import random

import numpy as np
import pytest

from castsearch.chapters.salience import Salience
from castsearch.chapters.sentences import Sentences
from castsearch.chapters.talk import TalkReader
from castsearch_ingest.cues import Cue
from castsearch_ingest.segments import cut_into_segments
from tests.subjects import FOUR, turn

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CLEAR = "The new sea wall keeps the winter tide out of the fishing harbour."


def chosen(lines, starts=(0,), speakers=("Ana Reyes", "Bo Lind")):
    cues = [Cue(line, speaker=speakers[at % 2]) for at, line in enumerate(lines)]
    talk = TalkReader("en").read(cut_into_segments(cues))
    sentences = Sentences(talk, Salience(talk, starts, np.full(len(talk.term_names), 1e-4)), np.zeros(0, int))
    found = sentences.gists([[]] * len(starts)), sentences.summary()
    return ([span and " ".join(talk.written[slice(*span)]) for span in spans] for spans in found)


@pytest.mark.parametrize(
    "rival",
    [
        "But it keeps the winter tide out of the fishing harbour, that new sea wall.",
        "Does the new sea wall keep the winter tide out of the fishing harbour?",
        "The new sea wall keeps the [inaudible] winter tide out of the fishing harbour.",
        "The new sea wall, you know, kind of keeps the the winter tide out of the fishing harbour.",
        "The new sea wall keeps the winter tide out of the fishing harbour and",
    ],
)
def test_a_gist_is_the_whole_statement_that_reads_best_alone(rival):
    gists, _ = chosen([rival, CLEAR])

    assert gists == [CLEAR]


def test_a_summary_does_not_say_one_thing_twice():
    _, summary = chosen([CLEAR, CLEAR, "Our bakery sells rye bread to the ferry crews every morning."])

    assert len(summary) == len(set(summary)) == 2


def test_talk_with_no_subject_has_no_gist_and_no_summary():
    assert list(chosen(["Yeah, I think that is really so, you know.", "Okay."])) == [[None], []]


@pytest.mark.parametrize(("turns", "size"), [(3, 3), (15, 4), (40, 5)])
def test_a_longer_episode_has_a_longer_summary(turns, size):
    rng = random.Random(0)

    assert len(list(chosen([turn(subject, rng) for subject in FOUR for _ in range(turns)]))[1]) == size


def test_the_sentence_that_says_what_is_coming_is_in_the_summary():
    rng = random.Random(0)
    coming = "In this hour Bo Lind and I talk about life at the harbour, the oven in his bakery, and the night sky."
    _, summary = chosen([coming, *(turn(subject, rng) for subject in FOUR for _ in range(40))])

    assert summary[0] == coming


def test_text_without_punctuation_gives_short_stretches():
    rng = random.Random(0)
    words = " ".join(turn(subject, rng) for subject in FOUR for _ in range(3)).lower().replace(".", "").replace(",", "")
    _, summary = chosen([words])

    assert len(summary) == 3 and all(each in words and len(each.split()) <= 30 for each in summary)


def test_an_initial_ends_no_sentence():
    said = "The harbour wall was opened by John F. Kennedy and the U.S. Navy in the winter."

    assert next(iter(chosen([said]))) == [said]
