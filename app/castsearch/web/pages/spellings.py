"""The owner's page for correcting a spelling everywhere."""

from fastapi import Request, Response

from castsearch.text.numbers import counted
from castsearch.web.access import Owner
from castsearch.web.answers import Id
from castsearch.web.rendering.forms import Posted
from castsearch.web.rendering.templates import PageRouter, render
from castsearch_ingest.errors import BadInput

router = PageRouter()


@router.page("/library/spellings")
def spellings_page(request: Request, archive: Owner, old: str = "", new: str = "") -> Response:
    found, problem = None, None
    try:
        found = archive.preview_spelling(old, new) if old or new else None
    except BadInput as error:
        problem = str(error)
    kept = archive.corrected_spellings()
    return render(request, "spellings.html", 422 if problem else 200, found=found, problem=problem, kept=kept)


@router.post("/library/spellings")
def correct_spelling(posted: Posted) -> Response:
    done = posted.archive.correct_spelling(posted.text("old"), posted.text("new"))
    return posted.done(f"“{done.old}” is now “{done.new}” in {counted(done.segments, 'segment')}.")


@router.post("/library/spellings/{spelling_id}/undo")
def undo_spelling(posted: Posted, spelling_id: Id) -> Response:
    done = posted.archive.undo_spelling(spelling_id)
    return posted.done(f"“{done.old}” is back in {counted(done.segments, 'segment')}.")
