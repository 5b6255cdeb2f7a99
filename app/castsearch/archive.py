"""An open archive: its settings and its migrated database."""

from dataclasses import dataclass

from castsearch.settings import Settings
from castsearch.store import archive
from castsearch.store.database import Database
from castsearch.store.migrate import migrate


@dataclass(frozen=True)
class Archive:
    settings: Settings
    database: Database

    def token(self) -> str:
        if self.settings.token:
            return self.settings.token
        with self.database.read() as connection:
            return archive.get(connection).token


def open_archive(settings: Settings) -> Archive:
    # The folder holds the token and private shows.
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = Database(settings.database_url)
    migrate(database)
    return Archive(settings, database)
