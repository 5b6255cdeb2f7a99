"""Fetch the transcripts and chapters that feeds link to, and look at them again later."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from itertools import islice

from castsearch.archive import Archive
from castsearch.identity.fingerprints import Fingerprint, of_words
from castsearch.identity.items import would_lose_most
from castsearch.identity.screen import Screen, words_of
from castsearch.jobs import retry
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.jobs.retry import asks_for_a_pause
from castsearch.sources.details import language_columns
from castsearch.sources.feeds.backlog import queue_chosen
from castsearch.stages.fingerprint.backfill import open_screen
from castsearch.store import episodes, problems, segments, shows
from castsearch.store.database import Connection
from castsearch.store.shows import Show
from castsearch.store.sources import feed_files, feed_items, holds
from castsearch.store.sources.feed_files import TRANSCRIPT, LinkedFile
from castsearch.store.tables import now
from castsearch.text.languages import language_code
from castsearch.transcripts.save import store_transcript
from castsearch_ingest.errors import CastsearchError, NotFound
from castsearch_ingest.feeds.chapters import read_chapters
from castsearch_ingest.feeds.linked_files import read_linked_transcript
from castsearch_ingest.feeds.values import Chapter, TranscriptLink
from castsearch_ingest.http.addresses import Access, Origin, origin_of, parse_url
from castsearch_ingest.http.fetcher import DOCUMENT_LIMITS, Fetcher, Limits
from castsearch_ingest.http.responses import Fetched, FetchFailed, Validators
from castsearch_ingest.http.schedule import run_by_host
from castsearch_ingest.segments import Segment, cut_into_segments
from castsearch_ingest.transcripts import LARGEST_TRANSCRIPT

# A file is checked again after a quarter of its episode's age, within these bounds.
SOONEST_RECHECK, LATEST_RECHECK = timedelta(hours=6), timedelta(days=90)
RECHECKS_PER_SYNC = 200
# Corrections mostly come soon after a file appears, so every sync also looks at a few of the new ones.
NEW_FOR, NEW_RECHECKS_PER_SYNC = timedelta(days=2), 16
_FILES_PER_TRANSACTION = 20
MAX_LINKS = 10
TRANSCRIPT_LIMITS = Limits(LARGEST_TRANSCRIPT, DOCUMENT_LIMITS.seconds)
_SILENCES_BEFORE_GIVING_UP = 8


@dataclass(frozen=True)
class FeedRun:
    """What lasts through one `add` or one refresh."""

    archive: Archive
    fetcher: Fetcher
    progress: Progress
    screen: Screen
    last_earlier_episode: int  # Later ones count as added, and so not as updated when their text arrives.


@dataclass(frozen=True)
class Text:
    segments: list[Segment]
    language: str | None
    words: Fingerprint


@dataclass(frozen=True)
class Download:
    link: int
    validators: Validators
    content: Text | tuple[Chapter, ...] | None  # None when it has not changed.


@dataclass
class Downloader:
    """Downloads linked files. A host that is down or asks for a pause is spared the rest of that show's files."""

    fetcher: Fetcher
    _given_up: dict[tuple[int, Origin], CastsearchError] = field(default_factory=dict)
    _silences: Counter[tuple[int, Origin]] = field(default_factory=Counter)

    def download(self, file: LinkedFile) -> Download:
        return self.first_readable(file, file.in_use)

    def first_readable(self, file: LinkedFile, in_use: int | None) -> Download:
        """Download the best link that can be read. A worse one never takes the place of the one in use."""
        errors = []
        for at, described in enumerate(file.links[: MAX_LINKS if in_use is None else in_use + 1]):
            link = TranscriptLink(**described)
            try:
                fetched = self._get(
                    file, link, Validators(file.etag, file.last_modified) if at == in_use else Validators()
                )
                return Download(at, fetched.validators, None if fetched.unchanged else _read(file.kind, fetched, link))
            except CastsearchError as error:
                errors.append(error)
        raise next(filter(asks_for_a_pause, errors), errors[0])

    def _get(self, file: LinkedFile, link: TranscriptLink, validators: Validators) -> Fetched:
        host = file.show_id, origin_of(parse_url(link.url))
        if host in self._given_up:
            raise self._given_up[host]
        try:
            fetched = self.fetcher.get(link.url, Access(file.typed_url), validators, TRANSCRIPT_LIMITS)
        except FetchFailed as error:
            self._silences[host] += error.status is None
            if asks_for_a_pause(error) or self._silences[host] >= _SILENCES_BEFORE_GIVING_UP:
                self._given_up[host] = error
            raise
        self._silences[host] = 0
        return fetched


