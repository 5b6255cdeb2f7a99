import random

import pytest

from castsearch.search.sentences import MOST_SHOWN_WORDS, sentences
from castsearch.search.snippets import closing_question, densest_window, merge_spans, snippet

WORDS = ["tide", "gull", "reef", "kelp", "foam", "crab", "dock", "salt", "wind", "rock"]


def shown_of(text, marks):
    highlights = merge_spans(text, marks)
    return snippet(text, densest_window(text, highlights, []), highlights)


def test_a_snippet_is_a_short_stretch_of_whole_words_around_a_highlight():
    rng = random.Random(5)
    for _ in range(300):
        words = rng.choices(WORDS, k=rng.randint(1, 200))
        text, chosen = " ".join(words), rng.sample(range(len(words)), min(len(words), 3))
        shown = shown_of(text, [(5 * at, 5 * at + 4) for at in chosen])

        assert len(shown.text.split()) <= MOST_SHOWN_WORDS
        assert f" {shown.text.strip('…')} " in f" {text} "
        assert shown.highlights
        assert {word for a, b in shown.highlights for word in shown.text[a:b].split()} <= {words[at] for at in chosen}


def test_where_there_is_punctuation_a_snippet_is_whole_sentences():
    rng = random.Random(6)
    for _ in range(200):
        parts = [
            " ".join(rng.choices(WORDS, k=rng.randint(1, 60))) + rng.choice(".?!") for _ in range(rng.randint(1, 8))
        ]
        at = rng.randrange(len(parts))
        parts[at] = f"walrus {parts[at]}"
        text = " ".join(parts)
        shown = shown_of(text, [(text.index("walrus"), text.index("walrus") + 6)]).text

        assert parts[at] in shown and len(shown.split()) <= MOST_SHOWN_WORDS
        assert shown in {" ".join(parts[first:beyond]) for first in range(at + 1) for beyond in range(at + 1, 9)}


@pytest.mark.parametrize("text", ["潮" * 900, "x" * 3000, "潮の話です。" * 90])
def test_a_text_without_spaces_is_cut_too(text):
    shown = shown_of(text, [(500, 502)])

    assert len(shown.text) < len(text) / 3 and shown.highlights


def test_an_abbreviation_or_a_decimal_point_ends_no_sentence():
    text = "Dr. Raman paid 3.5 million. “Why?” Nobody knows"

    assert [text[a:b] for a, b in sentences(text, 70)] == ["Dr. Raman paid 3.5 million.", "“Why?”", "Nobody knows"]


@pytest.mark.parametrize(
    ("turn", "line"),
    [
        ("So. " * 40 + "You gave up diesel. Why is that?", "So. " * 21 + "You gave up diesel. Why is that?"),
        ("Why is that? Go on.", "Why is that?"),
        ("Why is that? " + "I have a view of my own. " * 4, None),
        ("That is all.", None),
    ],
)
def test_the_line_above_a_reply_is_the_question_that_ends_the_turn_before(turn, line):
    assert closing_question(turn) == line
