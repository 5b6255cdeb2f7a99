"""Store what the better model heard in place of an episode's quick text."""

from itertools import compress

from castsearch.stages.fingerprint.backfill import open_screen
from castsearch.stages.second_pass.stage import STAGE, waiting
from castsearch.stages.transcribe.jobs import Transcription, doubt_keys
from castsearch.stages.transcribe.recognition import Job, words_of
from castsearch.store.database import Connection
from castsearch.store.derived import doubts
from castsearch.store.derived.recordings import Recording
from castsearch.store.derived.spans import Span
from castsearch.transcripts.blending import HeardSpan
from castsearch.transcripts.rehearing import store_second_pass


class SecondPass(Transcription):
    stage, name, activity = STAGE.name, "The second pass", "Improving transcripts"
    model_setting = "CASTSEARCH_SECOND_PASS_MODEL"

    @property
    def model(self) -> str:
        return self.run.archive.settings.second_pass_model or ""

    def waiting(self, connection: Connection) -> Recording | None:
        return next(iter(waiting(connection, self.run.archive.settings, self.episode.id)), None)

    def finish(self, planned: list[Span]) -> list[Job]:
        """The speakers are those of the first pass, which heard the same voices and which the owner may have named."""
        screen, heard = open_screen(self.run.archive), [HeardSpan(span.end, words_of(span)) for span in planned]
        with self.run.lull.write() if self.run.lull else self.run.archive.database.write() as connection:
            if is_current := self.is_current(connection, planned):
                if blended := store_second_pass(connection, self.episode.id, heard):
                    self._store_language(connection, list(compress(planned, blended.taken)))
                    doubts.save(connection, self.episode.id, doubt_keys(blended.words))
                    self.run.report.updated += 1
                else:
                    reason = f"{self.model} heard it worse"
                    self.run.report.notes.append(f"{self.episode.name}: its first text stays, since {reason}")
                self._mark_done(connection, screen)
        return [] if is_current else self.next_jobs()
