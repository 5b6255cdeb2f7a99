"""The owner's library: what comes in, what is going on, and what went wrong."""

import re
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache

from fastapi import Request, Response
from starlette.datastructures import UploadFile

from castsearch.explore.shares import topic_shares
from castsearch.jobs.progress import Progress, current_activity
from castsearch.jobs.report import AddOptions, Report
from castsearch.manage.edit import LONGEST_LABEL, edit_topic
from castsearch.manage.status import Status, archive_status
from castsearch.sources.feeds.subscribe import import_opml, list_subscriptions, subscribe
from castsearch.sources.folders.uploads import add_upload
from castsearch.stages.topics.options import FEWEST_TOPICS, MODEL_NAMES, MOST_TOPICS
from castsearch.store import problems
from castsearch.web.access import Owner, Visit
from castsearch.web.answers import Cursor, slice_of
from castsearch.web.api.feeds import FeedOptions
from castsearch.web.api.topics import TopicEdit, Training, train
from castsearch.web.pages.overview import by_size, overview
from castsearch.web.pages.remembered import until_the_archive_changes
from castsearch.web.rendering.formats import counted
from castsearch.web.rendering.forms import Posted, Submission
from castsearch.web.rendering.notices import Notice
from castsearch.web.rendering.templates import PageRouter, render
from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.opml import LARGEST_OPML, is_opml

router = PageRouter()

_SHOWS_A_PAGE = 50
_PROBLEMS_WATCHED = 500
_SNIFFED_BYTES = 4_096


@router.page("/library")
def library_page(request: Request, visit: Owner, cursor: Cursor = None) -> Response:
    settings = visit.archive.settings
    return render(
        request,
        "library.html",
        status=_status(visit),
        busy_with=visit.site.background.busy_with,
        shows=slice_of(overview(visit).shows, _SHOWS_A_PAGE, cursor),
        feeds={feed.id: feed for feed in list_subscriptions(visit.archive)},
        sync_minutes=settings.sync_minutes,
        model_names=MODEL_NAMES,
        topic_range=(FEWEST_TOPICS, MOST_TOPICS),
    )


@router.page("/library/topics")
def labels_page(request: Request, visit: Owner) -> Response:
    snapshot = visit.snapshot
    topics, shares = by_size(snapshot, hidden=True), topic_shares(snapshot)
    return render(request, "labels.html", topics=topics, shares=shares, longest_label=LONGEST_LABEL)


@router.post("/library/topics")
def save_labels(posted: Posted) -> Response:
    """The form names its topics, since some may have been retired while it was open."""
    ids = [int(found[1]) for name in posted.form if (found := re.fullmatch(r"label-([0-9]{1,18})", name))]
    edits = {topic_id: changes for topic_id in ids if (changes := posted.changes(TopicEdit, f"-{topic_id}"))}
    for topic_id, changes in edits.items():
        edit_topic(posted.archive, topic_id, **changes)
    return posted.done(f"Saved {counted(len(edits), 'topic')}.")


@router.post("/library/feeds")
def add_feed(posted: Posted) -> Response:
    if not posted.text("url"):
        raise BadInput("Give the address of a feed, or of a show’s web page.")
    return _added(posted, subscribe(posted.archive, posted.text("url"), _options(posted), _progress(posted)))


@router.post("/library/files")
def add_files(posted: Posted) -> Response:
    if not (files := posted.files("files")):
        raise BadInput("Choose at least one transcript, recording or OPML file.")
    options, report = _options(posted), Report()
    for file in files:
        try:
            report.absorb(_add_file(posted, file, options))
        except BadInput as error:
            report.failures.append(str(error))
    return _added(posted, report)


@router.post("/library/sync")
def sync_now(posted: Posted) -> Response:
    posted.site.background.request("sync")
    return posted.done("A sync has started.")


@router.post("/library/retry")
def retry(posted: Posted) -> Response:
    """One problem, or with none named, all of them."""
    with posted.archive.database.write() as connection:
        count = problems.retry(connection, posted.text("stage"), posted.text("subject"))
    posted.site.background.request("sync")
    return posted.done(f"Trying {counted(count, 'item')} again.")


@router.post("/library/train")
def retrain(posted: Posted) -> Response:
    train(posted.visit, posted.read(Training))
    return posted.done("Training has started. The present topics serve until it is done.")


def _status(visit: Visit) -> Status:
    """The page polls, so the episodes are counted again only when they or the problems have changed."""
    with visit.archive.database.glance() as connection:
        troubles = tuple(problems.newest(connection, _PROBLEMS_WATCHED))
    status = _status_by_problems(visit)(troubles)
    return replace(status, activity=current_activity(visit.archive.settings.data_dir))


@until_the_archive_changes
def _status_by_problems(visit: Visit) -> Callable[[Hashable], Status]:
    archive = visit.archive  # Not the visit, which leads back to the snapshot and would keep it alive.
    return lru_cache(maxsize=1)(lambda _: archive_status(archive))


def _options(posted: Submission) -> AddOptions:
    return posted.read(FeedOptions).for_show(posted.text("show") or None)


def _progress(posted: Submission) -> Progress:
    return Progress(data_dir=posted.archive.settings.data_dir)


def _add_file(posted: Submission, upload: UploadFile, options: AddOptions) -> Report:
    name, start = upload.filename or "", upload.file.read(_SNIFFED_BYTES)
    upload.file.seek(0)
    if is_opml(start):
        data = upload.file.read(LARGEST_OPML + 1)
        return import_opml(posted.archive, data, name, replace(options, show=None), _progress(posted))
    return add_upload(posted.archive, name, upload.file, options, posted.ticked("replace"))


def _added(posted: Submission, report: Report) -> Response:
    if report.failures and not (report.added or report.updated or report.unchanged):
        raise BadInput("\n".join(report.failures[:10]))
    posted.sync_soon()
    others = {"updated": report.updated, "already here": report.unchanged}
    summary = [f"Added {counted(report.added, 'episode')}", *(f"{n:,} {what}" for what, n in others.items() if n)]
    lines = [Notice("failure", line) for line in report.failures] + [Notice("note", line) for line in report.notes]
    return posted.done("; ".join(summary) + ".", *lines, to="/library")
