"""A place in a recording, as a player shows it and as people type it."""

import re

from castsearch_ingest.errors import BadInput

_CLOCK = re.compile(r"(?:(?:(\d{1,4}):)?(\d{1,5}):)?(\d{1,8}(?:\.\d*)?)", re.ASCII)
_UNITS = re.compile(r"(?=.)(?:(\d{1,4})h)?(?:(\d{1,5})m)?(?:(\d{1,8}(?:\.\d*)?)s?)?", re.ASCII)


def clock(seconds: float, is_estimate: bool = False) -> str:
    """4:05, or 1:04:05 past an hour. An estimate is "about 4:05"."""
    minutes, second = divmod(int(seconds), 60)
    time = f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
    return f"about {time}" if is_estimate else time


def read_time(text: str) -> float:
    """Read seconds, or a time as people type and other sites write it: 1:02:03 and 1h2m3s."""
    if not (parts := _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)):
        raise BadInput(f"“{text[:40]}” is not a time such as 75, 1:15 or 1m15s")
    hours, minutes, seconds = (float(part or 0) for part in parts.groups())
    return 3600 * hours + 60 * minutes + seconds
