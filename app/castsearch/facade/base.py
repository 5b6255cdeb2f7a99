"""Open an archive, and hold the rules that every method follows: who may do what, and what a change sets off."""

from __future__ import annotations

import contextlib
import copy
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import wraps
from typing import TYPE_CHECKING, Any, Self, TypeVar

from castsearch.archive import Archive
from castsearch.facade.runtime import Runtime
from castsearch.index.memo import weak_cache
from castsearch.settings import Settings
from castsearch.store import listings
from castsearch.store.database import Connection
from castsearch_ingest.errors import BadInput, CastsearchError, NotFound

if TYPE_CHECKING:
    from castsearch.index.snapshot import Snapshot

View = TypeVar("View", bound="Base")
Result = TypeVar("Result")


class Base:
    def __init__(
        self,
        data_dir: str | os.PathLike[str] | None = None,
        *,
        environment: Mapping[str, str] = os.environ,
        progress: bool = False,
    ) -> None:
        """Open the archive in a data folder, creating or upgrading it as needed.

        `environment` holds the CASTSEARCH_* settings, and names the folder if `data_dir` does not.
        With `progress`, long jobs show a bar on stderr.
        """
        folder = {} if data_dir is None else {"CASTSEARCH_DATA_DIR": os.fspath(data_dir)}
        self.runtime = Runtime({**environment, **folder}, progress)
        self.is_owner = True
        self._pins_snapshot = False
        self._pinned: Snapshot | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections to the database."""
        self.runtime.archive.database.close()

    @property
    def settings(self) -> Settings:
        return self.runtime.archive.settings

    def as_visitor(self) -> Self:
        """Return the same archive as the public sees it: with nothing private, and with no right to change it."""
        view = copy.copy(self)
        view.is_owner, view._pinned = False, None
        return view

    def for_request(self, *, owner: bool) -> Self:
        """Return a view whose reads all use one snapshot, so that the parts of a page agree."""
        view = copy.copy(self) if owner else self.as_visitor()
        view._pins_snapshot = True
        return view

    @property
    def _snapshot(self) -> Snapshot:
        snapshot = self._pinned or self.runtime.snapshot(self.is_owner)
        self._pinned = snapshot if self._pins_snapshot else None
        return snapshot

    def _read(self) -> AbstractContextManager[Connection]:
        return self.runtime.archive.database.read()

    def _connect(self) -> Connection:
        return self.runtime.archive.database.connect()

    def _require_owner(self) -> Archive:
        if not self.is_owner:
            raise CastsearchError("Only the archive's owner may do that")
        return self.runtime.archive

    @contextlib.contextmanager
    def _changing(self, *, new_text: bool = False) -> Iterator[Archive]:
        """Wrap the owner's change, so that a server shows it at once and derives what `new_text` needs soon.

        A change of privacy that takes the topics from visitors has them learnt again at once.
        """
        from castsearch.stages.topics.stage import is_withheld, train_if_stale

        archive = self._require_owner()
        was_withheld = is_withheld(archive)
        yield archive
        if self.runtime.is_serving:
            with contextlib.suppress(OSError):  # The change is saved. The server logs why it cannot follow.
                self.runtime.live.refresh()
            self._pinned = None
            if new_text and self.settings.sync_minutes:  # Else syncs are left to cron, or to another machine.
                self.runtime.background.request("sync")
            if is_withheld(archive):
                self.runtime.background.request("retrain")
        elif not was_withheld and is_withheld(archive):
            train_if_stale(archive, self.runtime.progress)

    def _show_id(self, show: int | str) -> int:
        """Return the id of the show with this id or title."""
        if isinstance(show, int):
            return show
        with self._connect() as connection:
            titles = listings.show_titles(connection, self.is_owner)
        found = [show_id for show_id in titles if str(show_id) == show]
        found = found or [show_id for show_id, title in titles.items() if title.casefold() == show.casefold()]
        if len(found) > 1:
            raise BadInput(f"Several shows are called {show!r}. Give an id: {', '.join(map(str, found))}")
        if not found:
            raise NotFound(f"There is no show {show!r}. `castsearch list` names them.")
        return found[0]


def cached_per_snapshot(compute: Callable[[View], Result]) -> Callable[[View], Result]:
    """Keep a result until the archive changes. Visitors and the owner have a snapshot each, so they share none."""

    @wraps(compute)
    def cached(view: View) -> Result:
        results = _results_of(view._snapshot)
        if compute not in results:
            results[compute] = compute(view)
        return results[compute]

    return cached


@weak_cache
def _results_of(_snapshot: Snapshot) -> dict[Callable, Any]:
    return {}


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    if value not in choices:
        raise BadInput(f"{name} cannot be {value!r}: use {', '.join(map(str, choices))}")


def check_range(name: str, value: int, least: int, most: int) -> None:
    if not (isinstance(value, int) and least <= value <= most):
        raise BadInput(f"{name} cannot be {value!r}: use a whole number from {least:,} to {most:,}")


def check_keywords(given: Mapping[str, Any], known: type) -> None:
    """Refuse a keyword that a TypedDict lacks, as Python would. A misspelt `private` must not publish anything."""
    if unknown := given.keys() - known.__annotations__:
        raise TypeError(f"Unexpected keyword {min(unknown)!r}: use {', '.join(known.__annotations__)}")
