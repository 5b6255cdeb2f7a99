"""Fingerprint the episodes that lack one, and hold a download that turns out to be a private or removed recording."""

import time

from castsearch.settings import Settings
from castsearch.stages.base import Run, Stage
from castsearch.store.database import Connection
from castsearch.store.sources import fingerprints, holds


def fingerprint_waiting(run: Run, deadline: float) -> bool:
    with run.archive.database.read() as connection:
        if not _pending(connection, run.archive.settings):
            return False
    from castsearch.stages.fingerprint.backfill import fill_in_sound, open_screen

    screen = open_screen(run.archive)
    with run.archive.database.read() as connection:
        unheard = fingerprints.lacking_sound(connection)
    with run.progress.task("Fingerprinting recordings", len(unheard), "files") as advance:
        for episode in unheard:
            if time.monotonic() >= deadline:
                return True
            if held := fill_in_sound(run.archive, episode, screen):
                with run.archive.database.read() as connection:
                    run.report.notes += holds.notes(connection, held)
            advance(1)
    return False


def _pending(connection: Connection, settings: Settings) -> set[int]:
    return {*fingerprints.lacking_words(connection), *(each.id for each in fingerprints.lacking_sound(connection))}


# Nothing is forgotten: a removed episode is recognised by its fingerprints.
STAGE = Stage(
    "fingerprint", "Fingerprints", 15, _pending, fingerprint_waiting, forget=lambda connection, episode_id: None
)
