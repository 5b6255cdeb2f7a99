"""Find the sponsor reads, intros and outros of new episodes, and of those that they are compared with."""

import hashlib
import time
from collections import defaultdict
from typing import NamedTuple

from castsearch.ads.groups import in_groups
from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.stages.base import Stage
from castsearch.store import episodes, listings, segments
from castsearch.store.database import Connection
from castsearch.store.derived import ads
from castsearch.store.listings import ChangedEpisode

METHOD = 1  # Raise it when ads are found, or words are counted, differently: the next sync then does them all again.


class _Group(NamedTuple):
    episodes: list[ChangedEpisode]
    basis: str
    waiting: list[int]


def find_waiting_ads(archive: Archive, progress: Progress, deadline: float) -> bool:
    """Say whether the deadline left work undone."""
    with archive.database.read() as connection:
        groups = _waiting_groups(connection)
    if not groups or time.monotonic() >= deadline:
        return bool(groups)
    total = sum(episode.word_count for group in groups for episode in group.episodes)
    with progress.task("Finding ads", total, "words") as advance:
        while groups and time.monotonic() < deadline:
            _find(archive, group := groups.pop())
            advance(sum(episode.word_count for episode in group.episodes))
    return bool(groups)


def _waiting_groups(connection: Connection) -> list[_Group]:
    """A show's private episodes are compared among themselves, so that none bears on what visitors see."""
    shows, known, groups = defaultdict(list), ads.bases(connection), []
    for episode in sorted(listings.with_text(connection), key=lambda each: (each.transcript_added, each.id)):
        shows[episode.show_id, episode.private].append(episode)
    for show in shows.values():
        for group in in_groups(show):
            texts = [(each.id, each.revision, each.private) for each in group]
            basis = hashlib.sha256(repr((METHOD, texts)).encode()).hexdigest()[:32]
            if waiting := [each.id for each in group if known.get(each.id) != basis]:
                groups.append(_Group(list(group), basis, waiting))
    return groups


def _find(archive: Archive, group: _Group) -> None:
    from castsearch.ads.finder import find_ads
    from castsearch.transcripts.ads import stretches_of, with_marks

    ids = [each.id for each in group.episodes]
    with archive.database.read() as connection:
        texts = segments.of_episodes(connection, ids)
    found = find_ads([texts[episode_id] for episode_id in ids])
    with archive.database.write() as connection:
        marks = ads.marks(connection, ids)
        for listed, spans in zip(group.episodes, found, strict=True):
            episode, parts = episodes.get(connection, listed.id), texts[listed.id]
            if episode is None or episode.revision != listed.revision or not episode.segment_count:
                continue  # Its text has changed or gone meanwhile.
            if marks[episode.id]:
                spans = with_marks(parts, spans, marks[episode.id], episode.transcript_digest)
            ads.save(connection, episode.id, episode.revision, listed.private, group.basis, stretches_of(parts, spans))


STAGE = Stage(
    "ads",
    "Ads",
    25,
    lambda connection, _: [each for group in _waiting_groups(connection) for each in group.waiting],
    lambda run, deadline: find_waiting_ads(run.archive, run.progress, deadline),
    ads.forget,
)
