"""Dates as people type them in a filter or an edit."""

import re
from datetime import UTC, datetime, timedelta

from dateutil.parser import parserinfo

from castsearch_ingest.errors import BadInput

_YEAR_MONTH_DAY = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")
_COMPACT_DAY = re.compile(r"(\d{4})(\d\d)(\d\d)")
# As the pages print a date, or with the month first: 27 Jan 1998, 14:00 UTC; June 2024; Jan 27th, 1998.
_DAY = r"(?:(\d\d?)(?:st|nd|rd|th|\.)?,? )?"
_WRITTEN = re.compile(rf"{_DAY}([a-z]+)\.?,? {_DAY}(\d{{4}})(?:,? (\d\d?):(\d\d)(?: UTC)?)?", re.IGNORECASE)
_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


def read_period(text: str) -> tuple[datetime, datetime]:
    """The start and the exclusive end of a year, month, day or moment, in UTC unless it names an offset."""
    typed = " ".join(text.split())
    try:
        if match := _YEAR_MONTH_DAY.fullmatch(typed) or _COMPACT_DAY.fullmatch(typed):
            return _period(*match.groups())
        if (match := _WRITTEN.fullmatch(typed)) and (month := parserinfo().month(match[2])):
            day_before, _, day_after, year, hour, minute = match.groups()
            if day_before and day_after:
                raise ValueError("two days")
            start, end = _period(year, month, day_before or day_after)
            if hour and (day_before or day_after):
                start = start.replace(hour=int(hour), minute=int(minute))
                return start, start + timedelta(minutes=1)
            return start, end
        moment = datetime.fromisoformat(typed)
        start = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        return start, start + timedelta(seconds=1)
    except (ValueError, OverflowError) as error:
        raise BadInput(f"{text!r} is not a date such as 2024, June 2024, 30 Jun 2024 or 2024-06-30") from error


def range_mistakes(date_from: str | None, date_to: str | None) -> dict[str, str]:
    """Say what is wrong with each end of a range, by "from" and "to"."""
    periods, mistakes = [], {}
    for end, text in (("from", date_from), ("to", date_to)):
        try:
            periods += [read_period(text)] if text else []
        except BadInput as error:
            mistakes[end] = str(error)
    if len(periods) == 2 and periods[0][0] >= periods[1][1]:
        mistakes["to"] = f"The dates are the wrong way round: {date_to} is before {date_from}."
    return mistakes


def _period(year: str, month: str | int | None, day: str | None) -> tuple[datetime, datetime]:
    start = datetime(int(year), int(month or 1), int(day or 1), tzinfo=UTC)
    length = timedelta(days=1 if day else 31 if month else 366)
    if _END_OF_TIME - start < length:  # People type to:9999 for "no end".
        return start, _END_OF_TIME
    return start, start + length if day else (start + length).replace(day=1)
