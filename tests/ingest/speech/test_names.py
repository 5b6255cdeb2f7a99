from dataclasses import replace

import pytest

from castsearch_ingest.speech.names import suspected_names, take_names
from castsearch_ingest.speech.recognition import recognise_span
from castsearch_ingest.speech.whisper import Guess
from tests.sounds import MORNING, tiny_model


def said(text):
    """A word takes 100 ms, and 100 more for each + after it. One that ends in ~ is doubted."""
    guesses, time = [], 0
    for word in text.split():
        end = time + 100 * (1 + word.count("+"))
        guesses.append(Guess(f" {word.strip('+~')}", time, end, 0.3 if word.endswith("~") else 0.95))
        time = end
    return guesses


@pytest.mark.parametrize(
    ("text", "suspected"),
    [
        ("we met Castle~ Mere there", ["Kestlemere"]),
        ("ask Filippa about it", ["Philippa"]),
        ("we met in Kestlemere~ and Kestlemere's~ hall", []),
        ("we met in Kestlemere and Kestle~ Mere", ["Kestlemere"]),
        ("the castle was mere rubble", []),
        ("she moved to Australia", []),
    ],
)
def test_a_window_is_read_again_only_for_a_name_that_may_be_misheard_in_it(text, suspected):
    assert suspected_names(said(text), ["Austria", "Kestlemere", "Philippa"]) == suspected


@pytest.mark.parametrize(
    ("prompted", "expected"),
    [
        ("in Kestlemere+ It poured", "In “Kestlemere.” It rained."),
        ("In Kestlemere+", "In “Kestlemere.” It rained."),
        ("Kestlemere Kestlemere+ Kestlemere Kestlemere Kestlemere", "In “Kestlemere.” It rained."),
        ("Kestlemere++++", "In “Kestlemere.” It rained."),
        ("Dans le château il pleuvait", "In “Castle Mere.” It rained."),
        ("", "In “Castle Mere.” It rained."),
    ],
)
def test_nothing_but_the_name_is_taken_from_a_prompted_reading(prompted, expected):
    guesses = take_names(said("In “Castle Mere.” It rained."), said(prompted), ["Kestlemere"])
    assert "".join(guess.text for guess in guesses).strip() == expected
    assert [guess.start for guess in guesses[1:]] == [guess.end for guess in guesses[:-1]]


@pytest.mark.parametrize(("heard", "replaced"), [("Donna Watson", False), ("Dayna Willson", True)])
def test_a_name_that_is_unlikely_without_the_prompt_replaces_only_another_spelling_of_itself(heard, replaced):
    prompted = [replace(guess, probability=0.02) for guess in said("Dana Wilson")]
    assert (take_names(said(heard), prompted, ["Dana Wilson"])[1].text == " Wilson") == replaced


def test_a_known_name_is_spelled_right_and_no_other_word_changes():
    plain, told = (
        "".join(word.text for word in recognise_span(MORNING, 6500, 14_000, tiny_model(), "en", names).words)
        for names in ((), ["Ouagadougou", "Kestlemere", "Thibodeaux"])
    )
    assert "Kestlemere" not in plain
    before, after = told.split("Kestlemere")
    assert before.endswith("town of ")
    assert plain.startswith(before)
    assert plain.endswith(after)
