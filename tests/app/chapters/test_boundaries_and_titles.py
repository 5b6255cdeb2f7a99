import random
import re
from itertools import accumulate, cycle, islice, pairwise

import numpy as np
import pytest

from castsearch.chapters.boundaries import SHORTEST_CHAPTER, chapter_starts, find_candidates, fitted_weights
from castsearch.chapters.evidence import gather_evidence, pauses, possible_starts
from castsearch.chapters.talk import TalkReader
from castsearch.chapters.titles import LONGEST_TITLE, title_chapters
from castsearch_ingest.cues import Cue
from castsearch_ingest.segments import cut_into_segments
from tests.subjects import FOUR, SUBJECTS, turn

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def read(cues, language="en"):
    return TalkReader(language).read(cut_into_segments(cues))


def timed(lines, speakers=(None,), pause_before=()):
    cues, clock = [], 0
    for at, (line, speaker) in enumerate(zip(lines, cycle(speakers))):
        clock += 4_000 * (at in pause_before)
        cues.append(Cue(line, clock, clock := clock + 70 * (len(line) + 1), speaker))
    return cues


def subjects_in_turn(subjects, turns=10):
    rng = random.Random(0)
    parts = [[turn(subject, rng) for _ in range(turns)] for subject in subjects]
    return [line for part in parts for line in part], [0, *accumulate(len(" ".join(p).split()) for p in parts[:-1])]


def captions(lines):
    words = " ".join(lines).split()
    return [" ".join(words[at : at + 7]) for at in range(0, len(words), 7)]


def bare(lines):
    return [re.sub("[.,]", "", line).lower() for line in lines]


def titles(text, starts=(0,), names=()):
    talk = read([Cue(text)])
    return title_chapters(talk, starts, np.full(len(talk.term_names), 1e-4), names)


FORMS = {
    "turns": lambda lines: timed(lines, ("Ana", "Bo")),
    "monologue": timed,
    "untimed": lambda lines: [Cue(line) for line in lines],
    "captions": lambda lines: timed(captions(lines)),
    "captions without punctuation": lambda lines: timed(captions(bare(lines))),
    "one run of words": lambda lines: [Cue(" ".join(bare(lines)))],
}


@pytest.mark.parametrize("form", FORMS)
def test_changes_of_subject_are_found_in_any_form_of_transcript(form):
    lines, truth = subjects_in_turn(FOUR)

    assert chapter_starts(read(FORMS[form](lines)), fitted_weights()) == pytest.approx(truth, abs=15)


def test_a_very_long_episode_is_divided_in_parts_with_the_same_result():
    lines, truth = subjects_in_turn(list(islice(cycle(SUBJECTS), 70)))

    assert chapter_starts(read(timed(lines, ("Ana", "Bo"))), fitted_weights()) == pytest.approx(truth, abs=15)


def test_a_short_episode_is_one_chapter():
    lines, _ = subjects_in_turn(FOUR[:3], turns=1)

    assert chapter_starts(read(timed(lines)), fitted_weights()) == [0]


def test_chinese_is_divided_and_titled_in_its_own_words():
    rng, subjects = random.Random(0), ["港口 帆船 潮汐 船长 海浪 灯塔", "面包 烤箱 酵母 黄油 蛋糕 奶油"]
    parts = ["".join("的".join(rng.sample(each.split(), 3)) + "。" for _ in range(90)) for each in subjects]
    segments = cut_into_segments(timed(parts))
    talk = TalkReader("zh").read(segments)

    starts = chapter_starts(talk, fitted_weights())

    position, offset = talk.locate(starts[-1])
    assert len(starts) == 2
    assert sum(len(each.text) for each in segments[:position]) + offset == pytest.approx(len(parts[0]), abs=20)
    for title, part in zip(title_chapters(talk, starts, np.full(len(talk.term_names), 1e-4), ()), parts, strict=True):
        assert all(phrase in part for phrase in title.split(", "))


def test_a_silence_makes_the_likeliest_start_where_words_say_nothing():
    lines = ["The tide turns and the harbour fills with the water again."] * 120
    talk = read(timed(lines, pause_before={70}))
    places = possible_starts(talk)

    assert places[pauses(talk, places) > 0.2].tolist() == [770]
    candidates = find_candidates(talk, fitted_weights().starts)
    assert candidates.bounds[1 + candidates.scores[1:-1].argmax()] == 770


