import threading
from pathlib import Path

import pytest

from castsearch.encoders.cross_encoder import CrossEncoder
from castsearch.search.questions import reading
from tests.app.searching import ask, every_page, get, hits, site_after, write_turns
from tests.subjects import conversation

QUOTE = "I once sold a lighthouse to a dentist for the price of a second hand bicycle and never regretted it."
LONG_ANSWER = (
    "People ask about the crew all the time, and about the crew's wages, and about how the crew sleeps. " * 4
    + "Well, it varies with the season. We took on fourteen deckhands for the herring last winter. "
    + "Then the spring came and it rained for weeks on end, as it tends to up here in the north. " * 4
).strip()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("questions")
    for path in (Path(__file__).parents[1] / "best" / "judged").glob("*.txt"):
        write_turns(top / "Trades" / f"{path.stem}.json", *path.read_text().splitlines())
    middle = [f"{('Ines', 'Olaf')[at % 2]}: {text}" for at, text in enumerate(conversation("opera", 1, turns=12))]
    later = f"Olaf: That reminds me of something else that happened in those days. {QUOTE} But that is long ago."
    write_turns(top / "Trades" / "Cold open.json", f"Olaf: {QUOTE}", *middle, "Ines: Go on.", later)
    write_turns(top / "Trades" / "Trawling.json", "Ines: And who sails with you?", f"Olaf: {LONG_ANSWER}")
    write_turns(top / "Hafen" / "1.json", "Ines: Wann fährt die Fähre?", "Olaf: Die Fähre fährt immer um acht Uhr ab.")
    for title, said in (("Walrus Works", "Sixty people work here."), ("Otter Boats", "Only five people work here.")):
        write_turns(top / "Trades" / f"{title}.json", "Ines: I am glad that you came.", f"Olaf: {said}")
    preamble = "Thank you, that was a fine story, and one that our listeners are sure to enjoy. " * 3
    asking = f"Ines: {preamble}So where do puffins spend the coldest months?"
    write_turns(
        top / "Trades" / "Birds.json",
        asking,
        "Olaf: Far out at sea, each one alone, bobbing like a cork. " + "So it goes. " * 30,
    )
    commands = (("add", top / "Trades"), ("add", "--language", "de", top / "Hafen"), ("sync",))
    with site_after(top, *commands, embedding_model="Xenova/all-MiniLM-L6-v2") as client:
        yield client


def test_a_reply_is_found_by_its_question_outranks_it_and_is_shown_under_it(site):
    first = hits(site, "How long does the crossing take?", "best")[0]

    assert first["snippet"]["text"].startswith("Forty minutes")
    assert first["asked"] == {"speaker": "Nell Ashby", "text": "How long does the crossing take?"}
    assert [reason["text"] for reason in first["reasons"]] == ["Replies to “crossing”, “take”"]


def test_a_reply_outranks_a_hosts_long_question_too(site):
    first = hits(site, "Where do puffins spend the coldest months?", "best")[0]

    assert first["text"].startswith("Far out at sea") and first["asked"]["text"].endswith("coldest months?")


@pytest.mark.parametrize("q", ["lighthouse dentist", "Who sold a lighthouse to a dentist?"])
def test_a_cold_open_gives_way_to_the_passage_that_it_quotes(site, q):
    assert hits(site, q, "best")[0]["text"].startswith("That reminds me")


@pytest.mark.parametrize("company", ["Walrus Works", "Otter Boats"])
def test_a_title_points_to_the_episode_and_the_rest_to_the_moment(site, company):
    first = hits(site, f"How many people work at {company}?", "best")[0]

    assert first["episode"]["title"] == company and "people work here" in first["text"]


def test_the_snippet_time_and_link_go_to_the_sentences_that_answer(site):
    first = hits(site, "How many deckhands were in the crew last winter?", "best")[0]
    shown = first["snippet"]["text"]

    assert "We took on fourteen deckhands for the herring last winter." in shown
    assert f". {shown} " in f"{LONG_ANSWER} " and shown.endswith(".") and len(shown.split()) <= 70
    assert first["match_time"] == pytest.approx(10 + 10 * LONG_ANSWER.index(shown) / len(LONG_ANSWER), abs=0.5)
    assert f"t={first['match_time']}" in first["url"]


def test_only_a_question_in_a_language_that_the_reranker_knows_is_reranked(site):
    german = ask(site, "Wann fährt die Fähre morgens ab?", "best")

    assert ask(site, "Why did the ferry give up diesel?", "best")["understood"]["reranked"]
    assert not ask(site, "Lindqvist on pricing", "best")["understood"]["reranked"]
    assert not german["understood"]["reranked"] and "acht Uhr" in german["hits"][0]["text"]


def test_a_question_is_reranked_once_and_its_pages_add_up(site, monkeypatch):
    calls, score = [], CrossEncoder.score
    monkeypatch.setattr(CrossEncoder, "score", lambda *arguments: calls.append(1) or score(*arguments))
    q = "What do people think about storms and the weather?"

    paged = every_page(site, "search", "hits", q=q, limit=3)

    assert paged == hits(site, q, "best") and len(paged) > 6 and len(calls) == 1


def test_when_the_reranker_is_busy_the_first_stage_answers_and_its_order_holds_on_later_pages(site, monkeypatch):
    q, slot = "How do people decide what price to charge?", threading.BoundedSemaphore(1)
    monkeypatch.setattr(reading, "_slots", slot)
    with slot:
        whole, first = hits(site, q, "best"), ask(site, q, "best", limit=2)
    rest = every_page(site, "search", "hits", q=q, limit=2, cursor=first["next_cursor"])

    assert not first["understood"]["reranked"] and first["hits"] + rest == whole
    assert ask(site, q, "best")["understood"]["reranked"]


@pytest.mark.parametrize("q", ["What is xqzvplk?", "How did xqzvplk zzkrtph the qqqz?"])
def test_a_question_of_nonsense_finds_nothing(site, q):
    assert hits(site, q, "best") == []


@pytest.mark.parametrize("mode", ["best", "keyword"])
@pytest.mark.parametrize(
    ("group", "name_of"), [("speaker", lambda hit: hit["speaker"]), ("episode", lambda hit: hit["episode"]["title"])]
)
def test_groups_hold_the_lists_hits_in_its_order(site, mode, group, name_of):
    expected = {}
    for hit in hits(site, "people OR pricing", mode):
        expected.setdefault(name_of(hit), []).append(hit)

    groups = every_page(site, "search", "groups", q="people OR pricing", mode=mode, group=group, limit=2)

    assert [(each["name"], each["count"], each["hits"]) for each in groups] == [
        (name, len(own), own[:3]) for name, own in expected.items()
    ]
    assert len(groups) > 2


def test_a_segments_context_is_what_was_said_around_it(site):
    first = hits(site, "How long does the crossing take?", "best")[0]

    around = [each["text"] for each in get(site, f"segments/{first['segment_id']}/context")["items"]]

    at = around.index(first["text"])
    assert around[at - 1] == "How long does the crossing take?" and around[at + 1].startswith("Let us talk")
