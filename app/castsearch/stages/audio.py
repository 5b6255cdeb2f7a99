"""Save a compact copy of each episode's audio. Hosts put other ads in each download, so only ours fits our times."""

import errno
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from castsearch.archive import Archive
from castsearch.identity.digests import was_replaced
from castsearch.jobs.retry import asks_for_a_pause
from castsearch.settings import Settings
from castsearch.stages.base import Run, Stage
from castsearch.store import problems
from castsearch.store.database import Connection
from castsearch.store.derived import recordings, spans
from castsearch.store.derived.recordings import Recording
from castsearch_ingest.errors import CastsearchError
from castsearch_ingest.files import delete

if TYPE_CHECKING:
    from castsearch_ingest.http.fetcher import Fetcher

SAVING, TRANSCRIBING = "audio", "transcribe"
_AT_ONCE = 4
_MOST_IN_A_SLICE = 1000
_GB = 10**9


def save_new_audio(run: Run, deadline: float) -> bool:
    """Copy or download the audio that is due, and say whether some is left."""
    with run.archive.database.lock(SAVING) as held:
        if not held:
            return False
        delete_unwanted_audio(run.archive)
        folder = recordings_dir(run.archive.settings)
        for leftover in (*folder.glob("*.part"), *folder.glob("*.download")):
            leftover.unlink()
        if not (due := _due(run)):
            return False
        from castsearch_ingest.http.fetcher import Fetcher

        folder.mkdir(parents=True, exist_ok=True)
        with Fetcher(run.archive.settings.private_hosts, run.archive.settings.proxy) as fetcher:
            saver = _Saver(run, fetcher, deadline)
            tried = saver.save_all(due[:_MOST_IN_A_SLICE])
        if saver.disk_is_full.is_set():
            floor = run.archive.settings.free_disk_gb
            reason = f"less than {floor:g} GB is free in {folder}; make room, or lower CASTSEARCH_FREE_DISK_GB"
            run.wait(SAVING, "disk", "Saving audio", reason)
            return False
        return tried < len(due)


def delete_unwanted_audio(archive: Archive) -> None:
    with archive.database.read() as connection:
        unwanted = recordings.unwanted(connection)
    for episode_id in unwanted:
        delete(recording_path(archive.settings, episode_id))
        with archive.database.write() as connection:
            recordings.forget(connection, episode_id)


def recordings_dir(settings: Settings) -> Path:
    return settings.audio_dir / "recordings"


def recording_path(settings: Settings, episode_id: int) -> Path:
    return recordings_dir(settings) / f"{episode_id}.mp3"


def with_audio_at_hand(settings: Settings, episodes: list[Recording]) -> list[Recording]:
    """Leave out those whose copy is known but not there, as after restoring a backup that has no audio."""
    return [each for each in episodes if recording_path(settings, each.id).exists()]


def _needing_a_copy(connection: Connection, settings: Settings) -> list[Recording]:
    return recordings.needing_a_copy(connection, transcribing=settings.speech_model is not None)


def _due(run: Run) -> list[Recording]:
    known, due = run.open_problems(SAVING), []
    with run.archive.database.read() as connection:
        candidates = _needing_a_copy(connection, run.archive.settings)
    for episode in candidates:
        stamp, changed = _source_stamp(episode)
        has_copy = episode.duration is not None and recording_path(run.archive.settings, episode.id).exists()
        problem = known.get(str(episode.id))
        if problem and problem.updated.timestamp() < changed < run.started.timestamp():
            problem = None  # It may have been half copied when it failed.
        is_in_doubt = episode.unchecked and (stamp is not None or episode.source_stamp is None)
        if (is_in_doubt or not (has_copy and stamp in (None, episode.source_stamp))) and run.is_due(
            episode.id, problem
        ):
            due.append(episode)
    return due


def _source_stamp(episode: Recording) -> tuple[str | None, float]:
    """Return a stamp of the owner's file, and when it last changed. A download or an unplugged disk has neither."""
    if episode.audio_path is None or not Path(episode.audio_path).is_file():
        return None, 0
    status = Path(episode.audio_path).stat()
    return f"{status.st_size} {status.st_mtime_ns}", status.st_ctime


