"""A cache whose entries live as long as their keys."""

import functools
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

Source = TypeVar("Source")
Derived = TypeVar("Derived")


def weak_cache(derive: Callable[[Source], Derived]) -> Callable[[Source], Derived]:
    """Cache a function of one snapshot, catalog or topic space. Its result must not refer to that argument."""
    kept: WeakKeyDictionary[Source, Derived] = WeakKeyDictionary()

    @functools.wraps(derive)
    def cached(source: Source) -> Derived:
        if source not in kept:
            kept[source] = derive(source)
        return kept[source]

    return cached
