import csv

import pytest

from castsearch.explore.trends import MOST_SUBJECTS
from tests.conftest import OWNER
from tests.subjects import FOUR, conversation, subject_of, write_episode

pytestmark = pytest.mark.only_on("sqlite")  # Trends read the snapshot, and no SQL.


def get(client, path="trends", headers=None, status=200, **parameters):
    response = client.get(f"/api/v1/{path}", params=parameters, headers=headers)
    assert response.status_code == status, response.text
    return response.json()


def shares(answer):
    return [series["shares"] for series in answer["series"]]


@pytest.fixture
def news(castsearch, client, tmp_path):
    write_episode(tmp_path / "Coast/1969-11-30 a.json", ["Storms are coming", "Calm seas later this very fine evening"])
    write_episode(tmp_path / "Coast/1970-01-01 b.json", ["Nothing but sunshine today", "Quite so"])
    write_episode(tmp_path / "Coast/undated.json", ["Storm storm storm"])
    write_episode(tmp_path / "=Hills/1970-01-31 c.json", ["Another storm"])
    write_episode(tmp_path / "Secret/1970-03-01 d.json", ["A secret storm"])
    castsearch("add", tmp_path / "Coast", tmp_path / "=Hills")
    castsearch("add", tmp_path / "Secret", "--private")
    client.refresh()


def test_a_share_is_of_words_and_a_period_without_episodes_is_a_gap(client, news):
    answer = get(client, q=["storm", "sunshine"], by="month")

    assert [(each["label"], each["episodes"], each["words"]) for each in answer["periods"]] == [
        ("1969-11", 1, 10),
        ("1969-12", 0, 0),
        ("1970-01", 2, 8),
    ]
    assert shares(answer) == [[0.3, None, 0.25], [0, None, 0.5]]
    assert answer["series"][0]["hits"] == [1, None, 1]


@pytest.mark.parametrize("by", ["day", "week", "month", "year"])
def test_a_period_counts_the_hits_that_a_search_of_its_dates_gives(client, news, by):
    query = "storm OR calm OR quite -another"
    answer = get(client, q=query, by=by)

    counted = [pair for pair in zip(answer["periods"], answer["series"][0]["hits"], strict=True) if pair[1] is not None]
    assert sum(hits for _, hits in counted) == 3
    for period, hits in counted:
        dates = {"from": period["start"], "to": period["end"]}
        assert len(get(client, "search", q=query, mode="keyword", **dates)["hits"]) == hits


def test_shows_are_chosen_or_compared(client, news):
    split = get(client, q="storm", by="year", split=True)

    assert {each["show"]["title"]: each["shares"] for each in split["series"]} == {
        "Coast": [0.3, 0],
        "=Hills": [None, 1],
    }
    assert shares(get(client, q="storm", by="year", show="Coast")) == [[0.3, 0]]
    assert shares(get(client, q="storm show:Coast", by="year")) == [[0.3, 0]]
    assert shares(get(client, q="sunshine", by="year", split=True, **{"from": "1970"})) == [[0.6666667], [0]]


def test_a_private_show_counts_only_for_the_owner(client, news):
    assert get(client, q="secret", by="year", show="Secret")["periods"] == []
    assert shares(get(client, q="secret", by="year")) == [[0, 0]]
    assert get(client, headers=OWNER, q="secret", by="month")["series"][0]["hits"] == [0, None, 0, None, 1]


def test_csv_leaves_gaps_empty_and_runs_no_formula(client, news):
    response = client.get("/api/v1/trends", params={"q": "+storm", "by": "year", "split": True, "format": "csv"})

    rows = list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))
    assert response.headers["content-type"].startswith("text/csv")
    assert [(row["period"], row["series"], row["share"]) for row in rows if row["show"] == "'=Hills"] == [
        ("1969", "'+storm", ""),
        ("1970", "'+storm", "1.0"),
    ]


def test_blank_fields_are_ignored_and_bad_ones_are_named(client, news):
    assert get(client, q="", topic="", by="", show="", to="")["series"] == []
    assert shares(get(client, q="?!", by="year")) == [[0, 0]]
    assert "by" in get(client, q="storm", by="hour", status=422)["detail"]
    assert "may compare" in get(client, q=list(range(MOST_SUBJECTS + 1)), status=422)["detail"]
    assert "no topic 7" in get(client, topic=7, status=404)["detail"]


