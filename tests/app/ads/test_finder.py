import random
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castsearch.ads.finder import find_ads
from castsearch.ads.groups import in_groups
from castsearch_ingest.cues import Cue
from castsearch_ingest.segments import cut_into_segments
from tests.ads import INTRO, OUTRO, READ, chat, text_between

UNANNOUNCED = (
    "Is your kettle slow? Emberline boils in forty seconds and keeps your water at the perfect heat. "
    "Thousands of customers trust Emberline every morning. Emberline offers free shipping and easy returns. "
    "Go to emberline.com/tea and use code TEA for twenty percent off your first order."
)
GERMAN = (
    "Diese Folge wird präsentiert von Wolkenbett. Wolkenbett liefert Matratzen bis an deine Tür. "
    "Mit dem Rabattcode SCHLAF sparst du fünfzig Euro auf wolkenbett.de/schlaf."
)


def episode(*turns, speakers=True):
    return cut_into_segments([Cue(text, speaker="AB"[at % 2] if speakers else None) for at, text in enumerate(turns)])


def found(*episodes):
    return [
        [(span.kind, text_between(parts, span.start, span.end)) for span in spans]
        for parts, spans in zip(episodes, find_ads(episodes), strict=True)
    ]


@pytest.mark.parametrize("speakers", [True, False])
@pytest.mark.parametrize("read", [READ, UNANNOUNCED, GERMAN])
def test_a_read_is_found_to_the_sentence_in_a_shows_first_episode(read, speakers):
    turn = f"Yeah, I think that was it. {read} Okay, so I guess you were saying something about the boat?"

    assert found(episode(*chat(1), turn, *chat(2), speakers=speakers)) == [[("sponsor", read)]]


def test_a_read_is_found_in_captions_with_no_punctuation():
    def bare(text):
        return " ".join(re.findall(r"[\w']+", text.lower().replace(".com/", " dot com slash ")))

    [[(kind, text)]] = found(episode(*map(bare, [*chat(1), READ, *chat(2)]), speakers=False))

    assert kind == "sponsor"
    assert "brought to you by" in text
    assert "dot com slash" in text
    assert len(text.split()) < len(bare(READ).split()) + 20


@pytest.mark.parametrize(
    "said",
    [
        "So we started Quillmoor in my garage, and I think it was mostly luck. Quillmoor was just two of us. "
        "You can find me on Twitter, and our website is quillmoor.com.",
        "I'm Ines, I work on the compiler, and I'm sponsored by a foundation.",
        "The bill was sponsored by two senators, and it didn't pass.",
        "I mean, we gave them twenty percent off, and they still didn't buy it, which was kind of funny.",
        "This is the harbour podcast. To support it, please check out our sponsors in the description.",
    ],
)
def test_talk_about_companies_and_sponsors_is_no_ad(said):
    assert found(episode(*chat(1), said, *chat(2))) == [[]]


def test_an_intro_and_outro_are_known_once_three_episodes_say_them():
    show = [episode(f"{INTRO} {chat(n)[0]}", *chat(10 + n, 20), OUTRO) for n in range(3)]

    assert found(*show[:2]) == [[], []]
    assert found(*show) == [[("intro", INTRO), ("outro", OUTRO)]] * 3


def test_a_story_that_every_bulletin_repeats_is_no_intro():
    story = "The river burst its banks overnight, and four hundred homes in the valley are without power."

    assert found(*(episode(story, *chat(n, 20)) for n in range(5))) == [[]] * 5


def test_copies_of_one_episode_have_no_intro():
    assert found(*[episode(INTRO, *chat(1, 20), OUTRO)] * 4) == [[]] * 4


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.one_of(st.sampled_from([READ, INTRO, OUTRO, "a.com", "...", "你好。"]), st.text()), max_size=6)
    )
)
def test_spans_are_in_order_apart_and_within_the_text(show):
    episodes = [episode(*filter(str.strip, turns)) for turns in show]

    for parts, spans in zip(episodes, find_ads(episodes), strict=True):
        places = [place for span in spans for place in (span.start, span.end)]
        assert all(one <= other for one, other in pairwise(places))
        assert all(0 <= offset <= len(parts[position].text) for position, offset in places)


def test_a_new_episode_changes_only_the_last_group():
    for count in random.Random(0).sample(range(1, 200), 30):
        before, after = list(in_groups(range(count))), list(in_groups(range(count + 1)))
        assert [each for group in after for each in group] == list(range(count + 1))
        assert before[:-1] == after[: len(before) - 1]
