"""CSV downloads in which text stays text."""

from collections.abc import Iterable, Sequence

from fastapi import Response

from castsearch.manage.tables import Cell, csv_pieces
from castsearch.web.downloads import Download


def spreadsheet(file_name: str, header: Sequence[str], rows: Iterable[Iterable[Cell]]) -> Response:
    """Send rows as they are made."""
    return Download(csv_pieces(header, rows), file_name, "text/csv")
