import csv
import io
from datetime import UTC, datetime

import pytest

from castsearch.web.spreadsheets import spreadsheet


def read_back(*cells):
    body = b"".join(spreadsheet("a.csv", ["header"], [cells]).pieces)
    return list(csv.reader(io.StringIO(body.decode("utf-8-sig"), newline="")))[1]


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "  =1", "\t1", "\r=1", "＝1"])
def test_text_that_would_be_a_formula_stays_text(text):
    assert read_back(text) == [f"'{text}"]


def test_other_cells_come_back_as_they_were():
    cells = read_back('café, "noir"\nx=1', -0.5, None, datetime(2024, 3, 1, tzinfo=UTC))

    assert cells == ['café, "noir"\nx=1', "-0.5", "", "2024-03-01T00:00:00Z"]
