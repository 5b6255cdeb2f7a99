"""Keep a page's slower parts for as long as the snapshot that they were worked out beside is served."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from castsearch.index.memo import weak_cache
from castsearch.index.snapshot import Snapshot
from castsearch.web.access import Visit

Result = TypeVar("Result")


def until_the_archive_changes(work_out: Callable[[Visit], Result]) -> Callable[[Visit], Result]:
    """Visitors and the owner have a snapshot each, so neither is given the other's result."""

    @wraps(work_out)
    def recall(visit: Visit) -> Result:
        results = _results(visit.snapshot)
        if work_out not in results:
            results[work_out] = work_out(visit)
        return results[work_out]

    return recall


@weak_cache
def _results(_: Snapshot) -> dict[Callable, Any]:
    return {}
