import pytest

from tests.app.searching import ask, get, hits, marked, site_after, texts, write_turns
from tests.subjects import conversation, subject_of, write_episode, write_show

AD = "Ad: This hour is brought to you by Snooze mattress, the mattress that comes in a box and sleeps like a cloud."
BEDS = [
    "We carried the old mattress up four flights of stairs and it did not fit through the door of the flat.",
    "My grandmother kept her savings under a mattress until the mice found them one winter and ate the lot.",
    "The stunt double fell from the roof on to a mattress that somebody had moved a yard to the left.",
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("best")
    talk = write_show(top / "Talk")
    for seed, name in enumerate(["fortson agar", "schwartz wicker"]):
        write_episode(talk / f"misheard-{seed}.json", conversation("football", 10 + seed, turns=2))
        before, after = conversation("football", 20 + seed, turns=2)[::2]
        write_turns(talk / f"governor-{seed}.json", f"Ines: {before} We saw", f"Ines: {name} today. {after}")
    write_turns(top / "Forms" / "written.json", "We sold 50 copies.", "It began in 2015 there.", "He plays in the NFL.")
    write_turns(
        top / "Forms" / "spoken.json", "about fifty people came", "back in twenty fifteen we met", "the n f l season"
    )
    write_turns(top / "Forms" / "compounds.json", "They bought Sunpower.", "firms like sun power and others")
    for number in range(12):
        write_turns(top / "Beds" / f"{number}.json", AD, f"Host: {BEDS[number] if number < 3 else f'Part {number}.'}")
    with site_after(top, ("add", talk, top / "Forms", top / "Beds"), ("train", "--topics", 5)) as client:
        yield client


def test_best_is_the_default(site):
    assert get(site, "search", q="anchor")["mode"] == "best"


def test_a_misheard_name_is_found_by_its_sound(site):
    found = hits(site, "schwarzenegger", "best")

    assert hits(site, "schwarzenegger", "keyword") == hits(site, '"schwarzenegger"', "best") == []
    assert sorted(map(marked, found)) == [["fortson agar"], ["schwartz wicker"]]
    for hit in found:
        assert [(each["kind"], each["text"]) for each in hit["reasons"]] == [
            ("sound", f"Sounds like “{marked(hit)[0]}”")
        ]
        assert (marked(hit["snippet"]), hit["match_time"]) == (marked(hit), 10)


def test_a_word_that_is_never_said_gets_the_topics_of_its_sound_alikes(site):
    answer = ask(site, "schwarzenegger", "best")

    assert subject_of(answer["topics"][0]["keywords"]) == "football"
    assert "sound like" in answer["topics_note"]
    assert answer["note"].startswith("No transcript has “schwarzenegger”")


@pytest.mark.parametrize("q", ["2016", "began 2016"])
def test_one_number_never_sounds_like_another(site, q):
    assert [reason for hit in hits(site, q, "best") for reason in hit["reasons"] if reason["kind"] == "sound"] == []


@pytest.mark.parametrize(
    "forms", [("50", "fifty"), ("2015", "twenty fifteen"), ("NFL", "n f l"), ("Sunpower", "sun power")]
)
def test_written_and_spoken_forms_find_each_other(site, forms):
    for typed, other in (forms, forms[::-1]):
        first_two = {marked(hit)[0]: hit["reasons"][0]["kind"] for hit in hits(site, typed, "best")[:2]}
        assert first_two == {typed: "words", other: "form"}


@pytest.mark.parametrize("q", ["xqzvplk", "blorptangle wuzzifrax", "asdfghjkl", "8675309", "?!"])
def test_nonsense_finds_nothing(site, q):
    answer = ask(site, q, "best")

    assert (answer["hits"], answer["topics"], answer["heard_as"]) == ([], [], [])
    assert answer["note"].startswith("Nothing was found.")


def test_a_repeated_ad_does_not_fill_the_first_page(site):
    assert set(texts(site, "mattress", "best", limit=4)) == {*BEDS, AD.removeprefix("Ad: ")}


@pytest.mark.parametrize("q", ["anchor", "the", "what is in the oven?", "ankor", "tele* OR 50", "goal -referee"])
def test_every_hit_says_why_it_is_there(site, q):
    found = hits(site, q, "best")

    assert found
    assert all(hit["reasons"] and (hit["highlights"] or hit["reasons"][0]["kind"] == "reply") for hit in found)
    assert [hit["score"] for hit in found] == sorted((hit["score"] for hit in found), reverse=True)
