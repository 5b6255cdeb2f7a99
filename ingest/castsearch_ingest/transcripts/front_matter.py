"""What a transcript says about itself: in front matter, or in the fields of its format."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.details.fields import DATES, LANGUAGES, LONGEST_TITLE, TITLES, read_fields
from castsearch_ingest.spacing import tidy
from castsearch_ingest.transcripts.speakers import is_full_name

_TELLING = {name.replace("_", mark) for name in (*TITLES, *DATES, *LANGUAGES) for mark in ("_", "", " ")}
_OTHERS = {
    *("show", "podcast", "episode", "author", "tags", "duration", "url", "source", "layout", "place", "location"),
    *("description", "link", "audio", "video", "youtube"),
}
_KEYS = _TELLING | _OTHERS
_LONGEST_STRUCTURE = 50_000

_FENCED = re.compile(r"\s*(?:---|\+\+\+)[ \t]*\n((?:.*\n){0,500}?)(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|\Z)")
_KNOWN_LINE = rf"(?:{'|'.join(sorted(_KEYS))}): .{{1,{LONGEST_TITLE}}}\n"
# Any other line, such as "Interviewer: Ada Li", is a field if it is no sentence and a title, date or language follows.
_OTHER_LINE = r"\w[\w ()-]{0,30}: .{0,199}\S(?<![?!…。！？])(?<!\w{3}\.)(?<![.?!][\"”]) *+\n"
_TELLING_KEY = rf"(?:{'|'.join(sorted(_TELLING))}): "
_UNFENCED = re.compile(rf"\s*((?:{_KNOWN_LINE}|(?:{_OTHER_LINE}){{1,12}}?(?={_TELLING_KEY})){{1,30}})", re.IGNORECASE)
_KNOWN_LINES = re.compile(rf"\s*((?:{_KNOWN_LINE})+)", re.IGNORECASE)
_FIELD = re.compile(r"^(\w[\w-]*(?: [Dd]ate)?)[ \t]*[:=](.*(?:\n++(?:[ \t]+\S|- ).*)*)", re.MULTILINE)
_STRUCTURE = re.compile(r"[ \t]*(?:[>|][-+]?[ \t]*\n|\n|\[.*\]\s*\Z|\{.*\}\s*\Z)", re.DOTALL)
_QUOTED = re.compile(r"\"((?:[^\"\\]|\\.)*)\"(?: #.*)?|'((?:[^']|'')*)'(?: #.*)?")


def split_front_matter(text: str) -> tuple[dict[str, object], str]:
    """The fields of a YAML or TOML block, or of lines such as "Title: ..." at the very top; and the text below."""
    if block := _FENCED.match(text) or _unfenced(text):
        fields = _toml(block[1]) or fields_in(block[1])
        # "Ada: Hello" between two rules is speech, and so is "Author: Hello" at the top.
        telling = _KEYS if block.re is _FENCED else _TELLING
        is_speech = block[1].lstrip()[:1].isupper() and not fields.keys() & telling
        if not is_speech and (fields or not block[1].strip()):
            return fields, text[block.end() :]
    return {}, text


def _unfenced(text: str) -> re.Match[str] | None:
    """A label that comes again is a speaker's, unless all it does here is give a name. So is one with no text below."""
    if not (block := _UNFENCED.match(text)):
        return None
    lines = (line.partition(": ") for line in block[1].splitlines())
    labels = {key for key, _, value in lines if key.lower() not in _KEYS and not is_full_name(value.strip())}
    speaks_again = any(text.find(f"\n{label}:", text.find(f"{label}:")) >= 0 for label in labels)
    return _KNOWN_LINES.match(text) if speaks_again or not text[block.end() :].strip() else block


def _toml(block: str) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        return {key.lower(): value for key, value in tomllib.loads(block).items()}
    return {}


def fields_in(block: str) -> dict[str, object]:
    """Read a field at a time, since what people type (`title: Part 1: Roots`) is often not valid YAML."""
    return {key.lower(): _value(value) for key, value in _FIELD.findall(block)}


def _value(written: str) -> object:
    if _STRUCTURE.match(written) and len(written) <= _LONGEST_STRUCTURE:
        import yaml

        with suppress(yaml.YAMLError, RecursionError):  # This loader makes only texts, lists and records.
            return yaml.load(f"field: {written}\n", yaml.BaseLoader)["field"]
    return _unquoted(tidy(written))


def _unquoted(value: str) -> str:
    if not (quoted := _QUOTED.fullmatch(value)):
        return value
    return quoted[2].replace("''", "'") if quoted[1] is None else re.sub(r"\\(.)", r"\1", quoted[1])


def described(cues: list[Cue], fields: Mapping[str, object]) -> Transcript:
    return Transcript(cues, read_fields(fields))
