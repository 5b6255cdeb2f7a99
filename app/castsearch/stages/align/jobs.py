"""Check and align episodes as jobs for workers."""

from functools import partial

from castsearch.jobs.child import Named
from castsearch.stages.align import states
from castsearch.stages.transcribe.recognition import Job, Recognition, words_of
from castsearch.store import segments
from castsearch.store.database import Connection
from castsearch.store.derived import alignments, recordings, spans
from castsearch.store.derived.recordings import Recording
from castsearch.store.derived.spans import Span
from castsearch.store.segments import StoredSegment
from castsearch_ingest.alignment.check import choose_probes, judge
from castsearch_ingest.alignment.placing import align
from castsearch_ingest.speech.words import Word
from castsearch_ingest.time_map import Times

_recognise_probes = Named("castsearch_ingest.alignment.probes:recognise_probes")


class Aligning(Recognition):
    stage, name, activity = alignments.STAGE, "Alignment", "Aligning"

    @property
    def language(self) -> str | None:
        """A transcript's own language is no evidence: told that, Whisper would translate the audio to match it."""
        episode = self.episode
        if "language" in episode.edited:
            return episode.language or episode.show_language
        return episode.show_language if episode.language in (None, episode.show_language) else None

    def waiting(self, connection: Connection) -> Recording | None:
        return next(iter(recordings.waiting_for_alignment(connection, self.episode.id)), None)

    def next_jobs(self) -> list[Job]:
        """Check the transcript's own times first, since that may spare recognising it all."""
        if self.is_halted:
            return []
        with self.run.archive.database.write() as connection:
            if (episode := self.waiting(connection)) is None:
                return []
            states.begin(connection, episode)
            parts = segments.of_episode(connection, episode.id) if self._is_to_check(connection) else []
        if not parts:
            return super().next_jobs()
        self.episode = episode
        arguments = (self.path, choose_probes(parts, episode.duration or 0), self.model, self.language)
        return [Job(self, _recognise_probes, arguments, partial(self._keep_probes, parts), uses_model=True)]

    def finish(self, planned: list[Span]) -> list[Job]:
        with self.run.archive.database.read() as connection:
            parts = segments.of_episode(connection, self.episode.id)
        arguments = ([part.text for part in parts], words_of(*planned), self.episode.duration)
        return [Job(self, align, arguments, partial(self._keep_times, parts, planned), is_last=True)]

    def _keep_probes(self, parts: list[StoredSegment], heard: list[list[Word]]) -> list[Job]:
        verdict = judge(parts, heard, self.episode.duration or 0)
        with self.run.archive.database.write() as connection:
            if self._is_to_check(connection) and self._has_text(connection, parts):
                states.after_check(connection, self.episode, parts, verdict)
        self.advance(verdict.fits * (self.episode.duration or 0) / 1000)
        return self.next_jobs()

    def _keep_times(self, parts: list[StoredSegment], planned: list[Span], times: list[Times] | None) -> list[Job]:
        with self.run.archive.database.write() as connection:
            if spans.of_episode(connection, self.episode.id) == planned and self._has_text(connection, parts):
                self.run.report.updated += states.after_aligning(connection, self.episode, parts, times)
                self.run.report.notes += [f"{self.episode.name}: {states.MISMATCH}"] * (times is None)
        return self.next_jobs()

    def _is_to_check(self, connection: Connection) -> bool:
        found = alignments.get(connection, self.episode.id)
        return found is not None and found.state == "to check"

    def _has_text(self, connection: Connection, parts: list[StoredSegment]) -> bool:
        """Meanwhile the owner may have corrected it, or a new transcript may have come."""
        return self.waiting(connection) is not None and segments.of_episode(connection, self.episode.id) == parts
