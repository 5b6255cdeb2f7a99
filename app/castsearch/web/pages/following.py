"""Come back to things: follow a search by feed or by alert, and keep moments."""

from fastapi import Request, Response

from castsearch.web.access import Anyone
from castsearch.web.answers import Id
from castsearch.web.rendering.addresses import Here
from castsearch.web.rendering.forms import Posted
from castsearch.web.rendering.templates import PageRouter, render
from castsearch.web.search_parameters import Searching

router = PageRouter()


@router.page("/follow")
def follow_page(request: Request, archive: Anyone, asked: Searching) -> Response:
    return render(request, "follow.html", asked=asked, show_titles=archive.show_titles())


@router.page("/kept")
def kept_page(request: Request, _archive: Anyone) -> Response:
    """The list is in the reader's browser, and a script fills it in."""
    return render(request, "kept.html")


@router.post("/library/alerts")
def add_alert(posted: Posted) -> Response:
    alert = posted.archive.add_alert(
        posted.text("q"),
        posted.text("address"),
        show=map(str, posted.form.getlist("show")),
        speaker=map(str, posted.form.getlist("speaker")),
        private=posted.ticked("private"),
        origin=Here.of(posted.request).origin,
    )
    return posted.done(f"Saved. New mentions will be sent by {alert.service}.", to="/library#alerts")


@router.post("/library/alerts/{alert_id}/test")
def test_alert(posted: Posted, alert_id: Id) -> Response:
    posted.archive.test_alert(alert_id)
    return posted.done("The test message was delivered.")


@router.post("/library/alerts/{alert_id}/remove")
def remove_alert(posted: Posted, alert_id: Id) -> Response:
    posted.archive.remove_alert(alert_id)
    return posted.done("The alert is removed.")
