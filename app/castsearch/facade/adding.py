"""Add feeds, files and uploads, and manage the feeds that are followed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO, Literal, TypedDict, TypeVar, Unpack

from castsearch.facade.base import Base, check_keywords, check_range
from castsearch.jobs.report import DEFAULT_LATEST, AddOptions, Report
from castsearch.store.sources import feeds
from castsearch.store.tables import LARGEST_ID
from castsearch_ingest.errors import BadInput

if TYPE_CHECKING:
    from castsearch.sources.added import Added
    from castsearch.sources.feeds.subscribe import Subscribed, Subscription
    from castsearch.store.sources.imports import Import

_FAILURES_NAMED = 10

AnyReport = TypeVar("AnyReport", bound=Report)


class Options(TypedDict, total=False):
    show: str | int | None  # The title or id of the show that files belong to, or a title in place of a feed's.
    language: str | None
    private: bool | None  # None leaves it to the source.
    latest: int | Literal["all"]  # How many of a new feed's episodes to transcribe.


class NothingAdded(BadInput):
    """Every source failed. `report` has each cause."""

    def __init__(self, report: Report) -> None:
        super().__init__("\n".join(report.failures[:_FAILURES_NAMED]))
        self.report = report


class Adding(Base):
    def add(self, *sources: str | os.PathLike[str], dry_run: bool = False, **options: Unpack[Options]) -> Added:
        """Add feed addresses, OPML files, transcripts, recordings and folders. Their text is searchable on return.

        The report says what was understood, passed over or failed. If every source failed, BadInput is raised.
        With `dry_run`, nothing is stored, and the report is what an empty archive would give.
        """
        from castsearch.sources.add import add_sources, has_feeds, try_sources

        if not any(has_feeds(os.fspath(source)) for source in sources):
            _refuse_latest(options)
        arguments = [os.fspath(source) for source in sources], _checked(options), self.runtime.progress
        if dry_run:
            report = try_sources(self._require_owner(), *arguments)
            return report if report.summary.shows else _unless_all_failed(report)
        with self._changing(new_text=True) as archive:
            return _unless_all_failed(add_sources(archive, *arguments))

    def upload(self, name: str, file: BinaryIO, *, replace: bool = False, **options: Unpack[Options]) -> Report:
        """Keep a transcript or recording among the archive's own files, and add it.

        With `replace`, it becomes the transcript or recording of the episode that was uploaded under this name before.
        """
        from castsearch.sources.folders.uploads import add_upload

        _refuse_latest(options)
        with self._changing(new_text=True) as archive:
            return add_upload(archive, name, file, _checked(options), replace)

    def upload_all(self, files: Iterable[tuple[str, BinaryIO]], replaces: bool, **options: Unpack[Options]) -> Report:
        """Upload named transcripts, recordings and OPML lists. One that fails does not stop the others.

        A recording and a transcript that differ only in extension are one episode.
        """
        from castsearch.sources.feeds.subscribe import import_opml
        from castsearch.sources.folders.uploads import add_uploads
        from castsearch_ingest.feeds.opml import LARGEST_OPML, SNIFFED_BYTES, is_opml

        report, checked, speech = Report(), _checked(options), []
        with self._changing(new_text=True) as archive:
            for name, file in files:
                holds_feeds = is_opml(file.read(SNIFFED_BYTES))
                file.seek(0)
                if holds_feeds:
                    data, unnamed = file.read(LARGEST_OPML + 1), replace(checked, show=None, show_id=None)
                    if unnamed != checked:
                        report.notes.append(f"{name}: each feed in a list is a show of its own, not the one you chose.")
                    report.absorb(import_opml(archive, data, name, unnamed, self.runtime.progress))
                else:
                    speech.append((name, file))
            report.absorb(add_uploads(archive, speech, checked, replaces))
            return _unless_all_failed(report)

    def follow(self, url: str, **options: Unpack[Options]) -> Subscribed:
        """Subscribe to a feed, a show's web page or an OPML list. Unlike `add`, it never reads a local path."""
        from castsearch.sources.feeds.subscribe import subscribe

        with self._changing(new_text=True) as archive:
            report = subscribe(archive, url, _checked(options), self.runtime.progress)
            return _unless_all_failed(report, report.show_ids)

    def import_opml(self, document: bytes, **options: Unpack[Options]) -> Subscribed:
        """Subscribe to every feed in an OPML list."""
        from castsearch.sources.feeds.subscribe import import_opml

        with self._changing(new_text=True) as archive:
            report = import_opml(archive, document, "The OPML file", _checked(options), self.runtime.progress)
            return _unless_all_failed(report, report.show_ids)

    def export_opml(self, *, with_secrets: bool = False) -> tuple[bytes, int]:
        """Return the followed feeds as OPML, and how many were left out as private or secret."""
        from castsearch.sources.feeds.subscribe import export_opml

        return export_opml(self._require_owner(), with_secrets=with_secrets)

    def feeds(self) -> list[Subscription]:
        """List the feeds that are followed, with the last failure of each."""
        from castsearch.sources.feeds.subscribe import list_subscriptions

        return list_subscriptions(self._require_owner())

    def imports(self) -> list[Import]:
        """List the reports of the last ten OPML imports, the newest first."""
        from castsearch.store.sources import imports

        with self._require_owner().database.read() as connection:
            return imports.newest(connection)

    def unfollow(self, show: int | str) -> str:
        """Stop refreshing a show's feed, keep its episodes, and return its title."""
        from castsearch.sources.feeds.subscribe import unsubscribe

        with self._changing() as archive:
            return unsubscribe(archive, self._show_id(show))

    def follow_again(self, show: int | str, *, whole_backlog: bool = False) -> str:
        """Refresh a show's feed again, and return its title. `whole_backlog` has every older episode transcribed."""
        from castsearch.sources.feeds.subscribe import resubscribe

        with self._changing(new_text=True) as archive:
            return resubscribe(archive, self._show_id(show), whole_backlog=whole_backlog)

    def unfollowed(self) -> set[int]:
        """Return the ids of the shows whose feed is no longer followed."""
        with self._require_owner().database.read() as connection:
            return feeds.unfollowed_ids(connection)

    def use_publisher_transcript(self, episode_id: int) -> None:
        """Replace an episode's transcript with the one that its feed offers."""
        from castsearch.sources.feeds.linked_files import use_publisher_transcript

        with self._changing(new_text=True) as archive:
            use_publisher_transcript(archive, episode_id)


def _checked(options: Options) -> AddOptions:
    from castsearch.text.languages import checked_language

    check_keywords(options, Options)
    latest = options.get("latest", DEFAULT_LATEST)
    if latest != "all":
        check_range("latest", latest, 0, LARGEST_ID)
    language = checked_language(options.get("language"))
    checked = AddOptions(None, language, options.get("private"), None if latest == "all" else latest)
    show = options.get("show")
    if isinstance(show, str) and not show.strip():
        show = None  # As an empty field of a form, and never a title.
    return replace(checked, show_id=show) if isinstance(show, int) else replace(checked, show=show)


def _refuse_latest(options: Options) -> None:
    if options.get("latest", "all") != "all":
        raise BadInput("`latest` applies only to feeds. Every recording among files and folders is transcribed.")


def _unless_all_failed(report: AnyReport, show_ids: Sequence[int] = ()) -> AnyReport:
    """A feed that is subscribed counts as added, even if it could not be read yet."""
    if report.failures and not (report.added or report.updated or report.unchanged or show_ids):
        raise NothingAdded(report)
    return report
