"""What an answer says about the query, beside its hits."""

import pytest

from castsearch.search.assist.rewriting import with_spelling, with_words, without_filters, without_quotes
from castsearch.store import episodes
from tests.app.searching import ask, get, site_after, write_turns
from tests.conftest import OWNER
from tests.sounds import sweep, write

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("answers")
    write_turns(
        top / "News" / "The lighthouse keeper.json",
        "Ada Marsh: The flood in Castlemeyer is over.",
        "Bo Ng: We drove to Castlemeyer.",
        "Ada Marsh: They say Kesselmeer is dry.",
        "Bo Ng: The government left Vietnam, and regulation came.",
        "Ada Marsh: Then Jenna Yellin spoke of interest.",
        "Bo Ng: Social security is a curve. Securing it is hard. Tell me more.",
    )
    write(top / "News" / "Gulls at dawn.wav", sweep(1))
    secret = write_turns(top / "Secret" / "Lighthouse plans.json", "Cy Holt: The submarine is in Zanzibar.")
    with site_after(top, ("add", top / "News"), ("add", secret, "--private")) as client:
        yield client


@pytest.mark.parametrize("mode", ["best", "keyword"])
def test_sound_alikes_are_grouped_by_spelling_and_count_only_once_accepted(site, mode):
    answer = ask(site, "Kestlemere", mode, counts=True)
    first, _ = answer["heard_as"]

    assert [(each["text"], each["count"]) for each in answer["heard_as"]] == [("Castlemeyer", 2), ("Kesselmeer", 1)]
    assert (answer["counts"]["total"], ask(site, "Kestlemere", mode, sort="newest")["hits"]) == (0, [])
    wider = ask(site, first["query"], mode, counts=True)
    assert (wider["counts"]["total"], wider["unsaid"]) == (2, [])
    assert [each["text"] for each in wider["heard_as"]] == ["Kesselmeer"]
    assert wider["hits"][0]["reasons"][0]["text"] == "Says it as “Castlemeyer”"


@pytest.mark.parametrize(
    ("q", "wider"),
    [
        ("Janet Yellen -tide", 'Janet Yellen -tide also:"Jenna Yellin"'),
        ("the flood in Kestlemere is over", "the flood in Kestlemere is over also:Kestlemere=Castlemeyer"),
    ],
)
def test_a_spelling_stands_for_a_whole_name_or_one_word(site, q, wider):
    assert [(each["query"], each["count"]) for each in ask(site, q, "best")["heard_as"]] == [(wider, 1)]
    assert ask(site, wider, counts=True)["counts"]["total"] == 1


@pytest.mark.parametrize("q", ["internet", "Castlemeyer flood", "Stellmark", "dinosaur"])
def test_everyday_words_are_no_sound_alikes(site, q):
    assert ask(site, q, "best")["heard_as"] == []


def test_a_word_that_occurs_nowhere_is_named(site):
    answer = ask(site, "bitcoin regulation", "best")

    assert (answer["unsaid"], answer["note"], len(answer["hits"])) == (["bitcoin"], "No transcript has “bitcoin”.", 1)


@pytest.mark.parametrize(
    ("q", "corrected"),
    [
        ("vietnma", "vietnam"),
        ('"Goverment left" -goverment show:News', '"Government left" -goverment show:News'),
        ("goverment flood", "government flood"),
        ("Marie Curie", None),
        ("blood", None),
        ("submarin", None),  # Only a private show says it.
        ("vietnam", None),
    ],
)
def test_a_slip_is_corrected_and_nothing_else(site, q, corrected):
    assert ask(site, q)["did_you_mean"] == corrected


@pytest.mark.parametrize(
    ("q", "titles"),
    [
        ("the keepers", ["The lighthouse keeper"]),
        ("lighthouse", ["The lighthouse keeper"]),
        ('"lighthouse keeper"', ["The lighthouse keeper"]),
        ("light* -keeper", []),
        ("gull", ["Gulls at dawn"]),  # It has no transcript.
        ("lighthouse from:2020", []),
        ("the", []),
    ],
)
def test_episodes_are_found_by_their_titles(site, q, titles):
    assert [each["title"] for each in ask(site, q, "best")["episodes"]] == titles


def test_private_titles_and_speakers_are_for_the_owner(site):
    assert ask(site, "plans OR holt")["episodes"] == ask(site, "plans OR holt")["speakers"] == []
    answer = ask(site, "plans OR holt", headers=OWNER)
    assert (len(answer["episodes"]), answer["speakers"]) == (1, [{"name": "Cy Holt", "segments": 1}])


def test_an_episode_with_no_transcript_is_no_segment(site):
    assert ask(site, "show:News", counts=True)["counts"]["total"] == 6


def test_notes_are_searched_after_titles_and_an_edited_title_at_once(facade, tmp_path):
    write_turns(tmp_path / "Show" / "one.json", "Hello.")
    write_turns(tmp_path / "Show" / "two.json", "Goodbye.")
    facade.add(tmp_path / "Show")
    with facade.runtime.archive.database.write() as connection:
        episodes.update(connection, 1, title="One", description="Our harbours.")
    assert [each.title for each in facade.search("harbor").episodes] == ["One"]

    facade.edit_episode(facade.search("goodbye").hits[0].episode.id, title="A long day at the harbor")

    assert [each.title for each in facade.search("harbor").episodes] == ["A long day at the harbor", "One"]


def test_suggestions_offer_only_pairs_that_were_said(site):
    assert get(site, "suggestions", q="social secur")["items"] == ["social security"]
    assert len(get(site, "suggestions", q="social OR secur")["items"]) == 2


def test_rewriting_changes_one_thing():
    q = '"flood wall" OR dyke "high tide" -"low water" show:A OR show:B speaker:"Ada M" also:dike'

    assert without_filters(q) == '"flood wall" OR dyke "high tide" -"low water" also:dike'
    assert without_filters(q, "speaker") == q.replace(' speaker:"Ada M"', "")
    assert without_quotes(q) == q.replace('"flood wall"', "flood,wall").replace('"high tide"', "high tide")
    assert with_words(q, {"wall": "well", "water": "waiter"}) == q.replace("wall", "well")
    assert with_spelling('open "quote', "a b") == 'also:"a b" open "quote'
