import pytest

from castsearch.speakers.introductions import guess_names
from castsearch_ingest.cues import Cue

ANSWER = "We rebuilt the sea wall over two winters, and it has held against every storm since."


def names(*turns, people=None):
    return {
        each.label: each.name for each in guess_names([Cue(text, speaker=who) for who, text in turns], people or {})
    }


def test_a_host_names_themselves_and_their_guest():
    opening = "Welcome back. I'm Marisol Quine, and my guest today is Dr. Tobias Wrenfield."

    assert names(("A", opening), ("B", ANSWER)) == {"A": "Marisol Quine", "B": "Tobias Wrenfield"}


def test_a_first_name_is_completed_from_the_feed():
    assert names(("A", "Hi, I'm Zoe."), ("B", ANSWER), people={"Zoë Marsh": "host"}) == {"A": "Zoë Marsh"}


def test_the_feeds_host_is_the_voice_that_asks():
    people = {"Marisol Quine": "host", "Tobias Wrenfield": "guest", "Ed Itor": "editor"}

    assert names(("B", ANSWER), ("A", "How long did it take?"), ("B", ANSWER), people=people) == {
        "A": "Marisol Quine",
        "B": "Tobias Wrenfield",
    }


def test_guests_are_told_apart_by_who_answers_to_a_name():
    people = {"Ada Lovell": "guest", "Tobias Wrenfield": "guest"}
    exchange = [("A", "Ada, what did you do?"), ("C", ANSWER), ("A", "And what about you, Tobias?"), ("B", ANSWER)]

    assert names(*exchange * 3, people=people) == {"C": "Ada Lovell", "B": "Tobias Wrenfield"}


@pytest.mark.parametrize("said", ["I'm Scottish, you know.", "I'm Ada's brother.", "I am sure.", "We love Leith."])
def test_no_name_is_made_of_other_words(said):
    assert names(("A", said), ("B", ANSWER)) == {}


def test_two_guests_who_fit_one_voice_leave_it_unnamed():
    assert names(("A", "I'm joined by Ada Lovell, and also here with Tobias Wrenfield."), ("B", ANSWER)) == {}


def test_a_name_that_a_speaker_has_is_given_to_no_other():
    assert names(("Ada Lovell", ANSWER), ("B", "I'm Ada Lovell, she told me.")) == {}


def test_a_transcript_without_speakers_gets_no_names():
    assert names((None, "I'm Ada Lovell."), people={"Ada Lovell": "host"}) == {}
