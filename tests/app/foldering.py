"""Folders written file by file, and what the archive then holds."""

from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions, Report
from castsearch.sources.folders.add import add_path, rescan_folders
from castsearch.store import archive as archive_row
from castsearch.store import listings, problems, segments
from castsearch.store.sources import holds

VTT = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ada>High tide.\n"


def write(top, contents):
    for name, content in contents.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def add(archive, path, **options):
    report = Report()
    report.absorb(add_path(archive, path, AddOptions(**options), Progress()))
    return report


def rescan(archive):
    return rescan_folders(archive, Progress())


def stored(archive, owner=True):
    with archive.database.read() as connection:
        return {f"{row.show_title}/{row.title}": row for row in listings.newest_episodes(connection, owner, 1000)}


def ids(archive):
    return {name: row.id for name, row in stored(archive).items()}


def speech(archive, name):
    episode_id = ids(archive)[name]
    with archive.database.read() as connection:
        return [(row.speaker, row.text) for row in segments.of_episode(connection, episode_id)]


def troubles(archive):
    with archive.database.read() as connection:
        return {row.name.rpartition("/")[2]: row.state for row in problems.newest(connection, 100)}


def last_change(archive):
    with archive.database.read() as connection:
        return archive_row.get(connection).last_change


def saying(words):
    return VTT.replace("High tide", words)


def public_speech(archive):
    return {text for name in stored(archive, owner=False) for _, text in speech(archive, name)}


def held(archive):
    with archive.database.read() as connection:
        return {each.title: each.reason for each in holds.held(connection)}
