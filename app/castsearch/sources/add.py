"""Add feeds, lists of feeds, files and folders, and make their text searchable."""

import os
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from castsearch.archive import Archive
from castsearch.index.cache import update_indexes
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions, Report
from castsearch.sources.folders.add import add_files, add_path
from castsearch_ingest.feeds.links import is_feed_address
from castsearch_ingest.feeds.opml import is_opml

_SNIFFED_BYTES = 4_096


def add_sources(archive: Archive, sources: Sequence[str], options: AddOptions, progress: Progress) -> Report:
    report = Report()
    for is_file, run in groupby(sources, _is_plain_file):
        if is_file:
            report.absorb(add_files(archive, [Path(source).expanduser() for source in run], options, progress))
        else:
            for source in run:
                report.absorb(_add_source(archive, source, options, progress))
    update_indexes(archive, progress)
    return report


def _is_plain_file(source: str) -> bool:
    path = Path(source).expanduser()
    return not is_feed_address(source) and os.path.isfile(path) and not _holds_opml(path)  # noqa: PTH113


def _add_source(archive: Archive, source: str, options: AddOptions, progress: Progress) -> Report:
    if is_feed_address(source):
        from castsearch.sources.feeds.subscribe import subscribe  # It loads the HTTP client.

        return subscribe(archive, source, options, progress)
    path = Path(source).expanduser()
    if _holds_opml(path):
        from castsearch.sources.feeds.subscribe import import_opml

        return import_opml(archive, path.read_bytes(), path.name, options, progress)
    return add_path(archive, path, options, progress)


def _holds_opml(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return is_opml(file.read(_SNIFFED_BYTES))
    except OSError:
        return False  # add_path reports why it cannot be read.