def test_talking_over_someone_leaves_no_silence():
    cues = [Cue("One two three four.", 0, 9_000, "A"), Cue("Yes.", 1_000, 1_500, "B"), Cue("Five.", 9_000, 9_500, "A")]

    assert pauses(read(cues), np.array([5])).tolist() == [0]


def test_there_is_a_weight_for_each_kind_of_evidence_and_no_other():
    talk = read(timed(subjects_in_turn(FOUR)[0]))

    assert gather_evidence(talk, possible_starts(talk)).keys() == fitted_weights().starts.keys()


@pytest.mark.parametrize("seed", range(40))
def test_any_text_gets_ordered_chapters_with_titles(seed):
    rng = random.Random(seed)
    pool = [
        "the",
        "tide.",
        "?",
        "—",
        "42",
        "next",
        "日本語",
        "🙂",
        "x" * 300,
        '"keel',
        "a\nb",
        "'s",
        "Café",
        "://",
        ".",
    ]
    words = rng.sample(pool, rng.randint(1, 6))
    lines = [" ".join(rng.choices(words, k=rng.choice([1, 3, 80, 400]))) for _ in range(rng.randint(1, 30))]
    speakers = [f"Voice {number}" for number in range(rng.choice([1, 2, 40]))]
    talk = read([Cue("Hello.", 0, 1), *(timed(lines, speakers) if seed % 2 else map(Cue, lines))])

    starts = chapter_starts(talk, fitted_weights())
    found = title_chapters(talk, starts, np.full(len(talk.term_names), 1e-4), ())

    assert starts[0] == 0
    assert len(starts) == 1 or all(b - a >= SHORTEST_CHAPTER for a, b in pairwise([*starts, len(talk)]))
    assert all(0 < len(title) <= LONGEST_TITLE and "\n" not in title for title in found)


def test_a_title_has_whole_phrases_as_they_are_spelled_and_leaves_out_speakers():
    text = """So Marisol, the heat pump arrived. A heat pump needs room, Marisol. We ordered the heat pump from
        McAllister, and McAllister's van came. Thanks, Marisol. I really like McAllister."""

    assert titles(" ".join(text.split()), names={"en:marisol"})[0].startswith("Heat pump and McAllister")


def test_a_heading_that_is_read_out_is_the_title_but_a_quoted_remark_is_not():
    assert titles('Our next item is "Ferry fares rise again". They go up in May.') == ["Ferry fares rise again"]
    assert titles('He said "get off my boat" to the pilot. The pilot left.')[0].startswith("Pilot")


def test_a_chapter_without_a_subject_is_titled_by_its_first_words():
    assert titles("Yeah, okay. Thanks.") == ["Yeah, okay. Thanks"]


def test_a_bulletin_gets_a_chapter_a_story_and_a_brief_talk_stays_whole():
    stories, truth = subjects_in_turn(SUBJECTS, turns=2)
    talk, _ = subjects_in_turn(["opera"], turns=12)

    assert chapter_starts(read(timed(captions(stories))), fitted_weights()) == pytest.approx(truth, abs=15)
    assert chapter_starts(read(timed(captions(talk))), fitted_weights()) == [0]


def test_one_subject_word_in_much_filler_is_one_chapter():
    assert chapter_starts(read([Cue("Harbour. " + "Yeah, so it is. " * 200)]), fitted_weights()) == [0]


@pytest.mark.parametrize("dash", ["--", "—", "–", "...", "…"])
def test_a_dash_parts_the_words_of_a_title_and_a_hyphen_does_not(dash):
    assert titles(f"In the recession{dash}we were the part-time.") == ["Part-time and recession"]


def test_a_good_phrase_is_not_padded_with_stray_words():
    assert titles("The heat pump is here. " * 6 + "It came in the car with my dad.") == ["Heat pump"]


def test_a_title_has_two_parts_at_most():
    assert titles("The tide and the mast and the keel. " * 4) == ["Tide and mast"]


def test_a_typed_dash_is_not_left_in_a_title():
    assert titles("Yeah--okay, so --") == ["Yeah – okay, so"]
    assert titles('Our next item is "Fares--up again".') == ["Fares – up again"]
