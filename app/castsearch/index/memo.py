"""Keep what is costly to derive for as long as the thing that it is derived from is in use."""

import functools
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

Source = TypeVar("Source")
Derived = TypeVar("Derived")


def remembered(derive: Callable[[Source], Derived]) -> Callable[[Source], Derived]:
    """For a function of one snapshot, catalog or topic space. Its result must not refer to that argument."""
    kept: WeakKeyDictionary[Source, Derived] = WeakKeyDictionary()

    @functools.wraps(derive)
    def recall(source: Source) -> Derived:
        if source not in kept:
            kept[source] = derive(source)
        return kept[source]

    return recall
