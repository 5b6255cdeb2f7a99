"""Fingerprint what was stored without one: an older archive's episodes, downloads, and a large add's recordings."""

from collections.abc import Collection
from pathlib import Path

from castsearch.archive import Archive
from castsearch.identity.digests import was_replaced
from castsearch.identity.fingerprints import Fingerprint, of_words
from castsearch.identity.screen import Screen, keep
from castsearch.identity.sound import of_sound
from castsearch.stages.audio import recording_path
from castsearch.store import segments
from castsearch.store.sources import fingerprints
from castsearch.store.sources.fingerprints import Unheard

_EPISODES_A_COMMIT = 100


def open_screen(archive: Archive) -> Screen:
    """Return a screen, once all text and every guarded recording has its fingerprint."""
    fill_in(archive)
    return Screen()


def fill_in(archive: Archive, episode_ids: Collection[int] | None = None) -> None:
    """Fingerprint these episodes, or else all text and the guarded recordings."""
    with archive.database.read() as connection:
        unread = fingerprints.lacking_words(connection, episode_ids)
        unheard = fingerprints.lacking_sound(connection, guarded=episode_ids is None, episode_ids=episode_ids)
    for first in range(0, len(unread), _EPISODES_A_COMMIT):
        with archive.database.write() as connection:
            batch = fingerprints.lacking_words(connection, unread[first : first + _EPISODES_A_COMMIT])
            for episode_id, parts in segments.of_episodes(connection, batch).items():
                keep(connection, episode_id, "words", of_words(part.text for part in parts), is_new=False)
    for episode in unheard:
        fill_in_sound(archive, episode, screen=None)


def fill_in_sound(archive: Archive, episode: Unheard, screen: Screen | None) -> list[int]:
    """Return the episodes that the screen holds. One that has text was screened by that."""
    sound = _listen(archive, episode)
    with archive.database.write() as connection:
        if fingerprints.lacking_sound(connection, episode_ids=[episode.id]):
            keep(connection, episode.id, "sound", sound, is_new=screen is not None and not episode.segment_count)
        return screen.check(connection) if screen else []


def _listen(archive: Archive, episode: Unheard) -> Fingerprint | None:
    """The owner's file is better than our copy, which is compressed."""
    with archive.database.read() as connection:
        own = episode.audio_path
        own = None if own and was_replaced(connection, episode.id, own) else own
    sound = of_sound(Path(own)) if own else None
    return sound or (of_sound(recording_path(archive.settings, episode.id)) if episode.has_recording else None)
