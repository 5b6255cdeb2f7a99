"""CSV downloads in which text stays text."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice

from fastapi import Response

from castsearch.web.downloads import Download

Cell = str | int | float | datetime | None

_ROWS_AT_ONCE = 1_000
_FORMULA_STARTS = (*"=+-@", *"＝＋－＠")


def spreadsheet(file_name: str, header: Sequence[str], rows: Iterable[Iterable[Cell]]) -> Response:
    """Send rows as they are made."""
    return Download(_pieces(header, iter(rows)), file_name, "text/csv")


def _pieces(header: Sequence[str], rows: Iterator[Iterable[Cell]]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel reads UTF-8 as a legacy encoding.
    batch: list[Iterable[Cell]] = [header]
    while batch:
        text = io.StringIO()
        csv.writer(text).writerows(map(_harmless, row) for row in batch)
        yield text.getvalue().encode(errors="replace")
        batch = list(islice(rows, _ROWS_AT_ONCE))


def _harmless(cell: Cell) -> Cell:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(cell, datetime):
        return cell.isoformat(timespec="seconds").replace("+00:00", "Z")
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r", "\n"))):
        return f"'{cell}"
    return cell