def _lacks_speech(episode: Recording) -> bool:
    """Say whether an unchecked copy should be made again. A download is unchecked only if it gave no words."""
    from castsearch_ingest.speech.decoding.plain_mix import loses_speech

    if not episode.unchecked:
        return False
    return loses_speech(Path(episode.audio_path)) if episode.audio_path else episode.source_stamp is None


class _Stopped(Exception):
    """The run is ending, or the disk is at its floor."""


@dataclass(frozen=True)
class _Saver:
    run: Run
    fetcher: "Fetcher"
    deadline: float
    disk_is_full: threading.Event = field(default_factory=threading.Event)
    ending: threading.Event = field(default_factory=threading.Event)
    paused: dict[int, CastsearchError] = field(default_factory=dict)  # By show: its host's request for a pause.

    def save_all(self, due: list[Recording]) -> int:
        """Save the episodes' audio, and return how many were tried."""
        tried = 0
        with ThreadPoolExecutor(_AT_ONCE) as pool, self.run.progress.task("Saving audio", len(due), "files") as advance:
            try:
                for job in as_completed([pool.submit(self._try, episode) for episode in due]):
                    tried += job.result()
                    advance(job.result())
            finally:
                self.ending.set()
        return tried

    def _try(self, episode: Recording) -> bool:
        if time.monotonic() > self.deadline:
            return False
        try:
            self._save(episode)
        except _Stopped:
            return False
        except CastsearchError as error:
            if asks_for_a_pause(error):
                self.paused[episode.show_id] = error
            self.run.fail(SAVING, error, episode.name, episode.show_id, episode.id)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            self.disk_is_full.set()
        return True

    def _save(self, episode: Recording) -> None:
        from castsearch.store.sources import feeds
        from castsearch_ingest.http.addresses import Access
        from castsearch_ingest.speech.copies import make_copy
        from castsearch_ingest.speech.decoding import tracks_of

        self._check_may_go_on()
        with self.run.archive.database.read() as connection:
            if episode.audio_path and was_replaced(connection, episode.id, episode.audio_path):
                return  # The next scan says whose it is.
        target = recording_path(self.run.archive.settings, episode.id)
        stamp, _ = _source_stamp(episode)
        lacks_speech = _lacks_speech(episode)
        if episode.unchecked and not lacks_speech and target.exists() and stamp == episode.source_stamp:
            with self.run.archive.database.write() as connection:
                recordings.mark_checked(connection, episode.id, lacked_speech=False)
                problems.clear(connection, SAVING, str(episode.id))
            return
        download = target.with_suffix(".download")
        try:
            if episode.audio_url and episode.audio_path is None:
                if episode.show_id in self.paused:
                    raise self.paused[episode.show_id]
                with self.run.archive.database.read() as connection:
                    access = Access(feeds.typed_url(connection, episode.show_id))
                self.fetcher.download(episode.audio_url, access, download, on_bytes=lambda _: self._check_may_go_on())
            source = Path(episode.audio_path or download)
            tracks = tracks_of(source)
            duration = make_copy(source, target, tracks)
        finally:
            download.unlink(missing_ok=True)
        for track, reason in tracks.left_out.items():
            self.run.report.notes.append(f"{episode.name}: audio track {track + 1} was left out: {reason}")
        with self.run.archive.database.write() as connection:
            recordings.save(connection, episode.id, duration, stamp)
            recordings.mark_checked(connection, episode.id, lacked_speech=lacks_speech)
            for stage in (SAVING, TRANSCRIBING):
                problems.clear(connection, stage, str(episode.id))

    def _check_may_go_on(self) -> None:
        settings = self.run.archive.settings
        if shutil.disk_usage(recordings_dir(settings)).free < settings.free_disk_gb * _GB:
            self.disk_is_full.set()
        if self.disk_is_full.is_set() or self.ending.is_set():
            raise _Stopped


STAGE = Stage(
    SAVING,
    "Audio",
    order=10,
    pending=lambda connection, settings: [e for e in _needing_a_copy(connection, settings) if e.duration is None],
    run=save_new_audio,
    forget=spans.forget,  # The row of a copy stays until its file has been deleted.
    after_removal=delete_unwanted_audio,
    urgent=True,
)