@contextmanager
def feed_run(archive: Archive, progress: Progress) -> Iterator[FeedRun]:
    with archive.database.read() as connection:
        last_episode = feed_items.last_episode_id(connection)
    with Fetcher(archive.settings.private_hosts, archive.settings.proxy) as fetcher:
        yield FeedRun(archive, fetcher, progress, open_screen(archive), last_episode)


def fetch_due_files(run: FeedRun) -> Report:
    with run.archive.database.read() as connection:
        due = feed_files.unread(connection, now()) + feed_files.due_again(connection, now(), RECHECKS_PER_SYNC)
        due += feed_files.read_but_new(connection, now() - NEW_FOR, NEW_RECHECKS_PER_SYNC)
    return _fetch(run, list({(file.episode_id, file.kind): file for file in due}.values()))


def fetch_files_of(run: FeedRun, show_ids: Collection[int]) -> Report:
    with run.archive.database.read() as connection:
        due = feed_files.unread(connection, now(), show_ids)
        due += feed_files.newest_read(connection, show_ids, RECHECKS_PER_SYNC)
    return _fetch(run, due)


def use_publisher_transcript(archive: Archive, episode_id: int) -> None:
    """Replace an episode's transcript with its publisher's, which sync never does unasked."""
    with archive.database.read() as connection:
        file = feed_files.transcript_of(connection, episode_id)
    if file is None:
        raise NotFound(f"No feed offers a transcript of episode {episode_id}.")
    with Fetcher(archive.settings.private_hosts, archive.settings.proxy) as fetcher:
        download = Downloader(fetcher).first_readable(file, in_use=None)
    screen = open_screen(archive)
    with archive.database.write() as connection:
        _store(connection, file, download, Report(), is_asked_for=True)
        screen.check(connection)


def _fetch(run: FeedRun, files: Sequence[LinkedFile]) -> Report:
    report, failed, held = Report(), [], []
    outcomes = run_by_host(Downloader(run.fetcher).download, files, lambda file: file.links[0]["url"])
    with run.progress.task("Fetching transcripts and chapters", len(files), "files") as advance:
        while batch := list(islice(outcomes, _FILES_PER_TRANSACTION)):
            errors = [(file, outcome) for file, outcome in batch if not isinstance(outcome, Download)]
            with run.archive.database.write() as connection:
                for file, outcome in batch:
                    if isinstance(outcome, Download) and _store(connection, file, outcome, report):
                        report.updated += file.episode_id <= run.last_earlier_episode
                _note_failures(connection, errors)
                held += run.screen.check(connection)
            failed += errors
            advance(len(batch))
    if held:
        with run.archive.database.read() as connection:
            report.notes += holds.notes(connection, held)
    report.failures = list(_failure_lines(failed))
    return report


