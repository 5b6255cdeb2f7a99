import pytest

from tests.app.searching import ask, hits, marked, site_after, texts, write_turns

pytestmark = pytest.mark.only_on("sqlite")

ENGLISH = [
    "My favourite colour is grey.",
    "Her favorite color changed.",
    "Send an e-mail about the Wi-Fi password.",
    "I read your emails, and the wifi password is wrong.",
    "The letter e was in the mail.",
    "It was a notable week.",
    "We were not able to come.",
    "They study A.I. now.",
    "It was a, I think, seal.",
    "Is it? It is, it really is.",
    "Leave it, it broke.",
    "For many years she ran the IT department at the harbour office in town.",
    "Tell us, let us know, write to us.",
    "Last year the harbour sold most of its fish to buyers in the US and Canada.",
    "She moved to the U.S. in the spring of that year with her family.",
    "The net broke, so we mended the net.",
    "After a long debate the team rewrote the booking system on .NET last winter.",
    "THEY TOLD US THAT IT WAS LATE.",
]
OTHERS = {
    "de": [
        "Die Klimaschutzpolitik kostet viel Geld.",
        "Der Hafenausbau beginnt.",
        "Der Hafen ist alt.",
        "Bei den Schafen.",
    ],
    "zh": ["我們今天討論經濟問題。", "我们明天讨论经济问题。"],
    "he": ["גרנו בירושלים שנה", "ירושלים יפה"],
    "ar": ["قابلت مصطفى في السوق", "ذهبنا للمدرسة والمكتبة"],
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("mentions")
    commands = [("add", write_turns(top / "en" / "talk.json", *ENGLISH))]
    commands += [
        ("add", write_turns(top / code / "talk.json", *lines), "--language", code) for code, lines in OTHERS.items()
    ]
    with site_after(top, *commands) as client:
        yield client


@pytest.mark.parametrize("mode", ["keyword", "best"])
@pytest.mark.parametrize(
    ("queries", "expected"),
    [
        (["colour", "color"], ["color", "colour"]),
        (['"favourite color"', '"favorite colour"'], ["favorite color", "favourite colour"]),
        (["email", "e-mail", "E-mails"], ["e-mail", "emails"]),
        (['"wifi password"', '"Wi-Fi password"'], ["Wi-Fi password", "wifi password"]),
        (["notable"], ["notable"]),
        (["AI", "A.I."], ["A.I"]),
        (["经济", "經濟"], ["經濟", "经济"]),
        (["Hafen", "Häfen"], ["Hafen", "Hafenausbau"]),
        (["Klimaschutz", "Politik", "klima"], ["Klimaschutzpolitik"]),
        (["ירושלים", "לירושלים"], ["בירושלים", "ירושלים"]),
        (["مصطفي"], ["مصطفى"]),
        (["مكتبة", "المكتبه"], ["والمكتبة"]),
    ],
)
def test_every_spelling_counts_as_the_word_itself(site, mode, queries, expected):
    for q in queries:
        answer = ask(site, q, mode, counts=True, related=False)
        assert sorted(each for hit in answer["hits"] for each in marked(hit)) == sorted(expected), q
        assert (answer["counts"]["total"], answer["unsaid"]) == (len(expected), [])


def test_an_exclusion_takes_every_spelling(site):
    assert texts(site, "password -wifi") == texts(site, "favorite -colour") == []


def test_a_prefix_finds_the_spelling_that_was_typed(site):
    assert sorted(map(marked, hits(site, "colou*"))) == [["color"], ["colour"]]


def test_a_word_by_itself_comes_before_a_compound(site):
    assert texts(site, "Hafen") == ["Der Hafen ist alt.", "Der Hafenausbau beginnt."]


@pytest.mark.parametrize("mode", ["keyword", "best"])
@pytest.mark.parametrize(("q", "first"), [("IT", {11}), ("US", {13, 14}), (".NET", {16}), (".net", {16})])
def test_an_acronym_ranks_above_the_word_that_it_spells(site, mode, q, first):
    found = texts(site, q, mode)

    assert {ENGLISH.index(text) for text in found[: len(first)]} == first
    assert set(texts(site, q.lower().strip("."), "keyword")) <= set(found)


def test_only_the_acronym_is_marked(site):
    assert marked(hits(site, "IT")[0]) == ["IT"]
