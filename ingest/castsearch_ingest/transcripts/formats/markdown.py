"""Markdown's marks are taken off, which leaves plain text."""

import re

from castsearch_ingest.cues import Transcript
from castsearch_ingest.details.fields import read_fields
from castsearch_ingest.details.record import merge
from castsearch_ingest.spacing import tidy
from castsearch_ingest.transcripts.clock import CLOCK
from castsearch_ingest.transcripts.text.headings import read_written

SIGNS = re.compile(r"^#{1,6} |\*\*\w[^*\n]{0,80}\*\*|^__\w[^_\n]{0,80}__", re.MULTILINE)
_TITLE = re.compile(r"\A\s*(?:# +(.+)|(.+)\n={3,}[ \t]*$)", re.MULTILINE)
_HEADING = re.compile(r"^#{1,6} +(.*)", re.MULTILINE)
_TAGS = "a|b|i|u|p|em|strong|span|div|sup|sub|small|mark|img|iframe|audio|video|source|details|summary|center|font|hr"
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"<!--(?:[^<]|<(?!!--))*?-->|!\[[^\[\]\n]*\]\([^()\n]*\)|^```.*", ""),
        (
            r"\{\{[<%][^{}]*[>%]\}\}|\{%[^{}]*%\}|\{[#:][^{}\n]*\}|^\[[^\[\]\n]+\]: +<?https?://.*",
            "",
        ),
        (rf"</?(?:{_TAGS})(?:\s+[\w-]+=[^<>]*)?\s*/?>", ""),
        (_HEADING.pattern, r"\n\1\n"),
        (r"^[ \t]*(?:(?:>|[-*+](?= +[^-*\s]| \*\*)) ?)+", ""),
        (rf"\[\[?({CLOCK})\]?\]\([^()\s]*\)", r"[\1]"),
        (r"\[([^\[\]\n]*)\]\([^()\s]*\)", r"\1"),
        (r"(?<![\w\\*])(\*{1,3})(?=[^\s*])([^*\n]*[^\s*\\])\1(?!\*)", r"\2"),
        (r"(?<![\w\\])(_{1,3})(?=[^\s_])([^_\n]*[^\s_\\])\1(?!\w)", r"\2"),
        (r"(?<![\w\\])\*\*|\*\*(?![\w*])", ""),
        (r"`([^`\n]+)`", r"\1"),
        (r"<br ?/?>", "\n"),
        (r"\\([\\`*_\[\]()#+.!<>-])", r"\1"),
    ]
]


def read_markdown(text: str) -> Transcript:
    title, text = split_title(text)
    transcript = read_written(unmarked(text), {tidy(unmarked(heading)) for heading in _HEADING.findall(text)})
    return Transcript(transcript.cues, merge(read_fields({"title": title}), transcript.details))


def split_title(text: str) -> tuple[str | None, str]:
    heading = _TITLE.match(text)
    return (unmarked(heading[1] or heading[2]), text[heading.end() :]) if heading else (None, text)


def unmarked(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
