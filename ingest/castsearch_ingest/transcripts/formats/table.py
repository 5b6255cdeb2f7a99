"""Tables with a header row: Whisper's TSV, whisper.cpp's CSV, and what a spreadsheet makes of them."""

import csv
import io
import re
from dataclasses import dataclass

from castsearch_ingest.cues import Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts.records import is_time, layout_of, read_records
from castsearch_ingest.transcripts.text.labels import take_labels

_LINES_SNIFFED = 10
# A quoted cell may hold line breaks or tabs. With both, it has run into the next row.
_WHOLE_CELLS = re.compile(r'(?:(?:"(?:[^"\t]|"")*+"|"(?:[^"\n]|"")*+"|(?!")[^\t\n]*+)(?:[\t\n]|\Z))*+')
_SCIENTIFIC = re.compile(r"\d+(?:[.,]\d+)?[eE][+-]?\d\d?")
_GROUPED = re.compile(r"\d{1,3}(?:[,.\s]\d{3}){0,3}")


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    delimiter: str
    names: list[str]


def find_header(text: str) -> Header | None:
    for number, line in enumerate(text[:4000].split("\n")[:_LINES_SNIFFED]):
        for delimiter in "\t,;|":
            names = [name.strip(' "') for name in line.split(delimiter)]
            layout = layout_of(names) if len(names) > 1 else None
            if layout and layout.text and (layout.start or layout.speaker):
                return Header(number, delimiter, names)
    return None


def read_table(text: str, header: Header) -> Transcript:
    body = "\n".join(text.split("\n")[header.line + 1 :])
    # Whisper quotes nothing, so a cell of its TSV may open with a quotation mark that never closes.
    is_quoted = header.delimiter != "\t" or _WHOLE_CELLS.fullmatch(body)
    quotes = '"' if is_quoted else None
    table = csv.reader(io.StringIO(body), delimiter=header.delimiter, quotechar=quotes, skipinitialspace=True)
    try:
        rows = [row for row in table if any(cell.strip(" -:") for cell in row)]
    except csv.Error as error:
        raise BadInput(f"line {header.line + 1 + table.line_num} of the table cannot be read: {error}") from error
    records = _ungrouped([_record(row, header) for row in rows if row != header.names], header)
    cues = read_records(_without_odd_times(records, header))
    return Transcript(cues if any(cue.speaker for cue in cues) else take_labels(cues))


def _record(row: list[str], header: Header) -> dict[str, str]:
    """Surplus cells belong to the last column, where a text holds the delimiter."""
    last = len(header.names) - 1
    cells = [*row[:last], f"{header.delimiter} ".join(filter(None, row[last:]))]
    return {name: cell.strip() for name, cell in zip(header.names, cells, strict=False) if name}


def _without_odd_times(records: list[dict[str, str]], header: Header) -> list[dict[str, str]]:
    """A cell such as "n/a" or "#VALUE!" gives no time. A column that is mostly such cells is refused."""
    layout = layout_of(header.names)
    for name in filter(None, (layout.start, layout.end, layout.duration)):
        filled = [(number, record) for number, record in enumerate(records, 1) if record.get(name)]
        for _, record in filled:
            if _SCIENTIFIC.fullmatch(record[name]):
                record[name] = f"{float(record[name].replace(',', '.')):f}"
        odd = [(number, record) for number, record in filled if not is_time(record[name])]
        if name == layout.start and len(odd) * 2 > len(filled):
            number, record = odd[0]
            raise BadInput(f"in row {number} below the header, {record[name][:40]!r} under {name!r} is not a time")
        for _, record in odd:
            del record[name]
    return records


def _ungrouped(records: list[dict[str, str]], header: Header) -> list[dict[str, str]]:
    """A spreadsheet may write 2695 milliseconds as 2,695. Seconds would not stay in order without their marks."""
    layout = layout_of(header.names)
    columns = [name for name in (layout.start, layout.end) if name]
    cells = [{name: record[name] for name in columns if record.get(name, "")[:1].isdigit()} for record in records]
    if not layout.start or not all(_GROUPED.fullmatch(cell) for row in cells for cell in row.values()):
        return records
    plain = [
        record | {name: re.sub(r"\D", "", cell) for name, cell in row.items()}
        for record, row in zip(records, cells, strict=True)
    ]
    starts = [int(record[layout.start]) for record in plain if record.get(layout.start, "").isdecimal()]
    return plain if starts == sorted(starts) else records
