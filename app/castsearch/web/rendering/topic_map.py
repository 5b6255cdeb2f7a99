"""Lay out the map of topics: each bubble near its true place, with room for its label."""

import math
from dataclasses import dataclass

import numpy as np

from castsearch.explore.terms import Point, TopicMap
from castsearch.text.words import phrases_of

SIZE = (1100, 640)
_MOST_TOPICS = 90  # More cannot be labelled legibly, so the smallest are left to the list.
_MARGIN = np.array([60, 36])
_INKED_SHARE = 0.055  # Of the map's area, for all the bubbles together.
_SMALLEST_RADIUS, _LARGEST_RADIUS, _QUERY_RADIUS = 4.0, 34.0, 8.0
_LETTER_WIDTH, _LINE_HEIGHT, _LONGEST_LABEL = 7.0, 16, 22
_GAP = np.array([9, 2])  # Labels side by side need a wide one, or they read as one label.
_EVENING_OUT = 0.5
_SPREADING_STEPS, _PUSH = 150, 0.7  # Parting two boxes by more than they need settles a crowd sooner.


@dataclass(frozen=True)
class Bubble:
    point: Point
    x: int
    y: int
    radius: float
    label: str


@dataclass(frozen=True)
class Layout:
    topics: list[Bubble]
    query: Bubble | None
    terms: list[Bubble]  # Words related to the query. They have no circle.


def lay_out(found: TopicMap) -> Layout | None:
    if len(found.topics) < 2:
        return None
    topics = sorted(found.topics, key=lambda point: -(point.share or 0.0))[:_MOST_TOPICS]
    asked = [found.query] if found.query else []
    terms = [term for term in found.terms if asked and term.topic_id is None and term.label != asked[0].label]
    areas = np.array([topic.share or 0.0 for topic in topics]) * _INKED_SHARE * math.prod(SIZE)
    radii = np.sqrt(areas / math.pi).clip(_SMALLEST_RADIUS, _LARGEST_RADIUS)
    radii = np.concatenate([radii, [0.0] * len(terms), [_QUERY_RADIUS] * len(asked)])
    points = [*topics, *terms, *asked]
    labels = [_shortened(point.label) for point in points]
    widths = np.maximum(2 * radii, [len(label) * _LETTER_WIDTH for label in labels])
    middles = _spread(_fitted(points), np.column_stack([widths, 2 * radii + _LINE_HEIGHT]) / 2 + _GAP)
    bubbles = [
        Bubble(point, round(x), round(y - _LINE_HEIGHT / 2), round(radius, 1), label)
        for point, (x, y), radius, label in zip(points, middles.tolist(), radii.tolist(), labels, strict=True)
    ]
    return Layout(bubbles[: len(topics)], bubbles[-1] if asked else None, bubbles[len(topics) :][: len(terms)])


def _shortened(label: str) -> str:
    """As many of its leading phrases as fit."""
    phrases = phrases_of(label)
    for text in (label, ", ".join(phrases[:2]), phrases[0]):
        if len(text) <= _LONGEST_LABEL:
            return text
    return label[: _LONGEST_LABEL - 1].rstrip() + "…"


def _fitted(points: list[Point]) -> np.ndarray:
    """Most topics crowd the middle, so each axis is partly by rank, which keeps their order and opens them out."""
    places = np.array([(point.x, -point.y) for point in points])
    by_value = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    by_rank = places.argsort(axis=0).argsort(axis=0) / (len(places) - 1)
    return _MARGIN + (_EVENING_OUT * by_rank + (1 - _EVENING_OUT) * by_value) * (SIZE - 2 * _MARGIN)


def _spread(middles: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """Push each two boxes that overlap straight away from each other, until none do."""
    reach = halves.T[:, :, None] + halves.T[:, None]
    middles = middles + np.random.default_rng(0).normal(size=middles.shape)  # Two in one place need a direction.
    for _ in range(_SPREADING_STEPS):
        apart = middles.T[:, :, None] - middles.T[:, None]
        clearance = (np.abs(apart) / reach).max(axis=0) + np.eye(len(middles))  # 1 where two boxes just touch.
        if clearance.min() > 0.98:
            break
        pushes = apart * np.maximum(1 / np.maximum(clearance, 1e-3) - 1, 0)
        middles = (middles + pushes.sum(axis=2).T * _PUSH).clip(halves, SIZE - halves)
    return middles
