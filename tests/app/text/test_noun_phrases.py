import random

import numpy as np
import pytest

from castsearch.text.noun_phrases import find_noun_phrases, phrase_text
from castsearch.text.word_classes import ADJECTIVE, NAME, NOUN, OTHER, word_classes


def phrases(text, language="en", whole=True):
    words = text.split()
    found = find_noun_phrases(words, language)
    chosen = found.whole | (not whole)
    return {phrase_text(words[a:b]) for a, b in zip(found.starts[chosen], found.stops[chosen], strict=True)}


def test_a_word_is_classed_by_its_neighbours():
    assert word_classes(["We", "plan", "to", "ship", "the", "new", "plan", "to", "Leith."]).tolist() == [
        *[OTHER] * 5,
        *(ADJECTIVE, NOUN, OTHER, NAME),
    ]


def test_an_unknown_word_is_classed_by_its_ending_and_its_place():
    classes = word_classes(["They", "were", "glorping", "the", "frobnication."])

    assert (classes[2], classes[4]) == (OTHER, NOUN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We are needing a trillion litres, so we ordered the heat pump.", {"litres", "heat pump"}),
        ("She wrote about the price of bread.", {"price", "bread", "price of bread"}),
        ("They landed with Apollo 11 and came back.", {"Apollo 11"}),
        ("We met John F. Kennedy.", {"John F. Kennedy"}),
        ("They are the voices Dr. King heard.", {"voices", "King"}),
        ("I like the baker's oven.", {"baker's oven"}),
        ("It was a really big thing.", set()),
        ("Go to example.org/ferries or write to pilot@example.org.", set()),
        ("We lost the heat, pump and boiler.", {"heat", "pump", "boiler"}),
    ],
)
def test_only_noun_phrases_are_found(text, expected):
    assert phrases(text) == expected


def test_a_phrase_has_parts_but_a_name_is_cut_only_to_its_last_word():
    assert phrases("We fitted a heat pump.", whole=False) == {"heat", "pump", "heat pump"}
    assert phrases("I read the New York Times.", whole=False) == {"New York Times", "Times"}


def test_the_forms_of_a_phrase_share_a_key():
    words = ["Heat", "pumps", "are", "dear,", "but", "my", "heat", "pump", "was", "cheap."]
    found = find_noun_phrases(words, "en")

    assert found.starts[found.whole].tolist() == [0, 6]
    assert len(set(found.keys[found.whole])) == 1


def test_no_phrase_crosses_a_break():
    found = find_noun_phrases(["we", "saw", "the", "heat", "pump"], "en", np.arange(5) == 4)

    assert (found.stops - found.starts).tolist() == [1, 1]


def test_another_language_gets_runs_of_subject_words():
    assert phrases("Wir bauen eine neue Wärmepumpe in den Keller.", "de") >= {"Wärmepumpe", "Keller"}


@pytest.mark.parametrize("seed", range(30))
def test_any_words_give_phrases_within_the_text(seed):
    rng = random.Random(seed)
    pool = ["the", "tide.", "?", "—", "42", "of", "日本語", "🙂", "x" * 300, "Leith", "a\nb", "'s", "harbour", ""]
    words = rng.choices(pool, k=rng.choice([0, 1, 2, 50]))

    found = find_noun_phrases(words, rng.choice(["en", "fr"]))

    assert ((found.starts >= 0) & (found.starts < found.stops) & (found.stops <= len(words))).all()
