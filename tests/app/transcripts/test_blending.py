import random
from dataclasses import replace
from itertools import pairwise

import pytest

from castsearch.transcripts.blending import HeardSpan, Protected, blend
from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.speech.words import Word, to_cues
from castsearch_ingest.time_map import time_at, unpack

TALK = "the ferry left the harbour at dawn and came back with forty sheep and one very tired farmer on board"


def said(text, start=0, probability=0.9):
    words = [f" {word}" for word in text.split()] if text.isascii() else text.split()
    return [Word(word, start + 400 * at, start + 400 * at + 350, probability) for at, word in enumerate(words)]


def first_pass(*turns):
    return cut_into_segments(to_cues([w for turn in turns for w in turn], [n for n, t in enumerate(turns) for _ in t]))


def texts(first, *spans, **protected):
    blended = blend(first, [HeardSpan(84_000 * n, words) for n, words in enumerate(spans, 1)], Protected(**protected))
    return blended and [part.text for part in blended.segments]


def time_of(part, word):
    return time_at(part.text, part.time_map, part.text.index(word))


def test_new_words_go_into_the_old_turns_and_words_that_stay_keep_their_times():
    first = first_pass(said("Where is the fairy?"), said("It left at don.", 2000))
    second = said("Where is the ferry?", 120) + said("Oh, it left at dawn.", 1750)
    one, two = blend(first, [HeardSpan(9000, second)], Protected()).segments
    assert [(one.speaker, one.text), (two.speaker, two.text)] == [
        ("Speaker 1", "Where is the ferry?"),
        ("Speaker 2", "Oh, it left at dawn."),
    ]
    assert [one.start, time_of(one, "ferry"), two.start, time_of(two, "left")] == [0, 1200, 1750, 2400]


def test_a_time_that_was_far_out_is_put_right():
    first = first_pass(said("Welcome") + said("to the show.", 20_400))
    (part,) = blend(first, [HeardSpan(84_000, said("Welcome to the show.", 20_000))], Protected()).segments
    assert part.start == 20_000


@pytest.mark.parametrize("poorer", [[], said("the ferry left"), said("a b c d e f g h i j " * 9, probability=0.3)])
def test_the_first_text_stays_where_the_second_is_much_poorer(poorer):
    assert texts(first_pass(said(TALK)), poorer) is None
    first = first_pass(said(TALK), said("Good knight.", 90_000))
    assert texts(first, poorer, said("Good night.", 90_000)) == [TALK, "Good night."]


def test_a_stretch_that_the_second_pass_skipped_keeps_its_words():
    before, after = said(f"{TALK} " * 2), said(f"{TALK} " * 2, 40_000)
    missed = "Then the engine stopped and we drifted towards the rocks for an hour."
    first = first_pass(before + said(missed, 25_000) + after + said("Good knight.", 60_000))
    assert texts(first, before + after + said("Good night.", 60_000)) == [
        f"{TALK} {TALK} {missed} {TALK} {TALK} Good night."
    ]


def test_a_short_text_is_not_lost_but_a_stock_phrase_in_a_long_one_may_go():
    assert texts(first_pass(said("Call me back.")), said("Call")) is None
    first = first_pass(said(TALK, 70_000) + said("Thank you.", 90_000))
    assert texts(first, said(TALK, 70_000), []) == [TALK]


def test_a_sure_second_pass_replaces_nonsense():
    assert texts(first_pass(said("Dee fair is vague.")), said("Die Faehre ist weg.")) == ["Die Faehre ist weg."]


def test_corrected_words_stay_and_deleted_ones_do_not_come_back():
    first = first_pass(said("Ask Sweynheim on") + said("if it brakes", 2400))
    second = said("Ask swine hime on 555 0100 if it breaks")
    assert texts(first, second, corrected={1, 2, 3}) == ["Ask Sweynheim on if it breaks"]


def test_a_respelled_word_stays_unless_the_rule_will_put_it_right_again():
    first, rule = first_pass(said("Ask Sweynheim now")), {1: {"swineheim"}}
    assert texts(first, said("Ask Svenheim now."), respelled=rule) == ["Ask Sweynheim now."]
    assert texts(first, said("Ask Swineheim now."), respelled=rule) == ["Ask Swineheim now."]


def test_text_without_spaces_is_blended_by_character():
    first = first_pass(said("我们 明天 去 背景 开会。"))
    assert texts(first, said("我门 明天去 北京 开会。"), corrected={0, 1}) == ["我们明天去北京开会。"]


def test_a_segment_is_cut_only_if_it_has_doubled():
    first = first_pass(said(f"{TALK} " * 9))
    assert [len(texts(first, said(f"{TALK} " * times))) for times in (15, 25)] == [1, 3]


@pytest.mark.parametrize("seed", range(30))
def test_any_second_pass_leaves_the_same_segments_in_order_with_all_its_words(seed):
    rng = random.Random(seed)
    truth = said(" ".join(rng.choices(TALK.split(), k=400)))

    def misheard():
        kept = (word for word in truth if rng.random() > 0.05)
        moved = (replace(word, start=word.start + rng.randrange(300)) for word in kept)
        return [replace(word, text=" um") if rng.random() < 0.1 else word for word in moved]

    quick, better = misheard(), misheard()
    first = first_pass(*(quick[a:b] for a, b in pairwise([0, *sorted(rng.sample(range(5, 350, 5), 12)), 400])))
    spans = [HeardSpan(end, [w for w in better if end - 80_000 <= w.start < end]) for end in (80_000, 160_000)]
    parts = blend(first, spans, Protected()).segments
    assert [(each.speaker, each.continues) for each in parts] == [(each.speaker, each.continues) for each in first]
    assert " ".join(part.text for part in parts) == "".join(word.text for word in better).strip()
    times = [time for part in parts for _, time in unpack(part.time_map)]
    assert times == sorted(times)
    assert all(abs(new.start - old.start) < 2000 for new, old in zip(parts, first, strict=True))
