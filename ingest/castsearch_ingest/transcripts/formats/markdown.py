"""Markdown's marks are taken off, which leaves plain text."""

import re

from castsearch_ingest.cues import Transcript
from castsearch_ingest.transcripts.clock import CLOCK
from castsearch_ingest.transcripts.front_matter import described
from castsearch_ingest.transcripts.text.plain_text import read_text

SIGNS = re.compile(r"^#{1,6} |\*\*\w[^*\n]{0,80}\*\*|^__\w[^_\n]{0,80}__", re.MULTILINE)
_TITLE = re.compile(r"\A\s*(?:# +(.+)|(.+)\n={3,}[ \t]*$)", re.MULTILINE)
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"<!--(?:[^<]|<(?!!--))*?-->|!\[[^\[\]\n]*\]\([^()\n]*\)|^```.*", ""),
        (r"^#{1,6} +(.*)", r"\n\1\n"),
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
    fields = {}
    if heading := _TITLE.match(text):
        fields["title"], text = _unmarked(heading[1] or heading[2]), text[heading.end() :]
    return described(read_text(_unmarked(text)), fields)


def _unmarked(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
