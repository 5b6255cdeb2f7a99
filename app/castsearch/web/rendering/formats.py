"""Numbers, dates and marked text as the pages write them. Each is a Jinja filter."""

import html
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from decimal import Decimal
from urllib.parse import quote, urlencode, urlsplit

from markupsafe import Markup, escape

from castsearch.explore.episode import query_finding
from castsearch.search.answer import Counts, Hit, Span
from castsearch.text.clock import clock
from castsearch.text.names import is_name
from castsearch.text.numbers import counted

_LEAD_IN_SECONDS = 2.0
_BUTTONS = {
    r"\. `castsearch sync`": ". A sync",
    "`castsearch sync`": "a sync",
    "`castsearch retry`": "you press Retry",
    "`castsearch add FEED --latest all`": "“Transcribe all”",
    "add it again with --latest all": "press “Transcribe all” in the library",
    r"`castsearch feeds use-transcript \d+`": "“Use the publisher’s transcript”, on the episode’s page,",
    ", or with `castsearch held`": "",
    "`castsearch list`": "The Shows page",
    "`castsearch (status|held)`": "The library",
}

Tagged = tuple[int, int, str, str]  # Start, end, opening tag and closing tag.


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b} {moment.year}"


def date(moment: datetime) -> str:
    """Hourly news needs its time of day. Midnight is what a bare date is stored as."""
    return day(moment) if moment.time() == time() else f"{day(moment)}, {moment:%H:%M} UTC"


def date_beside(moment: datetime, title: str) -> str:
    """What the title does not say already. One that is a file's name often has the date, and even the time."""
    if moment.date().isoformat() not in title and day(moment) not in title:
        return date(moment)
    return "" if moment.time() == time() or re.search(f"{moment:%H}[.:h]{moment:%M}", title) else f"{moment:%H:%M} UTC"


def tally(counts: Counts) -> str:
    in_ads = counts.listed - counts.total - counts.related
    if in_ads <= 0:
        return _tally_of_speech(counts)
    parts = ((counts.total, "outside ads"), (counts.related, "related"), (in_ads, "in ads"))
    return f"{counted(counts.listed, 'segment')}: {', '.join(f'{count:,} {kind}' for count, kind in parts if count)}"


def _tally_of_speech(counts: Counts) -> str:
    total, related = counts.total, counts.related
    if not (total and related):
        return counted(total, "segment") if total else counted(related, "related segment")
    if total + related > counts.listed:  # A ranking by topics may leave out some that say it.
        return f"{counted(counts.listed, 'segment')}. In all, {counted(total, 'says', 'say')} it"
    parts = f"{counted(total, 'says', 'say')} it all, and {counted(related, 'more is', 'more are')} related"
    return f"{counted(total + related, 'segment')}: {parts}"


def roughly(number: float) -> str:
    if number >= 999_500:
        return f"{number / 1e6:.1f}".removesuffix(".0") + " million"
    return f"{number:,.0f}"


def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if seconds < 60:
        return f"{seconds:.0f} s"
    if hours >= 24:
        return f"{hours:,} h"
    return f"{hours} h {minutes} min".removesuffix(" 0 min") if hours else f"{minutes} min"


def percent(share: float) -> str:
    """One decimal, or two significant digits where that would round a small share away."""
    return f"{share:.1%}" if share >= 0.01 else f"{Decimal(f'{100 * share:.2g}'):f}%"


def wrapped(text: str, pieces: Iterable[Tagged]) -> Markup:
    """Escaped text with the tags put in. Of two pieces that overlap, the earlier wins."""
    parts: list[str] = []
    done = 0
    for start, end, opening, closing in pieces:
        if start >= done:
            parts += (html.escape(text[done:start]), opening, html.escape(text[start:end]), closing)
            done = end
    return Markup("".join([*parts, html.escape(text[done:])]))


def marked(text: str, spans: Sequence[Span]) -> Markup:
    return wrapped(text, ((start, end, "<mark>", "</mark>") for start, end in spans))


def play_from(hit: Hit) -> float:
    """Just before the match, so that its first word is heard whole and in its sentence."""
    time = hit.match_time or 0.0
    return round(max(min(max(hit.start or 0.0, time - _LEAD_IN_SECONDS), time - hit.time_margin), 0.0), 3)


def play_until(hit: Hit) -> float:
    """The end of its segment, unless an estimate leaves room for the match to come later."""
    latest = (hit.match_time or 0.0) + hit.time_margin + _LEAD_IN_SECONDS if hit.time_is_estimate else 0.0
    return round(max(hit.end or 0.0, latest), 3)


def finding(hit: Hit) -> str:
    """Its moment, with its highlighted words found in the transcript."""
    words = query_finding(hit.text, hit.highlights)
    return hit.url.replace("#", f"&{urlencode({'q': words})}#") if words else hit.url


def on_the_web(url: str | None) -> str | None:
    """Feeds are checked as they are read; this holds for whatever else may fill the column."""
    return url if url and url.lower().startswith(("http://", "https://")) else None


def host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or url).removeprefix("www.")
    except ValueError:
        return url


def with_code(text: str) -> Markup:
    """Messages are shared with the command line, and put commands in backticks. A page names its buttons instead."""
    for command, button in _BUTTONS.items():
        text = re.sub(command, button, text)
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        return escape(text)
    return Markup().join(Markup("<code>%s</code>") % each if at % 2 else each for at, each in enumerate(pieces))


def speaker_path(name: str) -> str:
    return f"/speakers/{quote(name, safe='', errors='replace')}"


_FOR_NUMBERS = (clock, counted, date, date_beside, day, duration, percent, play_from, play_until, roughly, tally)
FILTERS = {
    each.__name__: each for each in (*_FOR_NUMBERS, finding, host, marked, on_the_web, is_name, speaker_path, with_code)
}
