"""Timestamps as tools and people write them."""

import re

from castsearch_ingest.errors import BadInput
from castsearch_ingest.time_map import LATEST_TIME

CLOCK = r"\d{1,3}(?::\d{1,2}){1,2}(?:[.,]\d{1,9})?"
SPAN = rf"(?P<start>{CLOCK})(?: ?(?:-->|->|[-–—]) ?(?P<end>{CLOCK}))?"
_STAMP = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d*)?|\.\d+)s?")
_TIMECODE = re.compile(r"(\d+[:;]\d+[:;]\d+)[:;](\d{1,3})")
_USUAL_FRAME_RATE = 30


def milliseconds(value: object) -> int | None:
    """From a number of seconds, or a stamp such as 1:02:03.5, 2:03 or 3,5. None when there is no value."""
    if isinstance(value, (float, int)) and value * 1000 <= LATEST_TIME:
        return round(value * 1000) if value > 0 else 0
    if isinstance(value, str):
        return _read_stamp(value.strip())
    if value is None:
        return None
    raise BadInput(f"{str(value)[:40]} is not a time within the limit of {LATEST_TIME // 3_600_000} hours")


def is_stamp(text: str) -> bool:
    return bool(_STAMP.fullmatch(text.removeprefix("-")) or _TIMECODE.fullmatch(text))


def _read_stamp(stamp: str) -> int | None:
    if not stamp:
        return None
    if timecode := _TIMECODE.fullmatch(stamp):
        last = timecode[2]  # Three digits are milliseconds, and two are frames.
        part = int(last) if len(last) == 3 else min(int(last) * 1000 // _USUAL_FRAME_RATE, 999)
        stamp = f"{timecode[1].replace(';', ':')}.{part:03}"
    if not (fields := _STAMP.fullmatch(stamp.removeprefix("-"))):
        raise BadInput(f"{stamp[:40]!r} is not a time")
    hours, minutes, seconds = (float(field.replace(",", ".")) for field in fields.groups("0"))
    return 0 if stamp.startswith("-") else milliseconds(hours * 3600 + minutes * 60 + seconds)


def stamp(time: int, decimal_mark: str = ".") -> str:
    return f"{time // 3_600_000:02}:{time // 60_000 % 60:02}:{time // 1000 % 60:02}{decimal_mark}{time % 1000:03}"
