"""What came of a form, carried over its redirect in a cookie, so that any replica can show it."""

import base64
import contextlib
import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from fastapi import Request, Response

from castsearch.settings import Settings

_COOKIE = "castsearch_notice"
_MOST_BYTES = 1_800  # Base64 adds a third, and by default nginx refuses an answer whose headers pass 4,096 in all.
_LONGEST_LINE = 400


class Notice(NamedTuple):
    kind: Literal["done", "note", "failure"]
    text: str


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    settings: Settings = request.app.state.site.settings
    secure = (settings.public_url or request.url.scheme).startswith("https")
    path = settings.base_path or "/"
    response.set_cookie(name, value, seconds, path=path, secure=secure, httponly=True, samesite="lax")


def leave_notices(request: Request, response: Response, notices: Sequence[Notice]) -> None:
    kept: list[Notice] = []
    for kind, text in notices:
        if len(_packed([*kept, notice := Notice(kind, text[:_LONGEST_LINE])])) > _MOST_BYTES:
            kept.append(Notice("note", f"And {len(notices) - len(kept):,} more."))
            break
        kept.append(notice)
    set_cookie(request, response, _COOKIE, base64.urlsafe_b64encode(_packed(kept)).decode().rstrip("="), 60)


def waiting_notices(request: Request) -> list[Notice]:
    with contextlib.suppress(KeyError, ValueError, TypeError):
        stored = json.loads(base64.urlsafe_b64decode(request.cookies[_COOKIE] + "=="))
        return [Notice(kind, str(text)) for kind, text in stored]
    return []


def forget_notices(request: Request, response: Response) -> None:
    set_cookie(request, response, _COOKIE, "", 0)


def _packed(notices: Sequence[Notice]) -> bytes:
    return json.dumps(notices, ensure_ascii=False).encode(errors="replace")
