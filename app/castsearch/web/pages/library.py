"""The owner's library: what comes in, what is going on, and what went wrong."""

import re
from typing import Any

from fastapi import Request, Response
from pydantic import BaseModel, Field

from castsearch.jobs.report import Report
from castsearch.manage.edit import LONGEST_LABEL
from castsearch.stages.topics.options import FEWEST_TOPICS, MODEL_NAMES, MOST_TOPICS, TrainOptions
from castsearch.store.tables import LARGEST_ID
from castsearch.text.numbers import counted
from castsearch.web.access import Owner
from castsearch.web.answers import Cursor, slice_of
from castsearch.web.api.feeds import FeedOptions
from castsearch.web.api.topics import TopicEdit, Training
from castsearch.web.rendering.forms import Posted, Submission
from castsearch.web.rendering.notices import Notice
from castsearch.web.rendering.templates import PageRouter, render
from castsearch_ingest.errors import BadInput

router = PageRouter()

_SHOWS_A_PAGE = 50


class _Destination(BaseModel):
    into: int | None = Field(None, ge=1, le=LARGEST_ID)  # The show that was chosen from the list.


@router.page("/library")
def library_page(request: Request, archive: Owner, cursor: Cursor = None) -> Response:
    return render(
        request,
        "library.html",
        status=archive.polled_status(),
        busy_with=archive.background_jobs(),
        shows=slice_of(archive.overview().shows, _SHOWS_A_PAGE, cursor),
        feeds={feed.id: feed for feed in archive.feeds()},
        all_shows=archive.overview().shows,
        imports=archive.imports(),
        sync_minutes=archive.settings.sync_minutes,
        suggestions=None if "x-polling" in request.headers else archive.speaker_suggestions(),
        token_is_set=bool(archive.settings.token),
        alerts=archive.alerts(),
        show_titles=archive.show_titles(),
        unfollowed=archive.unfollowed(),
        model=archive.model(),
        model_names=MODEL_NAMES,
        topic_range=(FEWEST_TOPICS, MOST_TOPICS),
    )


@router.page("/library/topics")
def labels_page(request: Request, archive: Owner) -> Response:
    topics, shares = archive.topics_by_size(hidden=True), archive.topic_shares()
    return render(request, "labels.html", topics=topics, shares=shares, longest_label=LONGEST_LABEL)


@router.post("/library/topics")
def save_labels(posted: Posted) -> Response:
    """The form names its topics, since some may have been retired while it was open."""
    ids = [int(found[1]) for name in posted.form if (found := re.fullmatch(r"label-([0-9]{1,18})", name))]
    edits = {topic_id: changes for topic_id in ids if (changes := posted.changes(TopicEdit, f"-{topic_id}"))}
    posted.archive.edit_topics(edits)
    return posted.done(f"Saved {counted(len(edits), 'topic')}.")


@router.post("/library/feeds")
def add_feed(posted: Posted) -> Response:
    if not posted.text("url"):
        raise BadInput("Give the address of a feed, or of a show’s web page.")
    return _added(posted, posted.archive.follow(posted.text("url"), **_options(posted)))


@router.post("/library/files")
def add_files(posted: Posted) -> Response:
    if not (files := posted.files("files")):
        raise BadInput("Choose at least one transcript, recording or OPML file.")
    named = [(file.filename or "", file.file) for file in files]
    options = _options(posted)
    if chosen := posted.read(_Destination).into:
        if options["show"]:
            raise BadInput("Choose a show from the list, or type a new one’s title, but not both.")
        options["show"] = chosen
    return _added(posted, posted.archive.upload_all(named, posted.ticked("replace"), **options))


@router.post("/library/sync")
def sync_now(posted: Posted) -> Response:
    posted.archive.request_sync()
    return posted.done("A sync has started.")


@router.post("/library/retry")
def retry(posted: Posted) -> Response:
    """One problem, or with none named, all of them."""
    count = posted.archive.retry(posted.text("stage"), posted.text("subject"))
    return posted.done(f"Trying {counted(count, 'item')} again.")


@router.post("/library/train")
def retrain(posted: Posted) -> Response:
    posted.archive.request_training(TrainOptions(**posted.read(Training).model_dump()))
    return posted.done("Training has started. The present topics serve until it is done.")


def _options(posted: Submission) -> dict[str, Any]:
    return posted.read(FeedOptions).model_dump() | {"show": posted.text("show") or None}


def _added(posted: Submission, report: Report) -> Response:
    others = {"updated": report.updated, "already here": report.unchanged}
    summary = [f"Added {counted(report.added, 'episode')}", *(f"{n:,} {what}" for what, n in others.items() if n)]
    lines = [Notice("failure", line) for line in report.failures] + [Notice("note", line) for line in report.notes]
    return posted.done("; ".join(summary) + ".", *lines, to="/library")
