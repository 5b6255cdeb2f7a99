from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from castsearch.explore.periods import MOST_PERIODS, UNITS, calendar_for
from castsearch_ingest.errors import BadInput

HOUR, DAY = 3_600, 86_400


@pytest.mark.parametrize("unit", UNITS)
def test_each_moment_lies_in_the_period_that_is_described_on_both_sides_of_1970(unit):
    seconds = np.random.default_rng(0).integers(-900 * DAY, 900 * DAY, 300)
    calendar = calendar_for(seconds, unit)
    _, starts, ends = calendar.describe()

    for second, place in zip(seconds.tolist(), calendar.places(seconds), strict=True):
        day = (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=second)).date().isoformat()
        assert starts[place] <= day <= ends[place]
    assert (calendar.places(seconds).min(), calendar.places(seconds).max()) == (0, len(starts) - 1)


def test_a_week_runs_from_monday_to_sunday():
    sunday_night = np.array([int(datetime(2024, 12, 29, 23, 59, tzinfo=UTC).timestamp())])

    assert calendar_for(sunday_night, "week").describe() == (["2024-12-23"], ["2024-12-23"], ["2024-12-29"])


@pytest.mark.parametrize(
    ("step", "count", "unit"),
    [
        (HOUR, 3, "day"),
        (HOUR, 24 * 60, "day"),
        (7 * DAY, 2, "day"),
        (7 * DAY, 30, "week"),
        (DAY, 400, "week"),
        (7 * DAY, 300, "month"),
        (31 * DAY, 20, "month"),
        (365 * DAY, 200, "year"),
    ],
)
def test_the_automatic_period_suits_how_often_and_how_long_a_show_has_run(step, count, unit):
    assert calendar_for(np.arange(count) * step, None).unit == unit


def test_too_many_periods_are_refused_but_the_automatic_one_always_fits():
    seconds = np.array([int(datetime(year, 12, 31, tzinfo=UTC).timestamp()) for year in (1, 9999)])

    with pytest.raises(BadInput, match=f"{MOST_PERIODS:,} periods"):
        calendar_for(seconds, "month")
    assert calendar_for(seconds, None).describe()[2][-1] == "9999-12-31"
