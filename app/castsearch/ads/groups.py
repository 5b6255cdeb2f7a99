"""Divides a show's episodes into the groups within which repetition is looked for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

GROUP = 32

T = TypeVar("T")


def in_groups(episodes: Sequence[T], size: int = GROUP) -> Iterator[Sequence[T]]:
    """The last group takes the remainder, so that a new episode has company and disturbs no other group."""
    starts = range(0, max(len(episodes) - size, 0) + 1, size) if episodes else []
    return (episodes[start:end] for start, end in pairwise([*starts, len(episodes)]))
