import csv
import io
import re
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from castsearch.jobs.progress import Progress
from castsearch.search import engine
from castsearch.search.answer import Counts
from castsearch.stages.topics.options import TrainOptions
from castsearch.stages.topics.train import train
from castsearch.web.rendering.formats import date_beside, tally
from tests.conftest import OWNER
from tests.radio import BULLETIN, topic_on, write_transcript
from tests.reading import having, link, problem, read, submit, texts

HITS = "//main//section[not(ancestor::aside)]/ol/li"
ATOM = {"a": "http://www.w3.org/2005/Atom"}


def test_the_first_page_offers_searches_that_find_something_and_a_segment_to_play(visitor):
    page = read(visitor.get("/"))
    examples = page.xpath(f"//a[{having('chip')}]/@href")
    assert examples and all(read(visitor.get(each)).xpath(HITS) for each in examples)
    assert BULLETIN in texts(page, "//*[@id='listen']//h3")[0]
    assert link(page, "Play segment").endswith("/audio#t=20.0,30.0")
    assert texts(page, "//*[@aria-labelledby='rising-topics']//li//a")[0] == topic_on(visitor, "railway")["label"]


def test_a_hit_has_its_source_its_reason_and_plays_from_just_before_the_match(visitor):
    (found,) = visitor.get("/api/v1/search?q=swimmers&mode=keyword").json()["hits"]
    page = read(visitor.get("/search?q=swimmers&mode=keyword"))
    assert texts(page, f"{HITS}/p[1]/*") == ["Coast Radio", "Tomas", "at 0:09"]
    assert texts(page, f"{HITS}//mark") == ["swimmers"]
    assert texts(page, f"{HITS}/p[{having('reasons')}]") == ["Says “swimmers”"]
    start = round(found["match_time"] - 2, 3)
    assert link(page, "Play segment") == f"{found['audio_url']}#t={start},12.0"
    assert link(page, "Play file") == f"{found['audio_url']}#t={start}"
    assert texts(read(visitor.get(link(page, "Transcript"))), "//*[@id='moment']//mark") == ["swimmers"]


def test_a_hit_without_audio_offers_only_its_transcript(visitor):
    page = read(visitor.get("/search?q=curtain&sort=oldest"))
    assert texts(page, f"{HITS}[1]/p[last()]/a") == ["Transcript", "More like this"]


def test_side_by_side_shows_both_lists_and_the_panel_as_the_api_ranks_them(visitor):
    page = read(visitor.get(link(read(visitor.get("/search?q=ferry")), "Side by side")))
    for mode in ("keyword", "topic"):
        answer = visitor.get(f"/api/v1/search?q=ferry&mode={mode}").json()
        shown = page.xpath(f"//*[@aria-labelledby='list-{mode}']//h3/a/@href")
        assert [re.sub("&q=[^#]*", "", each) for each in shown] == [hit["url"] for hit in answer["hits"]]
    assert texts(page, "//article/header/span") == [
        f"{topic['probability']:.1%}" for topic in answer["topics"] if topic["probability"] >= 0.0005
    ]
    assert "0.0%" not in texts(page, "//article/header/span")
    assert len(page.xpath("//article[1]//ol/li")) == 3


def test_every_mode_has_a_page(visitor):
    parameters = visitor.get("/openapi.json").json()["paths"]["/api/v1/search"]["get"]["parameters"]
    offered = " ".join(read(visitor.get("/search?q=ferry&mode=keyword")).xpath("//a/@href"))
    for mode in next(each["schema"]["enum"] for each in parameters if each["name"] == "mode"):
        assert mode == "best" or f"mode={mode}" in offered
        assert read(visitor.get(f"/search?q=ferry&mode={mode}")).xpath(HITS)


def test_a_filter_has_its_count_and_can_be_taken_off_again(visitor):
    page = read(visitor.get("/search?q=walrus+OR+captain+from:2024-03-09+to:2024-03-09&mode=keyword"))
    assert texts(page, "//*[@id='found']") == ["3 segments"]
    narrowed = read(visitor.get(link(page, "Tomas 2")))
    assert texts(narrowed, "//*[@id='found']") == ["2 segments"]
    assert texts(read(visitor.get(link(narrowed, "Remove Tomas"))), "//*[@id='found']") == ["3 segments"]


def test_paging_goes_forward_and_back_through_distinct_hits(visitor):
    pages = [read(visitor.get("/search?q=curtain&mode=keyword"))]
    for step in ("Next", "Next", "Previous", "Previous"):
        pages.append(read(visitor.get(link(pages[-1], step))))
    first, second, third, second_again, first_again = (page.xpath(f"{HITS}/h3/a/@href") for page in pages)
    assert len({*first, *second, *third}) == 30
    assert (second_again, first_again) == (second, first)


