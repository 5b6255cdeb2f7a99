"""How often Python looks for garbage."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_less_often() -> None:
    """At Python's own pace the collector walks our libraries' objects again and again, and stalls a search by 60 ms."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # The last collections would take a seventh of a short command, to free nothing of use.