def _store(
    connection: Connection, file: LinkedFile, download: Download, report: Report, *, is_asked_for: bool = False
) -> bool:
    """Store a download, and say whether the episode's text changed."""
    episode, show = episodes.get(connection, file.episode_id), shows.get(connection, file.show_id)
    if episode is None or show is None or episode.removed or show.removed:
        return False
    is_ours = episode.transcript_origin not in (None, "publisher")
    if file.kind == TRANSCRIPT and is_ours and not is_asked_for:  # Ours was finished during the download.
        return False
    _schedule(connection, file, in_use=download.link, **asdict(download.validators))
    if download.content is None:
        return False
    if (
        isinstance(download.content, Text)
        and not is_asked_for
        and _keeps_old(connection, file, download.content, report)
    ):
        return False
    problems.clear(connection, file.kind, str(file.episode_id))
    if isinstance(download.content, Text):
        return _store_text(connection, episode.id, show, download.content)
    if download.content:
        episodes.update(connection, episode.id, publisher_chapters=[asdict(chapter) for chapter in download.content])
    return False


def _keeps_old(connection: Connection, file: LinkedFile, text: Text, report: Report) -> bool:
    """Say whether the stored transcript stays, since most of it would go, and tell the owner once."""
    old, first = words_of(connection, [file.episode_id]), segments.of_episode(connection, file.episode_id, limit=1)
    if not (old and first):
        return False
    had_times, has_times = first[0].start is not None, text.segments[0].start is not None
    if not would_lose_most(
        text.words, old[file.episode_id], loses_times=had_times and not has_times, had_times=had_times
    ):
        return False
    subject, name = str(file.episode_id), f"{file.show_title}: {file.title}"
    reason = (
        f"kept its transcript, since the publisher's new one ({text.words.length:,} words) lacks most of it; "
        f"`castsearch feeds use-transcript {file.episode_id}` takes the new one"
    )
    if problems.get(connection, file.kind, subject) is None:
        report.notes.append(f"{name}: {reason}")
    problems.record(connection, file.kind, subject, name, reason, None, file.show_id, file.episode_id, waiting=True)
    return True


def _store_text(connection: Connection, episode_id: int, show: Show, text: Text) -> bool:
    language = language_columns(show, text.language, text.segments)
    episodes.update(connection, episode_id, **language, wants_transcription=False)
    return store_transcript(connection, episode_id, text.segments, "publisher", text.words)


def _schedule(connection: Connection, file: LinkedFile, **fields: object) -> None:
    wait = min(max((now() - (file.published or file.first_seen)) / 4, SOONEST_RECHECK), LATEST_RECHECK)
    feed_files.update(connection, file.episode_id, file.kind, checked=now(), recheck_at=now() + wait, **fields)


def _note_failures(connection: Connection, failed: Sequence[tuple[LinkedFile, CastsearchError]]) -> None:
    for file, error in failed:
        if file.in_use is None:
            name = f"{file.show_title}: {file.title}"
            retry.LINKS.record(connection, file.kind, error, name, file.show_id, file.episode_id)
        else:  # We hold it already. Links expire, and that is no news.
            _schedule(connection, file, first_seen=min(file.first_seen, now() - NEW_FOR))
    for show_id in {file.show_id for file, _ in failed}:
        queue_chosen(connection, show_id)


def _failure_lines(failed: Sequence[tuple[LinkedFile, CastsearchError]]) -> Iterator[str]:
    """One line for each show and cause. Missing chapters keep nothing from search, so only `status` lists them."""
    titles = defaultdict(list)
    for file, error in failed:
        if file.kind == TRANSCRIPT and file.in_use is None:
            titles[file.show_title, str(error)].append(file.title)
    for (show, cause), (first, *others) in titles.items():
        which = f"{first} and {len(others):,} more" if others else first
        yield f"{show}: no transcript could be had for {which}: {cause}"


def _read(kind: str, fetched: Fetched, link: TranscriptLink) -> Text | tuple[Chapter, ...]:
    if kind != TRANSCRIPT:
        return read_chapters(fetched.body, fetched.charset)
    transcript = read_linked_transcript(fetched.body, link, fetched.charset)
    parts = cut_into_segments(transcript.cues)
    return Text(parts, language_code(link.language or transcript.language), of_words(part.text for part in parts))