def test_too_many_points_are_refused(castsearch, client, tmp_path):
    for year in (2000, 2020):
        write_episode(tmp_path / f"show/{year}-01-01.json", [f"Welcome to {year}"])
    castsearch("add", tmp_path / "show")
    client.refresh()

    assert "points" in get(client, q=list("abcdefghij"), by="day", status=422)["detail"]


def test_with_no_dates_the_answer_says_so(castsearch, client, tmp_path):
    assert get(client, q="storm")["note"] == "There are no episodes here."
    write_episode(tmp_path / "show/a.json", ["A storm"])
    castsearch("add", tmp_path / "show")
    client.refresh()

    assert get(client, q="storm")["note"] == "None of these episodes has a date."
    assert get(client, "trends/rising")["items"] == get(client, "trends/topics")["items"] == []


def add_seasons(castsearch, folder, *options):
    """Three subjects take turns for five months. In July, after a month off, there is only football."""
    for month in range(1, 6):
        for day, subject in enumerate(FOUR[:3], start=1):
            write_episode(folder / f"2024-0{month}-0{day}.json", conversation(subject, month))
    for day in range(1, 5):
        write_episode(folder / f"2024-07-0{day}.json", conversation("football", day))
    castsearch("add", folder, *options)


def topic_ids(client, headers=None):
    return {subject_of(topic["keywords"][:5]): topic["id"] for topic in get(client, "topics", headers)["items"]}


@pytest.mark.parametrize("model", ["plsi", "ica"])
def test_a_new_subject_takes_over_its_period_and_is_rising(castsearch, client, tmp_path, model):
    add_seasons(castsearch, tmp_path / "talk")
    write_episode(tmp_path / "talk/2999-01-01 mistyped.json", conversation("baking", 9))
    castsearch("add", tmp_path / "talk")
    castsearch("train", "--topics", 4, "--model", model)
    client.refresh()
    ids = topic_ids(client)

    football, sailing = shares(get(client, topic=[ids["football"], ids["sailing"]], by="month", to="2024"))
    assert football == pytest.approx([0, 0, 0, 0, 0, None, 1], abs=0.05)
    assert sailing == pytest.approx([1 / 3] * 5 + [None, 0], abs=0.05)
    (rising,) = get(client, "trends/rising")["items"]
    assert (rising["id"], rising["since"]) == (ids["football"], "2024-07-01T00:00:00Z")


def test_one_episode_makes_no_topic_rise(castsearch, client, tmp_path):
    for day, subject in enumerate([*FOUR[:3] * 6, "football", "sailing"], 1):
        write_episode(tmp_path / f"talk/2024-01-{day:02} {subject}.json", conversation(subject, day))
    castsearch("add", tmp_path / "talk")
    castsearch("train", "--topics", 4)
    client.refresh()

    assert topic_ids(client)["football"] not in [each["id"] for each in get(client, "trends/rising")["items"]]


def test_every_shown_topic_has_a_sparkline_and_a_hidden_one_has_no_trend(castsearch, client, tmp_path):
    add_seasons(castsearch, tmp_path / "talk")
    castsearch("train", "--topics", 4)
    client.refresh()
    ids = topic_ids(client)
    lines = {each["topic_id"]: each["shares"] for each in get(client, "trends/topics")["items"]}
    assert lines[ids["football"]] == pytest.approx([0, 0, 0, 0, 0, None, 1], abs=0.05)

    castsearch("topics", "hide", ids["football"])
    client.refresh()

    assert {each["topic_id"] for each in get(client, "trends/topics")["items"]} == lines.keys() - {ids["football"]}
    assert get(client, "trends/rising")["items"] == []
    get(client, topic=ids["football"], status=404)


def test_a_private_model_gives_visitors_no_trend(castsearch, client, tmp_path):
    add_seasons(castsearch, tmp_path / "talk", "--private")
    castsearch("train", "--topics", 4)
    client.refresh()

    assert get(client, "trends/rising", OWNER)["items"]
    assert get(client, "trends/rising")["items"] == get(client, "trends/topics")["items"] == []
    get(client, topic=topic_ids(client, OWNER)["football"], status=404)
