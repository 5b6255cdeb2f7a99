"""The owner's forms: who may post one, and where the browser goes afterwards."""

import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData, UploadFile

from castsearch.facade import Castsearch
from castsearch.manage.sessions import sign
from castsearch.stages.topics.options import MOST_TOPICS
from castsearch.web.access import is_signed_in, same_secret
from castsearch.web.rendering.addresses import Here
from castsearch.web.rendering.notices import Notice, leave_notices

Model = TypeVar("Model", bound=BaseModel)

_MOST_FIELDS = 5 * MOST_TOPICS  # The largest form has four for each topic.


def form_token(session: str, salt: str | None = None) -> str:
    """Sign a form for one session. It differs on every page, so that a compressed page's size cannot give it away."""
    salt = secrets.token_hex(8) if salt is None else salt
    return f"{salt}.{sign(session, f'form {salt}')}"


@dataclass(frozen=True)
class Submission:
    request: Request
    form: FormData
    archive: Castsearch

    def read(self, model: type[Model]) -> Model:
        """The fields that were filled in, checked as the API checks them."""
        return _checked(model, {name: self.text(name) for name in model.model_fields if self.text(name)})

    def changes(self, model: type[BaseModel], suffix: str = "") -> dict[str, Any]:
        """The fields that differ from their `was_` twins. What the owner left alone goes on following its source."""
        fields = {name: name + suffix for name in model.model_fields}
        changed = {name: field for name, field in fields.items() if self.text(field) != self.text(f"was_{field}")}
        # A box that is not ticked is not sent.
        given = {name: self.text(field) if field in self.form else False for name, field in changed.items()}
        return _checked(model, given).model_dump(exclude_unset=True)

    def text(self, name: str) -> str:
        value = self.form.get(name)
        return value.strip() if isinstance(value, str) else ""

    def ticked(self, name: str) -> bool:
        return bool(self.text(name))

    def files(self, name: str) -> list[UploadFile]:
        return [each for each in self.form.getlist(name) if isinstance(each, UploadFile) and each.filename]

    def done(self, message: str, *more: Notice, to: str | None = None) -> Response:
        """Go on to the page at the path `to`, or else back to the one that held the form, and say what was done."""
        here = Here.of(self.request)
        response = RedirectResponse(here.base_path + to if to else here.inside(self.text("next")), 303)
        leave_notices(self.request, response, [Notice("done", message), *more])
        return response


def _checked(model: type[Model], fields: dict[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise RequestValidationError([each | {"loc": each["loc"][:1]} for each in error.errors()]) from error


async def _submission(request: Request) -> AsyncIterator[Submission]:
    """The cookie is checked before the body is read, so that a visitor cannot fill the disk with one."""
    if not is_signed_in(request):
        raise HTTPException(401, "Sign in as the owner to do that.", {"WWW-Authenticate": "Bearer"})
    refusal = HTTPException(403, "That form did not come from this site. Reload the page and try again.")
    if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise refusal
    async with request.form(max_fields=_MOST_FIELDS) as form:
        site = request.app.state.site
        submission = Submission(request, form, site.archive.for_request(owner=True))
        given = submission.text("csrf")
        if not (given.isascii() and same_secret(given, form_token(request.scope["session"], given.partition(".")[0]))):
            raise refusal
        yield submission


Posted = Annotated[Submission, Depends(_submission)]
