"""Add feeds, lists of feeds, files and folders, and make their text searchable."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from castsearch.archive import Archive
from castsearch.index.cache import update_indexes
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions
from castsearch.jobs.scratch import scratch_folder
from castsearch.sources.added import Added
from castsearch.sources.folders.add import add_files, add_path
from castsearch.store import episodes
from castsearch.store.database import Database
from castsearch.store.migrate import migrate
from castsearch.store.sources.summary import summarise
from castsearch_ingest.feeds.links import is_feed_address
from castsearch_ingest.feeds.opml import SNIFFED_BYTES, is_opml


def add_sources(archive: Archive, sources: Sequence[str], options: AddOptions, progress: Progress) -> Added:
    report = _store(archive, sources, options, progress)
    update_indexes(archive, progress)
    return report


def try_sources(archive: Archive, sources: Sequence[str], options: AddOptions, progress: Progress) -> Added:
    """Add them to an empty database that is then thrown away, so that the report is that of a real first `add`."""
    with (
        scratch_folder(archive.settings, archive.settings.data_dir) as scratch,
        closing(Database(f"sqlite:///{scratch / 'trial.db'}")) as database,
    ):
        migrate(database)
        report = _store(replace(archive, database=database), sources, options, progress)
    return replace(report, added=0, updated=0, unchanged=0, episode_ids=set())


def _store(archive: Archive, sources: Sequence[str], options: AddOptions, progress: Progress) -> Added:
    report = Added()
    for is_file, run in groupby(sources, _is_plain_file):
        if is_file:
            report.absorb(add_files(archive, [Path(source).expanduser() for source in run], options, progress))
        else:
            for source in run:
                report.absorb(_add_source(archive, source, options, progress))
    with archive.database.read() as connection:
        report.summary = summarise(connection, report.episode_ids)
    return report


def has_feeds(source: str) -> bool:
    return is_feed_address(source) or _holds_opml(Path(source).expanduser())


def _is_plain_file(source: str) -> bool:
    path = Path(source).expanduser()
    return not is_feed_address(source) and os.path.isfile(path) and not _holds_opml(path)  # noqa: PTH113


def _add_source(archive: Archive, source: str, options: AddOptions, progress: Progress) -> Added:
    path = Path(source).expanduser()
    if not has_feeds(source):
        return add_path(archive, path, options, progress)
    from castsearch.sources.feeds.subscribe import import_opml, subscribe  # They load the HTTP client.

    if is_feed_address(source):
        subscribed = subscribe(archive, source, options, progress)
    else:
        subscribed = import_opml(archive, path.read_bytes(), path.name, options, progress)
    with archive.database.read() as connection:
        report = Added(
            episode_ids={each for show in subscribed.show_ids for each in episodes.ids_of_show(connection, show)}
        )
    report.absorb(subscribed)
    return report


def _holds_opml(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return is_opml(file.read(SNIFFED_BYTES))
    except OSError:
        return False  # add_path reports why it cannot be read.
