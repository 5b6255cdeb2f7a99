"""What a file's name tells: its kind, its title and its date."""

import mimetypes
import os
import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime
from enum import Enum, auto
from pathlib import Path


class Kind(Enum):
    AUDIO = auto()
    TRANSCRIPT = auto()
    UNKNOWN = auto()  # It counts if it turns out to hold timed speech.
    DOCUMENT = auto()  # It may be a transcript, but not in a form that can be read.
    OTHER = auto()


_CAPTION_EXTENSIONS = "vtt webvtt srt sbv ttml dfxp ctm stm"
_EXTENSIONS = {
    Kind.AUDIO: "mp3 m4a m4b aac ogg oga opus flac wav aif aiff wma mp2 mka amr caf spx au sph 3gp "
    "ac3 ape wv w64 mp4 m4v mov mkv webm avi mpg mpeg m2ts wmv flv ogv",
    Kind.TRANSCRIPT: f"{_CAPTION_EXTENSIONS} json txt text md markdown html htm xhtml xml tsv csv",
    Kind.DOCUMENT: "pdf doc docx odt rtf pages",
    Kind.OTHER: "bak old orig tmp temp part partial crdownload swp log opml rss atom rttm m3u m3u8 pls cue nfo ini db "
    "jsonl yaml yml toml url lnk md5 sha256 webp heic psd description",
}
_KINDS = {extension: kind for kind, extensions in _EXTENSIONS.items() for extension in extensions.split()}
AUDIO_EXTENSIONS = _EXTENSIONS[Kind.AUDIO].split()

_EXTENSION = re.compile(r"\.((?:[a-z][a-z0-9]{0,11}|3gp))\Z", re.IGNORECASE)
_ABOUT_THE_FOLDER = re.compile(
    r"(?:read[ _-]?me(?:[._-].*| first)?|licen[cs]e|copying|copyright|makefile|(?:md5|sha\d+)sums|package(?:-lock)?"
    r"|(?:.*[ ._-])?(?:show[ _-]?notes)|(?:.*\.)?(?:info|meta|metadata|manifest|chapters)"
    r"|chat|meeting_saved_(?:new_)?chat|GMT[\d-]+_.*newChat)",  # Zoom saves what was typed beside what was said.
    re.IGNORECASE,
)
_CAPTIONS = _CAPTION_EXTENSIONS.split()  # Speech, even if it is called "Copyright".
_OTHER_TRACK = re.compile(r"(?:.*\.)?chapters|.+\.meta(?:data)?", re.IGNORECASE)
_LONGEST_NAME = 200  # Bytes.
_SYSTEM_FOLDERS = {"__MACOSX", "__pycache__", "@eaDir", "#recycle", "$RECYCLE.BIN", "lost+found", "node_modules"}
_DATE = re.compile(
    r"(\d{4}-\d\d-\d\d)(?!\d)"
    r"(?:(?:[T _-]| - | at )([01]\d|2[0-3]|\d(?=[:.h]\d\d))(?:[:._h-]?([0-5]\d)(?:[:._m-]?([0-5]\d))?|(?<=T\d\d)|h)"
    r"(?:[ _-]?([ap])m|(Z|\+\d\d:?\d\d|-\d\d:\d\d))?(?![^\W_]))?",
    re.IGNORECASE,
)
_YEAR_AFTER_DATE = re.compile(r"[\d-]{10}(?:[ _-]| - )(\d{4})[ _-]+[^\W\d]")


def split_name(name: str) -> tuple[str, str]:
    """The stem, and the extension in lower case. "Dr. Who" and "Part 1.2" have none."""
    found = _EXTENSION.search(name, 1)
    stem, extension = (name[: found.start()], found[1].lower()) if found else (name, "")
    return unicodedata.normalize("NFC", stem), extension


def kind_of(name: str) -> Kind:
    stem, extension = split_name(name)
    if is_hidden(name):
        return Kind.OTHER
    kind = _KINDS.get(extension) if extension else Kind.TRANSCRIPT
    if kind is not Kind.AUDIO and (_OTHER_TRACK if extension in _CAPTIONS else _ABOUT_THE_FOLDER).fullmatch(stem):
        return Kind.OTHER
    if kind is None:
        media_type = mimetypes.types_map.get(f".{extension}", "")
        return Kind.OTHER if media_type.startswith(("image/", "font/", "video/", "audio/")) else Kind.UNKNOWN
    return kind


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name in _SYSTEM_FOLDERS


def printable(name: str | Path) -> str:
    return re.sub("[\x00-\x1f\x7f-\x9f]", "\ufffd", os.fsencode(name).decode(errors="replace"))


def safe_name(text: str) -> str:
    """One file name that any system accepts, and that is neither hidden nor too long."""
    name = re.sub(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|]', "_", text).encode(errors="replace")[:_LONGEST_NAME]
    return name.decode(errors="ignore").strip(". ~") or "Untitled"


def date_of(stem: str) -> datetime | None:
    """From a YYYY-MM-DD at the start, with the time if one follows. It is in UTC unless it names an offset."""
    if found := _DATE.match(stem):
        day, hour, minute, second, half, zone = found.groups("")
        if (year := _YEAR_AFTER_DATE.match(stem)) and abs(int(year[1]) - int(day[:4])) <= 1:
            hour = minute = second = half = zone = ""  # "2024-01-05 2023 in review" was not said at 20:23.
        hours = int(hour) % 12 + 12 * (half in "pP") if half else int(hour or 0)
        with suppress(ValueError, OverflowError):
            moment = f"{day}T{hours:02}:{minute or '00'}:{second or '00'}{zone.upper() or 'Z'}"
            return datetime.fromisoformat(moment).astimezone(UTC)
    return None