def test_when_nothing_is_found_the_page_offers_what_would_help(visitor):
    page = read(visitor.get('/search?q="swimmers walrus"&mode=keyword&speaker=Mara'))
    assert texts(page, "//*[@id='found']") == ["Nothing was found"]
    page = read(visitor.get(link(page, "Search the whole archive")))
    assert len(read(visitor.get(link(page, "Search without the quotes"))).xpath(HITS)) == 1


def test_a_bad_date_is_explained_beside_the_query_as_it_was_typed(visitor):
    response = visitor.get("/search?q=ferry&from=last+week")
    assert "'last week' is not a date" in problem(response, 422)
    assert read(response, 422).xpath("//main//input[@type='search']/@value") == ["ferry"]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.text("ab \"'()*-:\\<>&%\0\n\x0bé漢", max_size=12) | st.sampled_from(["OR", "show:", "to:0000", "x" * 2001]))
def test_no_punctuation_breaks_a_page(visitor, q):
    for path in ("/search", "/search.csv", "/search.atom", "/trends", "/topics", "/episodes/1"):
        response = visitor.get(path, params={"q": f"{q} tide"})
        assert response.status_code == (422 if len(q) > 2000 else 200), path
        if path.endswith("atom") and response.status_code == 200:
            etree.fromstring(response.content)


def test_the_csv_holds_every_hit_and_no_formula(owner):
    submit(owner, "/episodes/1", "/speakers", old="Mara", new="=SUM(A1)")
    total = owner.get("/api/v1/search?q=tide&mode=keyword&counts=true").json()["counts"]["total"]
    download = owner.get(link(read(owner.get("/search?q=tide&mode=keyword")), "CSV"))
    rows = list(csv.DictReader(io.StringIO(download.content.decode("utf-8-sig"))))
    assert len(rows) == total > 10
    assert {row["speaker"] for row in rows} == {"Mara", "Tomas", "'=SUM(A1)"}
    assert rows[0]["url"].startswith("http://localhost/episodes/")


def test_the_feed_puts_the_latest_arrival_first_and_keeps_its_ids_when_a_transcript_is_cut_anew(owner, tmp_path):
    def upload(*turns):
        data = write_transcript(tmp_path / "old.json", turns).read_bytes()
        named = {"name": "1999-01-01 Old tape.json", "replace": True}
        owner.post("/api/v1/uploads", params=named, content=data, headers=OWNER).raise_for_status()
        feed = owner.get(link(read(owner.get("/follow?q=walrus")), "Atom feed"))
        assert feed.headers["content-type"].startswith("application/atom+xml")
        return etree.fromstring(feed.content).xpath("a:entry/a:id/text() | a:entry/a:title/text()", namespaces=ATOM)

    said = (10, 14, "Ines", "Walrus sightings were rare then.")
    before = upload(said)
    assert "Old tape" in before[1] and len(before) == 6
    assert upload((0, 5, "Ravi", "A new opening."), said) == before


def test_a_cosine_is_never_shown_as_a_probability(owner):
    train(owner.app.state.site.archive.runtime.archive, TrainOptions("lsi", 4), Progress())
    owner.app.state.site.archive.runtime.live.refresh()
    figures = texts(read(owner.get("/search?q=ferry")), "//article/header/span")
    assert figures and all(figure.startswith("cosine ") and "%" not in figure for figure in figures)
    assert "is not a probability" in owner.get("/about").text
    assert read(owner.get("/episodes/1?colour=1")).xpath("//*[@data-id]/p/span")


@pytest.mark.parametrize("q", ["lighthowse captin", "ferry captain", "surprised walrus", "lighth*", "swimmers OR pier"])
def test_the_words_marked_in_a_hit_are_marked_where_it_opens(visitor, q):
    hits = read(visitor.get("/search", params={"q": q, "from": "2024-03-09", "to": "2024-03-09"})).xpath(HITS)
    assert any(hit.xpath(".//mark") for hit in hits)
    for hit in hits:
        page = read(visitor.get(hit.xpath("h3/a/@href")[0]))
        assert texts(page, "//*[@id='moment']//mark") == texts(hit, ".//mark")
        assert texts(page, "//*[@data-tally]") != ["0 matches"]


def test_the_chart_counts_the_hits_that_its_links_open(visitor):
    page = read(visitor.get("/search?q=ferry&speaker=Mara&from=2024-03-07&to=2024-09-04"))
    points = page.xpath("//aside//svg/a")
    assert len(points) == 6
    for point in points:
        opened = visitor.get(point.get("href").replace("/search", "/api/v1/search") + "&counts=true").json()
        assert re.search(f", {opened['counts']['total']} hits?$", point.text_content())
    assert texts(read(visitor.get(link(page, "Compare"))), "//svg/a/title")[0].endswith("1 hit")
    assert "From the whole archive" in texts(page, "//*[@aria-labelledby='top-topics']")[0]


