"""What a file's name tells: its kind, and whether it can be used as it is."""

import mimetypes
import os
import re
import unicodedata
from enum import Enum, auto
from pathlib import Path

from castsearch_ingest.details.side_files import Role, side_file_name


class Kind(Enum):
    AUDIO = auto()
    TRANSCRIPT = auto()
    UNKNOWN = auto()  # It counts if it turns out to hold timed speech.
    SIDE = auto()  # It describes an episode.
    OTHER = auto()


_CAPTION_EXTENSIONS = "vtt webvtt srt sbv ttml dfxp ctm stm ass ssa lrc srv1 srv2 srv3 json3 eaf textgrid"
_DOCUMENT_EXTENSIONS, _MARKDOWN_EXTENSIONS = "docx rtf pdf", "md markdown mdx"
_OTHER_DOCUMENT_EXTENSIONS = "doc odt pages"
_EXTENSIONS = {
    Kind.AUDIO: "mp3 m4a m4b aac ogg oga opus flac wav aif aiff wma mp2 mka amr caf spx au sph 3gp "
    "ac3 ape wv w64 mp4 m4v mov mkv webm avi mpg mpeg m2ts wmv flv ogv",
    Kind.TRANSCRIPT: f"{_CAPTION_EXTENSIONS} {_DOCUMENT_EXTENSIONS} {_MARKDOWN_EXTENSIONS} "
    "json txt text html htm xhtml xml tsv csv",
    Kind.OTHER: "bak old orig tmp temp part partial crdownload swp log opml rss atom rttm m3u m3u8 pls cue nfo ini db "
    f"jsonl yaml yml toml url lnk md5 sha256 webp heic psd {_OTHER_DOCUMENT_EXTENSIONS}",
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


def split_name(name: str) -> tuple[str, str]:
    """The stem, and the extension in lower case. "Dr. Who" and "Part 1.2" have none."""
    found = _EXTENSION.search(name, 1)
    stem, extension = (name[: found.start()], found[1].lower()) if found else (name, "")
    return unicodedata.normalize("NFC", stem), extension


def kind_of(name: str) -> Kind:
    stem, extension = split_name(name)
    if is_hidden(name):
        return Kind.OTHER
    if side_file_name(name):
        return Kind.SIDE
    kind = _KINDS.get(extension) if extension else Kind.TRANSCRIPT
    if kind is not Kind.AUDIO and (_OTHER_TRACK if extension in _CAPTIONS else _ABOUT_THE_FOLDER).fullmatch(stem):
        return Kind.OTHER
    if kind is None:
        media_type = mimetypes.types_map.get(f".{extension}", "")
        return Kind.OTHER if media_type.startswith(("image/", "font/", "video/", "audio/")) else Kind.UNKNOWN
    return kind


def side_file_of(name: str) -> tuple[str, Role]:
    """Return the stem of a side file's episode, and its role."""
    stem, role = side_file_name(name) or ("", Role.UNUSED)
    return unicodedata.normalize("NFC", stem), role


def is_document(name: str) -> bool:
    return split_name(name)[1] in _DOCUMENT_EXTENSIONS.split()


def is_other_document(name: str) -> bool:
    """Whether it may be a transcript, but in a form that cannot be read."""
    return split_name(name)[1] in _OTHER_DOCUMENT_EXTENSIONS.split()


def is_markdown(name: str) -> bool:
    return split_name(name)[1] in _MARKDOWN_EXTENSIONS.split()


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name in _SYSTEM_FOLDERS


def printable(name: str | Path) -> str:
    return re.sub("[\x00-\x1f\x7f-\x9f]", "\ufffd", os.fsencode(name).decode(errors="replace"))


def safe_name(text: str) -> str:
    """One file name that any system accepts, and that is neither hidden nor too long."""
    name = re.sub(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|]', "_", text).encode(errors="replace")[:_LONGEST_NAME]
    return name.decode(errors="ignore").strip(". ~") or "Untitled"
