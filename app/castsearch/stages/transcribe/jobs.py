"""Make an episode's transcript from its recognised words: find the speakers, and store the text."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from castsearch.identity.screen import Screen
from castsearch.jobs.speech import find_speakers
from castsearch.stages.audio import TRANSCRIBING
from castsearch.stages.fingerprint.backfill import open_screen
from castsearch.stages.transcribe.recognition import Job, Recognition, words_of
from castsearch.store import episodes, problems
from castsearch.store.database import Connection
from castsearch.store.derived import doubts, passes, recordings, spans
from castsearch.store.derived.recordings import Recording
from castsearch.store.derived.spans import Span
from castsearch.store.sources import holds
from castsearch.text.languages import language_code
from castsearch.text.marks import doubt_key
from castsearch.text.words import split_words
from castsearch.transcripts.save import store_transcript
from castsearch_ingest.errors import CastsearchError
from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.speech.model_names import full_name
from castsearch_ingest.speech.words import Word, to_cues

_SURE = 0.5  # About half of misheard names have a word below this, and under a tenth of all words are.


class Transcription(Recognition):
    stage, name, activity = TRANSCRIBING, "Transcription", "Transcribing"

    def waiting(self, connection: Connection) -> Recording | None:
        return next(iter(recordings.waiting_for_transcription(connection, self.episode.id)), None)

    def finish(self, planned: list[Span]) -> list[Job]:
        words = words_of(*planned)
        keep = partial(self._keep_text, planned, words)

        def without_speakers(error: CastsearchError) -> list[Job]:
            self.run.report.notes.append(f"{self.episode.name}: its text has no speakers: {error}")
            return keep(None)

        return [Job(self, find_speakers, (self.path, words), keep, is_last=True, do_without=without_speakers)]

    def _keep_text(self, planned: list[Span], words: list[Word], speakers: list[int] | None) -> list[Job]:
        parts = cut_into_segments(to_cues(words, speakers)) if words else []
        screen = open_screen(self.run.archive)
        with self.run.archive.database.write() as connection:
            if is_current := self.is_current(connection, planned):
                self._store_language(connection, planned)
                self.run.report.updated += store_transcript(connection, self.episode.id, parts, "speech")
                doubts.save(connection, self.episode.id, doubt_keys(words))
                self._mark_done(connection, screen)
        return [] if is_current else self.next_jobs()

    def _store_language(self, connection: Connection, heard: Sequence[Span]) -> None:
        """Store the language that most of the text is in, unless the owner or the source named one."""
        if self.language_is_our_guess:
            votes = Counter(span.language for span in heard for _ in span.words or ())
            code = language_code(votes.most_common(1)[0][0]) if votes and not self.episode.show_language else None
            episodes.update(connection, self.episode.id, language=code)
            recordings.note_detected_language(connection, self.episode.id, code)

    def _mark_done(self, connection: Connection, screen: Screen) -> None:
        done: dict[str, Any] = {"wants_transcription": False, "transcribe_again": False}
        episodes.update(connection, self.episode.id, duration=self.episode.duration, **done)
        passes.save(connection, self.episode.id, full_name(self.model))
        spans.forget(connection, self.episode.id)
        problems.clear(connection, self.stage, str(self.episode.id))
        self.run.report.notes += holds.notes(connection, screen.check(connection))


def doubt_keys(words: Sequence[Word]) -> set[int]:
    """Name the words that the recogniser was unsure of, which are the likeliest to be a misheard name."""
    said = [(each, word.probability) for word in words for each in split_words(word.text)]
    return {doubt_key(before, word) for (before, _), (word, probability) in pairwise(said) if probability < _SURE}
