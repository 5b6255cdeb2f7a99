import random
import re
from dataclasses import replace
from itertools import accumulate, cycle, islice, pairwise

import numpy as np
import pytest

from castsearch.chapters.boundaries import SHORTEST_CHAPTER, chapter_starts, find_candidates, fitted_weights
from castsearch.chapters.evidence import gather_evidence, pauses, possible_starts
from castsearch.chapters.salience import Salience
from castsearch.chapters.talk import TalkReader
from castsearch.chapters.titles import LONGEST_TITLE, fitted_title_weights, title_chapters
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


def titles_of(talk, starts=(0,), encode=None):
    return title_chapters(
        talk, Salience(talk, starts, np.full(len(talk.term_names), 1e-4)), encode, fitted_title_weights()
    )


def titles(text, speaker=None):
    return titles_of(read([Cue(text, speaker=speaker)]))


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
    for title, part in zip(titles_of(talk, starts), parts, strict=True):
        assert title in part


def test_a_silence_makes_the_likeliest_start_where_words_say_nothing():
    lines = ["The tide turns and the harbour fills with the water again."] * 120
    talk = read(timed(lines, pause_before={70}))
    places = possible_starts(talk)

    assert places[pauses(talk, places) > 0.2].tolist() == [770]
    candidates = find_candidates(talk, fitted_weights()["plain"].starts)
    assert candidates.bounds[1 + candidates.scores[1:-1].argmax()] == 770


def test_talking_over_someone_leaves_no_silence():
    cues = [Cue("One two three four.", 0, 9_000, "A"), Cue("Yes.", 1_000, 1_500, "B"), Cue("Five.", 9_000, 9_500, "A")]

    assert pauses(read(cues), np.array([5])).tolist() == [0]


def test_there_is_a_weight_for_each_kind_of_evidence_and_no_other():
    talk = read(timed(subjects_in_turn(FOUR)[0]))

    assert gather_evidence(talk, possible_starts(talk)).keys() == fitted_weights()["plain"].starts.keys()
    embedded = replace(talk, meanings=np.eye(len(talk.segment_offsets), dtype=np.float32))
    assert gather_evidence(embedded, possible_starts(talk)).keys() == fitted_weights()["embedded"].starts.keys()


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

    if seed % 3:  # Every passage may have the same vector.
        talk = replace(talk, meanings=np.eye(4, dtype=np.float32)[np.arange(len(talk.segment_offsets)) % (seed % 3)])

    starts = chapter_starts(talk, fitted_weights())
    found = titles_of(talk, starts, lambda text: np.eye(4)[len(text) % 4])

    assert starts[0] == 0
    assert len(starts) == 1 or all(b - a >= SHORTEST_CHAPTER for a, b in pairwise([*starts, len(talk)]))
    assert all(0 < len(title) <= LONGEST_TITLE and "\n" not in title for title in found)


def test_a_title_is_a_whole_phrase_and_not_a_speakers_name():
    text = """So Marisol, the heat pump arrived. A heat pump needs room, Marisol. We ordered the heat pump from
        McAllister, and McAllister's van came. Thanks, Marisol. I really like McAllister."""

    assert titles(" ".join(text.split()), "Marisol Quine") == ["Heat pump"]


def test_a_heading_that_is_read_out_is_the_title_but_a_quoted_remark_is_not():
    assert titles('Our next item is "Ferry fares rise again". They go up in May.') == ["Ferry fares rise again"]
    assert titles('The next pilot is like, "get off my boat" all day. The pilot left.') == ["Pilot"]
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
    assert titles(f"The recession came. In the recession{dash}banks fell.") == ["Recession"]
    assert titles("We took on part-time staff.") == ["Part-time staff"]


def test_a_good_phrase_is_not_padded_with_stray_words():
    assert titles("The heat pump is here. " * 6 + "It came in the car with my dad.") == ["Heat pump"]


def test_a_typed_dash_is_not_left_in_a_title():
    assert titles("Yeah--okay, so --") == ["Yeah – okay, so"]
    assert titles('Our next item is "Fares--up again".') == ["Fares – up again"]


def test_a_title_is_a_noun_phrase_however_often_a_verb_is_said():
    assert titles("We are needing it, and they are needing it. " * 5 + "I mean the sea wall.") == ["Sea wall"]


def test_a_short_question_is_the_title_if_it_names_the_subject_and_stands_alone():
    answer = " A heat pump moves warmth. The heat pump is quiet. We like our heat pump."

    assert titles("So, how does a heat pump work?" + answer) == ["How does a heat pump work?"]
    assert titles("How does that heat pump work?" + answer) == ["Heat pump"]
    assert titles("How are you?" + answer) == ["Heat pump"]


def test_two_chapters_on_one_subject_get_different_titles():
    text = "The heat pump is in the cellar. We like the heat pump."

    assert titles_of(read([Cue(f"{text} {text}")]), [0, 12]) == ["Heat pump", "Cellar"]


@pytest.mark.parametrize("meant", ["sea wall", "bread oven"])
def test_meaning_decides_between_phrases_that_are_used_alike(meant):
    talk = read([Cue("Yes, it is so. " * 80 + "We saw the sea wall and the bread oven. " * 3)])
    talk = replace(talk, meanings=np.tile(np.float32([1, 0]), (len(talk.segment_offsets), 1)))

    found = titles_of(talk, encode=lambda text: np.eye(2)[int(text != meant)])

    assert found == [meant.capitalize()]


def test_only_a_brief_greeting_that_opens_a_long_episode_is_an_introduction():
    lines, _ = subjects_in_turn(SUBJECTS)
    greeted, plain = (read(timed([f"{opening} The tide is high today.", *lines])) for opening in ("Welcome.", "Right."))

    assert titles_of(greeted, [0, 80])[0] == "Introduction"
    assert "Introduction" not in titles_of(plain, [0, 80]) + titles_of(greeted, [0, 1_500])


def test_embeddings_part_subjects_that_share_their_words():
    lines, _ = subjects_in_turn(["sailing"], turns=48)
    talk = read(timed(lines, ("Ana", "Bo")))
    halves = replace(talk, meanings=np.eye(2, dtype=np.float32)[np.arange(48) // 24])
    middle = talk.segment_bounds[24]

    assert middle in chapter_starts(halves, fitted_weights())
    assert middle not in chapter_starts(talk, fitted_weights())


def test_a_hosts_question_on_something_new_is_a_likelier_start_than_one_that_follows_up():
    def score(question):
        lines = [line for _ in range(6) for line in ("And what happened then?", turn("sailing", random.Random(1)))]
        talk = read(timed([*lines, question, lines[1], *lines], ("Ana", "Bo")))
        candidates = find_candidates(talk, fitted_weights()["plain"].starts)
        return candidates.scores[np.abs(candidates.bounds - talk.segment_bounds[12]).argmin()]

    assert (
        score("You wrote about your childhood. Can you tell me about your father?") > score("But was it so, then?") + 1
    )


def test_a_teaser_before_the_greeting_is_no_chapter_of_its_own():
    def first_starts(opening):
        teaser, (lines, _) = subjects_in_turn(["opera"], turns=4)[0], subjects_in_turn(FOUR * 3)
        asked = [line.replace(".", "?", 1) for line in lines]
        return chapter_starts(
            read(timed([*teaser, f"{opening} {asked[0]}", *asked[1:]], ("Ana", "Bo"))), fitted_weights()
        )

    assert first_starts("Right.")[1] < 400 < first_starts("Welcome.")[1]
