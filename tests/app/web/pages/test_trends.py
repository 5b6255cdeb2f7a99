from datetime import date, timedelta

import numpy as np
import pytest

from castsearch.explore import shares
from castsearch.explore.trends import Period, Series, Trends
from castsearch.web.rendering.charts import chart_of
from castsearch.web.rendering.formats import duration, percent
from tests.radio import topic_on
from tests.reading import having, link, problem, read, texts


def yearly(*lines):
    years = range(1993, 1993 + len(lines[0]))
    periods = [Period(str(year), f"{year}-01-01", f"{year}-12-31", 1, 100) for year in years]
    return Trends("year", periods, [Series("a", "a", None, None, shares, None) for shares in lines], None)


def test_a_period_without_episodes_is_a_gap_in_the_line_and_not_a_zero():
    chart = chart_of(yearly([0.1, 0.2, None, 0.0, None]))
    assert chart.lines[0].path == "M10.0,50.0L30.0,0.0M70.0,100.0h0"
    assert [column.period.label for column in chart.columns] == ["1993", "1994", "1996"]


def test_a_click_in_a_column_goes_to_the_nearest_line():
    (column,) = chart_of(yearly([0.1], [0.4])).columns
    assert [(point.y, point.top, point.bottom) for point in column.points] == [(75, 37.5, 100), (0, 0, 37.5)]


def test_the_axes_have_round_numbers():
    chart = chart_of(yearly([0.0037] * 30))
    assert [share for _, share in chart.levels] == pytest.approx([0, 0.001, 0.002, 0.003, 0.004])
    assert [label for _, label in chart.ticks] == ["1995", "2000", "2005", "2010", "2015", "2020"]


def test_small_shares_and_long_times_are_written_readably():
    assert list(map(percent, (0, 0.0000012, 0.00456, 0.383))) == ["0%", "0.00012%", "0.46%", "38.3%"]
    assert list(map(duration, (41, 600, 3600, 4560, 5_000_400))) == ["41 s", "10 min", "1 h", "1 h 16 min", "1,389 h"]


def test_queries_and_topics_are_compared_and_a_period_opens_its_hits(visitor):
    topic = topic_on(visitor, "railway")
    page = read(visitor.get(f"/trends?q=walrus&q=%22cider%22&topic={topic['id']}&by=month"))
    assert texts(page, f"//*[{having('legend')}]/li") == ["walrus", '"cider"', f"Topic: {topic['label']}"]
    (march,) = page.xpath("//svg/a[starts-with(title, 'walrus · 2024-03')]")
    assert march.text_content().endswith("2 hits")
    assert texts(read(visitor.get(march.get("href"))), "//*[@id='found']") == ["2 segments"]
    assert march.get("href") in page.xpath("//table//a/@href")
    fewer = read(visitor.get(page.xpath("//a[@aria-label='Remove walrus']/@href")[0]))
    assert texts(fewer, f"//*[{having('legend')}]/li") == ['"cider"', f"Topic: {topic['label']}"]
    assert visitor.get(link(page, "CSV")).text.count("\n") == 1 + 3 * 12


def test_a_trend_that_cannot_be_drawn_says_why(visitor):
    assert "no topic 999" in problem(visitor.get("/trends?topic=999"), 422)
    assert "no episodes" in problem(visitor.get("/trends?q=tide&from=2030"), 200)


@pytest.mark.parametrize(
    ("months", "ticks"), [(40, ["2023", "2024", "2025"]), (14, ["2022-07", "2022-09", "2022-11", "2023-01"])]
)
def test_months_are_ticked_by_year_where_that_is_enough(months, ticks):
    days = [str(date(2022, 6, 15) + timedelta(30.4 * at)) for at in range(months)]
    periods = [Period(day[:7], day, day, 1, 100) for day in days]
    chart = chart_of(Trends("month", periods, [Series("a", "a", None, None, [0.1] * months, None)], None))
    assert [label for _, label in chart.ticks][:4] == ticks


def test_rising_topics_need_a_real_share_and_are_listed_by_their_gain(owner, monkeypatch):
    snapshot = owner.app.state.site.archive.runtime.snapshot(owner=True)
    published = snapshot.catalog.entries["published"]
    is_recent = published >= np.sort(published)[-5]
    words = np.where(is_recent[:, None], [10, 200, 500, 290], [1, 20, 200, 779])
    monkeypatch.setattr("castsearch.explore.shares.topic_words", lambda _: words)
    rising = shares.rising_topics.__wrapped__(snapshot)
    assert [(each.earlier_share, each.recent_share) for each in rising] == [(0.2, 0.5), (0.02, 0.2)]


def test_a_rising_topic_shows_its_share_before_and_since(visitor):
    (first, *_) = visitor.get("/api/v1/trends/rising").json()["items"]
    figures = texts(read(visitor.get("/trends")), f"//*[@aria-labelledby='rising']//*[{having('figure')}]")
    assert figures[0] == f"{first['earlier_share']:.1%} → {first['recent_share']:.1%}"
