"""Keeps an uploaded transcript or recording among the archive's own files, and adds it."""

import filecmp
import glob
import itertools
import re
from pathlib import Path
from typing import BinaryIO

from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions, Report
from castsearch.jobs.scratch import scratch_folder
from castsearch.sources.folders.add import add_path
from castsearch.sources.folders.names import Kind, kind_of, safe_name, split_name
from castsearch.text.words import Wording, wording_of
from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts import LARGEST_TRANSCRIPT, read_transcript

LARGEST_UPLOAD = 4 * 2**30
_DEFAULT_SHOW = "Uploads"


def add_upload(archive: Archive, name: str, stream: BinaryIO, options: AddOptions, replace: bool = False) -> Report:
    """Other content under a name that is taken makes another episode, unless `replace` is set.

    Raises BadInput, and keeps nothing, when the file cannot be used.
    """
    stem, extension = split_name(re.split(r"[/\\]", name)[-1])
    stem, suffix = safe_name(stem), f".{extension}" if extension else ""
    folder = archive.settings.uploads_dir / safe_name(options.show or _DEFAULT_SHOW)
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(archive.settings, folder) as scratch:
        received = Path(scratch, "upload")
        try:
            _receive(stream, received, suffix)
        except BadInput as error:
            raise BadInput(f"{stem}{suffix}: {error}") from error
        with archive.database.lock("uploads", wait=True):
            path = received.replace(folder / f"{stem}{suffix}" if replace else _place(received, folder, stem, suffix))
    return add_path(archive, path, options, Progress())


def _receive(stream: BinaryIO, path: Path, suffix: str) -> None:
    is_audio = kind_of(f"upload{suffix}") is Kind.AUDIO
    limit = LARGEST_UPLOAD if is_audio else LARGEST_TRANSCRIPT
    with path.open("wb") as saved:
        while piece := stream.read(2**20):
            saved.write(piece)
            if saved.tell() > limit:
                raise BadInput(f"it is larger than the limit of {limit // 2**20:,} MB")
    if not path.stat().st_size:
        raise BadInput("it is empty")
    if not is_audio:
        read_transcript(path.read_bytes(), suffix)


def _place(received: Path, folder: Path, stem: str, suffix: str) -> Path:
    marks = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    paths = (folder / f"{stem}{mark}{suffix}" for mark in marks)
    return next(path for path in paths if _can_take(path, received))


def _can_take(path: Path, received: Path) -> bool:
    """Files that differ only in extension are one episode, so a transcript joins only another version of itself."""
    if path.exists():
        return filecmp.cmp(path, received, shallow=False)
    stem = split_name(path.name)[0]
    beside = [each for each in path.parent.glob(f"{glob.escape(stem)}*") if split_name(each.name)[0] == stem]
    theirs = [wording for each in beside if (wording := _wording_in(each, each.name))]
    ours = _wording_in(received, path.name) if theirs else None
    return not ours or all(4 * len(ours & each) >= min(len(ours), len(each)) for each in theirs)


def _wording_in(path: Path, name: str) -> Wording | None:
    try:
        cues = [] if kind_of(name) is Kind.AUDIO else read_transcript(path.read_bytes(), name).cues
    except BadInput:
        return None
    return wording_of([" ".join(cue.text for cue in cues)])
