import random
from itertools import pairwise

import pytest
from wordfreq import top_n_list

from castsearch_ingest.alignment.placing import align
from castsearch_ingest.speech.words import Word
from castsearch_ingest.time_map import time_at, unpack

VOCABULARY = [word for word in top_n_list("en", 3000) if word.isalpha()]
WORD_MS = 400


def say(*parts):
    """Each word takes 400 ms, and a number is a silence."""
    words, time = [], 0
    for part in parts:
        for word in part.split() if isinstance(part, str) else ():
            words.append(Word(f" {word}", time, time := time + WORD_MS))
        time += part if isinstance(part, int) else 0
    return words, time


def talk(chance, count):
    return chance.choices(VOCABULARY, [1 / rank for rank in range(1, len(VOCABULARY) + 1)], k=count)


def starts(text, times):
    return [time_at(text, times.time_map, at) for at in range(len(text)) if text[at - 1 : at] in ("", " ")]


def test_words_take_the_times_at_which_they_were_heard_whatever_their_case_and_marks():
    text = "“Well-known café owners,” she said, “are RARE.”"
    (times,) = align([text], *say(2000, "well known cafe owners she said", 1000, "are rare."))
    assert starts(text, times) == [2000, 2800, 3200, 3600, 4000, 5400, 5800]
    assert (times.margin, unpack(times.time_map)[-1]) == (0, (len(text), 6200))


def test_misheard_words_beside_an_ad_stay_with_their_own_sentences():
    texts = ["We sailed all night to reach Kestlemere.", "Ysolde was the first to see the light."]
    ad = "the best mattress that you will ever own was the first to come in a box so order it today"
    words, end = say("we sailed all night to reach castle", ad, "older was the first to see the light")
    before, after = align(texts, words, end)
    assert starts(texts[0], before)[-1] == 6 * WORD_MS
    assert starts(texts[1], after)[0] == pytest.approx(end - 8 * WORD_MS, abs=300)


def test_a_word_does_not_begin_in_the_pause_that_it_was_given():
    words, end = say("we left at noon", 1200, "and came back late")
    words[4] = Word(" and", words[3].end, words[4].end)
    text = "We left at noon and came back late."
    assert starts(text, align([text], words, end)[0])[4] == pytest.approx(2800, abs=200)


def test_an_unheard_turn_that_could_lie_on_either_side_of_a_break_is_an_estimate():
    texts = ["That was all for the day.", "Mm-hm.", "The boat came back at dawn."]
    times = align(texts, *say(texts[0], 30_000, texts[2]))
    assert [each.margin for each in times] == [0, 30_000, 0]


def test_a_word_that_also_opens_the_ad_is_placed_after_it():
    text = "That was all for the day. The boat came back at dawn."
    words, end = say("that was all for the day the mattress of your dreams is here now the boat came back at dawn")
    assert starts(text, align([text], words, end)[0])[6] == end - 6 * WORD_MS


def test_a_note_in_brackets_takes_no_time_from_the_words_around_it():
    text = "and then we met [a very long laugh] Quillfeather down by the old mill"
    (times,) = align([text], *say("and then we met kwilfe down by the old mill"))
    assert starts(text, times)[8] == 4 * WORD_MS


def test_text_that_is_not_said_is_marked_as_estimated_and_moves_no_other():
    chance = random.Random(1)
    header, first, cut, second, untyped = (" ".join(talk(chance, count)) for count in (100, 40, 60, 40, 500))
    words, end = say(first, second, untyped)
    times = align([header, first, cut, second], words, end)
    assert [bool(each.margin) for each in times] == [True, False, True, False]
    assert starts(second, times[3]) == [WORD_MS * at for at in range(40, 80)]


def test_a_script_without_spaces_is_aligned_by_character():
    text = "今天早上，港口的渡轮因为大雾停航了。"
    words = [
        Word(each, 1000 * at, 1000 * at + 600)
        for at, each in enumerate(["今天", "早上", "港口", "的", "度轮", "因为", "大雾"])
    ]
    (times,) = align([text], words, 9000)
    assert [time_at(text, times.time_map, text.index(each)) for each in "港口渡大"] == [2000, 2300, 4000, 6000]


def test_a_passage_that_is_said_many_times_is_followed_through_every_time():
    passage = " ".join(talk(random.Random(2), 30))
    times = align([passage] * 60, *say(*[passage] * 60))
    assert [unpack(each.time_map)[0][1] for each in times] == [30 * WORD_MS * at for at in range(60)]


@pytest.mark.parametrize("seed", range(10))
def test_other_speech_or_none_is_not_aligned(seed):
    chance = random.Random(seed)
    text = " ".join(talk(chance, chance.choice([12, 60, 600])))
    assert align([text], *say(" ".join(talk(chance, 600)))) is None
    assert align([text], [], 5000) is None


@pytest.mark.parametrize("seed", range(10))
def test_with_a_quarter_misheard_and_ads_between_turns_nearly_all_words_are_within_half_a_second(seed):
    chance = random.Random(seed)
    texts, heard, truth = [], [], []
    for _ in range(20):
        heard += talk(chance, chance.choice([0, 0, 0, 80]))
        turn = talk(chance, chance.randint(10, 60))
        texts.append(" ".join(turn) + ".")
        truth += [WORD_MS * (len(heard) + at) for at in range(len(turn))]
        heard += [word if chance.random() > 0.25 else chance.choice(VOCABULARY) for word in turn]
    words, end = say(" ".join(heard))
    times = align(texts, words, end)
    found = [start for text, own in zip(texts, times, strict=True) for start in starts(text, own)]
    assert sum(abs(at - true) <= 500 for at, true in zip(found, truth, strict=True)) >= 0.97 * len(truth)
    assert found == sorted(found) and found[-1] <= end
    assert all(a[0] < b[0] for each in times for a, b in pairwise(unpack(each.time_map)))
