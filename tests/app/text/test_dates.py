from datetime import UTC, datetime

import pytest

from castsearch.text.dates import range_mistakes, read_period
from castsearch_ingest.errors import BadInput


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ("2024", "2024-01-01", "2025-01-01"),
        ("1933", "1933-01-01", "1934-01-01"),
        ("2023-2", "2023-02-01", "2023-03-01"),
        ("2024-12", "2024-12-01", "2025-01-01"),
        (" 2024-02-29 ", "2024-02-29", "2024-03-01"),
        ("2024/06/30", "2024-06-30", "2024-07-01"),
        ("20240630", "2024-06-30", "2024-07-01"),
        ("2024-06-30T14:00+02:00", "2024-06-30T12:00", "2024-06-30T12:00:01"),
        ("27 Jan 1998", "1998-01-27", "1998-01-28"),
        ("june\u00a02024", "2024-06-01", "2024-07-01"),
        ("Sept. 3rd, 2021", "2021-09-03", "2021-09-04"),
        ("9 Mar 2024, 12:00 UTC", "2024-03-09T12:00", "2024-03-09T12:01"),
        ("9999", "9999-01-01", "9999-12-31T23:59:59.999999"),
    ],
)
def test_a_period_is_as_long_as_its_last_field(typed, start, end):
    assert read_period(typed) == tuple(datetime.fromisoformat(each).replace(tzinfo=UTC) for each in (start, end))


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "May",
        "30 Feb 2024",
        "1 May 2 2024",
        "Smarch 2024",
        "2023-02-29",
        "2024-13",
        "0000",
        "06/07/2024",
        "0001-01-01T00:00+05:00",
    ],
)
def test_anything_else_is_refused_with_examples(typed):
    with pytest.raises(BadInput, match="2024-06-30"):
        read_period(typed)


def test_a_range_has_its_mistakes_named_by_end():
    assert range_mistakes("June 2024", "2024") == range_mistakes("", None) == {}
    assert range_mistakes("soon", "2024").keys() == {"from"}
    assert "2023 is before June 2024" in range_mistakes("June 2024", "2023")["to"]
