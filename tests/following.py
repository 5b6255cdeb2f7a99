"""An archive that follows feeds, as the tests drive and inspect it."""

import pytest

from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions
from castsearch.sources.feeds.refresh import refresh_feeds
from castsearch.sources.feeds.subscribe import import_opml, subscribe
from castsearch.store import episodes, problems, segments, shows
from castsearch.store.sources import feeds


class Follower:
    def __init__(self, archive):
        self.archive = archive
        self.write = archive.database.write

    def add(self, url, **options):
        return subscribe(self.archive, url, AddOptions(**options), Progress())

    def add_opml(self, document, **options):
        return import_opml(self.archive, document.encode(), "list.opml", AddOptions(**options), Progress())

    def sync(self):
        return refresh_feeds(self.archive, Progress())

    def retry(self):
        with self.write() as connection:
            problems.retry(connection)
        return self.sync()

    def rows(self, table):
        with self.archive.database.read() as connection:
            return connection.execute(table.select().order_by(*table.primary_key)).all()

    @property
    def episodes(self):
        return self.rows(episodes.table)

    @property
    def titles(self):
        return sorted(episode.title for episode in self.episodes)

    @property
    def show(self):
        (only,) = self.rows(shows.table)
        return only

    @property
    def feed(self):
        (only,) = self.rows(feeds.table)
        return only

    @property
    def problems(self):
        return self.rows(problems.table)

    @property
    def text(self):
        return [segment.text for segment in self.rows(segments.table)]


@pytest.fixture
def follower(archive):
    return Follower(archive)
