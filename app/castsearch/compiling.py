"""Compile the loops over arrays with Numba."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return a decorator. What it compiles runs without the GIL, and is kept on disk if any folder can take it."""

    def compiled(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # Numba found nowhere to write, so each process compiles for itself.
            return njit(nogil=True, **options)(function)

    return compiled
