"""Write tables and arrays piece by piece, so that a large file needs little memory."""

import codecs
import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any

from castsearch.search.answer import to_json

if TYPE_CHECKING:
    import numpy as np

Cell = str | int | float | datetime | None

_ROWS_AT_ONCE = 1_000
_BYTES_AT_ONCE = 2**20
_FORMULA_STARTS = (*"=+-@", *"＝＋－＠")


def json_lines(records: Iterable[Any]) -> Iterator[bytes]:
    """Yield a line of JSON for each dataclass."""
    records = iter(records)
    while batch := list(islice(records, _ROWS_AT_ONCE)):
        yield b"\n".join(map(to_json, batch)) + b"\n"


def csv_pieces(header: Sequence[str], rows: Iterable[Iterable[Cell]]) -> Iterator[bytes]:
    """Yield a CSV file in which text stays text."""
    yield codecs.BOM_UTF8  # Without it, Excel reads UTF-8 as a legacy encoding.
    rows = iter(rows)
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


def npz_pieces(arrays: Mapping[str, "np.ndarray"]) -> Iterator[bytes]:
    """Yield the file that `numpy.savez` would write, with no pickle in it."""
    import numpy as np

    sink = _Sink()
    with zipfile.ZipFile(sink, "w") as bundle:
        for name, given in arrays.items():
            array = np.asarray(given, order="C")
            data = array.reshape(-1).view(np.uint8)  # Which refuses an array of objects.
            with bundle.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
                for first in range(0, len(data), _BYTES_AT_ONCE):
                    file.write(data[first : first + _BYTES_AT_ONCE].tobytes())
                    yield sink.take()
    yield sink.take()


class _Sink(io.RawIOBase):
    """A file that cannot seek, and keeps only what has not been taken yet."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, piece: Any) -> int:
        self._pieces.append(bytes(piece))
        return len(piece)

    def take(self) -> bytes:
        taken, self._pieces = self._pieces, []
        return b"".join(taken)
