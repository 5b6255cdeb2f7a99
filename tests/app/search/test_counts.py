"""Every number that is shown equals a plain recount of the text."""

import csv
import io
import random
import re
from collections import Counter

import pytest

from tests.app.searching import MODES, ask, get, site_after, write_turns

pytestmark = pytest.mark.only_on("sqlite")

# Each way to write a word, by the word. The last few only sound like one of the others.
WAYS = {
    "colour": ["colour", "color", "Colors"],
    "wifi": ["wifi", "Wi-Fi", "wi fi"],
    "fifty": ["fifty", "50"],
    "today": ["today", "to-day"],
    "anchor": ["anchor", "anchored"],
    "Kestlemere": ["Kestlemere"],
    "gull": ["gull", "gulls"],
    "Castlemeyer": ["Castlemeyer"],
    "caller": ["caller"],
    "from day to day": ["from day to day"],
}
WORDS = list(WAYS)[:7]
SPEAKERS = [f"Guest {letter}{letter.lower()}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY"]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """The site, and for each segment its show, year, speaker, length and the words that were put in it."""
    top, rng, segments = tmp_path_factory.mktemp("counts"), random.Random(14), []
    for number in range(12):
        show, year, lines = f"Show {number % 3}", 2010 + number % 4, []
        for speaker in rng.sample(SPEAKERS, 20):
            words = rng.choices(list(WAYS), k=rng.randint(1, 6))
            lines.append(f"{speaker}: {' then '.join(rng.choice(WAYS[word]) for word in words)} n{len(segments)}")
            segments.append((show, year, speaker, len(re.split("[ -]", lines[-1].partition(": ")[2])), Counter(words)))
        write_turns(top / show / f"{year}-01-{number + 1:02}.json", *lines)
    with site_after(top, ("add", *sorted(top.glob("Show *")))) as client:
        yield client, segments


def random_search(rng):
    """A query, and how often a segment's words mention it."""
    groups = [rng.sample(WORDS, rng.choice([1, 1, 2])) for _ in range(rng.choice([1, 1, 2]))]
    excluded = rng.sample(WORDS, rng.random() < 0.3)
    # Typed with its hyphen, "to-day" finds "to day" too, as "check-in" must find "check in".
    typed = [
        " OR ".join(rng.choice([way for way in WAYS[word] if " " not in way and way != "to-day"]) for word in group)
        for group in groups
    ]

    def mentions(words):
        return min(sum(words[word] for word in group) for group in groups) * (not any(words[each] for each in excluded))

    return " ".join([*typed, *(f"-{word}" for word in excluded)]), mentions


def numbers(texts):
    return sorted(int(text.rpartition(" n")[2]) for text in texts)


@pytest.mark.parametrize("seed", range(25))
def test_every_count_equals_a_plain_recount(archive, seed):
    (client, segments), rng = archive, random.Random(seed)
    (q, mentions), mode = random_search(rng), MODES[seed % len(MODES)]
    said = [at for at, each in enumerate(segments) if mentions(each[-1])]

    counts = ask(client, q, mode, counts=True)["counts"]
    assert counts["total"] == len(said)
    for name, column in (("shows", 0), ("speakers", 2)):
        assert {each["name"]: each["count"] for each in counts[name]} == Counter(segments[at][column] for at in said)
    assert numbers(hit["text"] for hit in ask(client, q, mode, sort="oldest", limit=1000)["hits"]) == said
    sheet = client.get("/search.csv", params={"q": q, "mode": mode}).content.decode("utf-8-sig")
    assert numbers(row["text"] for row in csv.DictReader(io.StringIO(sheet))) == said
    assert client.get("/search.atom", params={"q": q, "mode": mode}).text.count("<entry>") == min(len(said), 100)

    (series,) = get(client, "trends", q=q, by="year")["series"]
    for at, year in enumerate(range(2010, 2014)):
        own = [each for each in segments if each[1] == year]
        mentioned = [mentions(each[-1]) for each in own]
        assert (series["hits"][at], series["mentions"][at]) == (sum(map(bool, mentioned)), sum(mentioned))
        assert series["rates"][at] == pytest.approx(10_000 * sum(mentioned) / sum(each[3] for each in own), abs=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_a_menus_number_is_the_length_of_the_list_that_it_opens(archive, seed):
    (client, _), rng = archive, random.Random(100 + seed)
    q, chosen = random_search(rng)[0], {"speaker": rng.choice(SPEAKERS)} if seed % 2 else {}
    counts = ask(client, q, "best", counts=True, **chosen)["counts"]

    for name, each in [
        *(("show", each) for each in counts["shows"]),
        *(("speaker", each) for each in counts["speakers"][:3]),
    ]:
        opened = ask(client, q, "best", counts=True, limit=1000, **chosen | {name: each["name"]})
        assert len(opened["hits"]) == opened["counts"]["total"] == opened["counts"]["listed"] == each["count"]


def test_the_menus_are_complete(archive):
    assert len(ask(archive[0], " OR ".join(WORDS), counts=True)["counts"]["speakers"]) == len(SPEAKERS) > 20


def test_related_hits_within_a_filter_are_a_request_away(archive):
    asked = {"counts": True, "show": "Show 1", "limit": 1000}
    narrow, wide = (ask(archive[0], "gull anchor", "best", **asked, **more) for more in ({}, {"related": True}))

    assert narrow["counts"]["left_out"] == wide["counts"]["related"] == len(wide["hits"]) - len(narrow["hits"]) > 0


def test_a_spreadsheet_goes_deeper_than_paging_does(archive, monkeypatch):
    monkeypatch.setattr("castsearch.search.engine.DEEPEST_HIT", 10)
    monkeypatch.setattr("castsearch.search.engine.MOST_HITS", 7)
    client, segments = archive

    assert len(client.get("/search.csv", params={"q": "from:2000"}).text.splitlines()) == 1 + len(segments)
