from datetime import UTC, datetime

import pytest

from castsearch.sources.folders.names import date_of


@pytest.mark.parametrize(
    ("stem", "time"),
    [("2024-01-05 2023 in review", "00:00"), ("2024-01-05 1800 news", "18:00"), ("2024-01-05T2023 news", "20:23")],
)
def test_a_year_after_the_date_is_no_time_of_day(stem, time):
    assert f"{date_of(stem):%Y-%m-%d %H:%M}" == f"2024-01-05 {time}"


@pytest.mark.parametrize(
    ("stem", "moment"),
    [
        ("1790-01-08 Address", (1790, 1, 8)),
        ("2024-03-05T14:30:15", (2024, 3, 5, 14, 30, 15)),
        ("2024-03-05_1430-news", (2024, 3, 5, 14, 30)),
        ("2024-03-05-14-30 news", (2024, 3, 5, 14, 30)),
        ("2024-03-05 at 2.30 PM", (2024, 3, 5, 14, 30)),
        ("2024-03-05T14", (2024, 3, 5, 14)),
        ("2024-03-05T1430+0100", (2024, 3, 5, 13, 30)),
        ("2024-03-05 12 angry men", (2024, 3, 5)),
        ("2024-03-05-1080p", (2024, 3, 5)),
        ("2024-13-45 typo", None),
        ("news 2024-03-05", None),
    ],
)
def test_a_date_at_the_start_of_a_name_is_read_with_its_time(stem, moment):
    assert date_of(stem) == (moment and datetime(*moment, tzinfo=UTC))