def test_a_note_stands_above_the_hits(visitor, monkeypatch):
    search = engine.search
    monkeypatch.setattr(engine, "search", lambda *asked: replace(search(*asked), note="Mind the gap."))
    assert texts(read(visitor.get("/search?q=ferry")), "//*[@data-note][following-sibling::ol]") == ["Mind the gap."]


def test_the_count_sets_related_hits_apart():
    assert [tally(Counts(*each, sum(each), 0, 0, [], [])) for each in [(105, 44), (1, 1), (3, 0), (0, 7)]] == [
        "149 segments: 105 say it all, and 44 more are related",
        "2 segments: 1 says it all, and 1 more is related",
        "3 segments",
        "7 related segments",
    ]


@pytest.mark.parametrize(
    ("title", "hour", "shown"),
    [
        ("News", 0, "9 Mar 2024"),
        ("2023-01-01 revisited", 12, "9 Mar 2024, 12:00 UTC"),
        ("2024-03-09 News", 0, ""),
        ("2024-03-09 News", 12, "12:00 UTC"),
        ("2024-03-09 12.00 News", 12, ""),
    ],
)
def test_a_date_that_the_title_gives_is_not_repeated(title, hour, shown):
    assert date_beside(datetime(2024, 3, 9, hour, tzinfo=UTC), title) == shown


def test_a_misheard_spelling_is_offered_and_counts_once_it_is_added(visitor):
    page = read(visitor.get("/search?q=lighthowse&show=1"))
    assert texts(page, "//*[@data-note]") == ["These results are only related. No transcript has “lighthowse”."]
    assert link(page, "lighthouse") == "/search?show=1&q=lighthouse"
    (chip,) = page.xpath(f"//*[{having('heard-as')}]//a")
    count = chip.text_content().split()[-1]

    assert re.search(f"(^|of ){count} segments?$", texts(read(visitor.get(chip.get("href"))), "//*[@id='found']")[0])


def test_matching_speakers_and_episodes_stand_above_the_hits(visitor):
    assert texts(read(visitor.get("/search?q=tomas")), f"//*[{having('named')}]//a") == ["Tomas"]
    assert BULLETIN in texts(read(visitor.get("/search", params={"q": BULLETIN})), f"//*[{having('named')}]//a")[0]


@pytest.mark.parametrize("mode", ["best", "keyword", "topic"])
def test_a_menus_name_opens_as_many_hits_as_it_says_and_a_second_can_be_added(visitor, mode):
    def listed(url):
        return visitor.get(url.replace("/search", "/api/v1/search") + "&counts=true").json()["counts"]["listed"]

    page = read(visitor.get(f"/search?q=ferry+speaker:Mara&mode={mode}"))
    counts = {}
    for choice in page.xpath("//details[summary='Speaker']//li/a[span[2]!='']"):
        name, count = texts(choice, "span")
        counts[name] = listed(choice.get("href"))
        assert counts[name] == int(count)

    assert listed(page.xpath("//a[@aria-label='Add Tomas']/@href")[0]) == counts["Mara"] + counts["Tomas"]


def test_each_link_changes_only_what_it_says(visitor):
    def asked(page, text):
        return dict(parse_qsl(link(page, text).partition("?")[2]))

    kept = {"mode": "keyword", "sort": "oldest"}
    page = read(visitor.get("/search", params={"q": '"walrus ferry" a OR b -tide from:2020', "speaker": "Mara"} | kept))

    assert asked(page, "Search the whole archive") == {"q": '"walrus ferry" a OR b -tide'} | kept
    assert (
        asked(page, "Search without the quotes")
        == {"q": "walrus ferry a OR b -tide from:2020", "speaker": "Mara"} | kept
    )
    word = texts(page, "//*[@aria-labelledby='related']//a")[0]
    assert asked(page, word) == {"q": f'"walrus ferry" a OR b -tide from:2020 {word}', "speaker": "Mara"} | kept


def test_side_by_side_counts_each_list_and_says_where_the_shorter_ends(visitor):
    first = read(visitor.get("/search?q=swimmers+OR+ferry+-ferry&view=compare"))
    second = read(visitor.get(link(first, "Next")))

    assert texts(second, "//*[@id='list-keyword']") == texts(first, "//*[@id='list-keyword']")
    assert all(re.search(r"\d segments?$", each) for each in texts(second, "//*[starts-with(@id, 'list-')]"))
    assert texts(second, f"//*[{having('empty')}]") == ["This list ends on an earlier page."]


def test_a_trend_is_drawn_as_mentions_for_each_10000_words(visitor):
    (series,) = visitor.get("/api/v1/trends?q=ferry").json()["series"]
    page = read(visitor.get("/trends?q=ferry"))

    assert texts(page, "//*[@id='chart']")[0].startswith("Mentions for each 10,000 words")
    assert texts(page, "//tbody//a") == [
        f"{rate:,.1f}" if rate else "0" for rate in series["rates"] if rate is not None
    ]
