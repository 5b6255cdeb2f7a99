import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

from castsearch import Castsearch
from castsearch.cli.main import main
from castsearch.web.app import create_app
from tests.ads import READ, chat
from tests.subjects import write_episode

TOLD = "Yeah, I think we were at Zephyrine then, and it was kind of a mess."
MODES = ["best", "keyword", "topic", "lm", "relevance"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Three reads, each in a turn that also asks about a lighthouse, and one guest who worked for the sponsor."""
    folder = tmp_path_factory.mktemp("ads")
    for number, subject in enumerate(["sailing", "baking", "opera"]):
        turn = f"Yeah, I think that was it. {READ} Okay, so I guess you were saying something about the lighthouse?"
        turns = [*chat(number, 20, subject), turn, *chat(9, 20, subject), *[TOLD] * (number == 0)]
        write_episode(folder / "show" / f"2024-0{number + 1}-01.json", turns)
    return folder


@pytest.fixture(scope="module")
def settings(folder):
    off = {"CASTSEARCH_EMBEDDING_MODEL": "none", "CASTSEARCH_SPEECH_MODEL": "none", "CASTSEARCH_SYNC_MINUTES": "0"}
    return off | {"CASTSEARCH_DATA_DIR": str(folder / "archive")}


@pytest.fixture(scope="module")
def facade(settings, folder):
    with Castsearch(environment=settings) as opened:
        opened.add(folder / "show")
        opened.sync()
        yield opened


@pytest.fixture(scope="module")
def client(settings, facade):
    with TestClient(create_app(settings), base_url="http://localhost") as opened:
        yield opened


@pytest.mark.parametrize("options", [{"mode": mode} for mode in MODES] + [{"sort": "newest"}, {"sort": "oldest"}])
def test_ads_are_labelled_listed_last_and_not_counted(facade, options):
    answer = facade.search("zephyrine", counts=True, limit=1000, **options)

    kinds = [hit.ad for hit in answer.hits]
    assert kinds == [None] * (len(kinds) - 3) + ["sponsor"] * 3
    assert answer.hits[-1].reasons[-1].text == "In a sponsor read"
    assert answer.hits[-1].highlights
    assert (answer.counts.total, answer.counts.ads, answer.counts.listed) == (1, 3, len(kinds))
    assert [each.count for each in answer.counts.shows] == [1]


@pytest.mark.parametrize("mode", MODES)
def test_one_switch_brings_ads_in_or_leaves_them_out(facade, mode):
    with_ads, without = (
        facade.search("zephyrine", mode=mode, counts=True, ads=ads, limit=1000) for ads in (True, False)
    )

    assert (with_ads.counts.total, sum(hit.ad == "sponsor" for hit in with_ads.hits)) == (4, 3)
    assert (without.counts.total, without.counts.ads, any(hit.ad for hit in without.hits)) == (1, 3, False)


@pytest.mark.parametrize("mode", MODES)
def test_a_quoted_phrase_finds_an_ad(facade, mode):
    assert [hit.ad for hit in facade.search('"plan your week"', mode=mode).hits] == ["sponsor"] * 3


def test_speech_that_shares_a_segment_with_an_ad_is_an_ordinary_hit(facade):
    answer = facade.search("lighthouse", mode="keyword", counts=True)

    assert ([hit.ad for hit in answer.hits], answer.counts.total, answer.counts.ads) == ([None] * 3, 3, 0)


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_pages_run_on_into_the_ads_and_filters_hold_there(facade, limit):
    asked, paged, cursor = {"mode": "keyword", "date_to": "2024-02"}, [], None
    while cursor or not paged:
        answer = facade.search("zephyrine", limit=limit, cursor=cursor, **asked)
        paged, cursor = paged + answer.hits, answer.next_cursor

    assert [hit.ad for hit in paged] == [None, "sponsor", "sponsor"]
    assert paged == facade.search("zephyrine", **asked).hits


def test_trends_feeds_and_spreadsheets_leave_ads_out(facade, client):
    def feed(**parameters):
        return client.get("/search.atom", params={"q": "zephyrine", **parameters}).text

    assert facade.trends("zephyrine", by="month").series[0].hits == [1, 0, 0]
    assert (feed().count("<entry>"), feed(ads=True).count("<entry>")) == (1, 4)
    assert "3 matches in ads are left out" in feed()
    assert len(client.get("/search.csv?q=zephyrine").text.splitlines()) == 1 + 1


def test_the_command_says_how_many_are_in_ads(settings, facade):
    printed = CliRunner().invoke(main, ["search", "zephyrine", "--mode", "keyword"], env=settings).output

    assert "1 segment says it. --ads counts 3 more in ads." in printed
    assert printed.count("In a sponsor read") == 3


def test_the_page_says_how_many_ads_it_left_out_and_links_to_them(client):
    page = client.get("/search?q=zephyrine&mode=keyword").text

    assert "4 segments: 1 outside ads, 3 in ads" in page
    assert "ads=true" in page
    assert page.count(">Sponsor</span>") == 3
