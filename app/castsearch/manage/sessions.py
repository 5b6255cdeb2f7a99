"""The owner's token, and the sessions and sign-in links that stand in for it in a browser."""

import hashlib
import hmac
import secrets
from datetime import timedelta
from typing import Literal

from castsearch.archive import Archive
from castsearch.store import archive as archive_row
from castsearch.store import sessions
from castsearch.store.tables import now
from castsearch_ingest.errors import CastsearchError

Kind = Literal["session", "link"]

LIFETIMES: dict[Kind, timedelta] = {"session": timedelta(days=90), "link": timedelta(days=1)}


def issue(archive: Archive, kind: Kind) -> str:
    """Start a session or make a link's key, and return its secret."""
    secret = secrets.token_urlsafe(32)
    digest = _digest(archive, kind, secret)
    with archive.database.write() as connection:
        sessions.create(connection, digest, now() + LIFETIMES[kind])
    return secret


def is_open(archive: Archive, kind: Kind, secret: str) -> bool:
    digest = _digest(archive, kind, secret)
    with archive.database.read() as connection:
        return sessions.exists(connection, digest)


def end(archive: Archive, kind: Kind, secret: str) -> bool:
    """End a session or use up a link, and say whether it was open. Of two calls at once, only one is told so."""
    if not is_open(archive, kind, secret):  # A stranger's guess must not take the writer's lock.
        return False
    digest = _digest(archive, kind, secret)
    with archive.database.write() as connection:
        return sessions.delete(connection, digest)


def change_token(archive: Archive) -> str:
    """Replace the token, end every session and link, and return the new token."""
    if archive.settings.token:
        raise CastsearchError("CASTSEARCH_TOKEN sets the token. Change it there and restart, which ends every session.")
    with archive.database.write() as connection:
        sessions.delete_all(connection)
        return archive_row.change_token(connection)


def sign(key: str, text: str) -> str:
    return hmac.new(key.encode(errors="replace"), text.encode(errors="replace"), hashlib.sha256).hexdigest()


def _digest(archive: Archive, kind: Kind, secret: str) -> str:
    """Hash a secret with the token, so that a new CASTSEARCH_TOKEN ends what was issued under the old."""
    return sign(archive.token(), f"{kind} {secret}")
