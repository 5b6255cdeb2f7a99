"""Divide time into days, weeks, months or years, in UTC. A week starts on Monday."""

from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal, get_args

import numpy as np

from castsearch_ingest.errors import BadInput

Unit = Literal["day", "week", "month", "year"]
UNITS: tuple[Unit, ...] = get_args(Unit)
MOST_PERIODS = 10_000

_SECONDS_A_DAY = 86_400
_EPOCH_WEEKDAY = 3  # 1970-01-01 was a Thursday.
_LAST_DAY = np.datetime64(date.max)
_READABLE_PERIODS = 120
_FEWEST_PERIODS = 4
_WELL_FILLED = 0.75


@dataclass(frozen=True)
class Calendar:
    """Consecutive periods, numbered from the one that holds 1970-01-01."""

    unit: Unit
    first: int
    length: int

    def places(self, seconds: np.ndarray) -> np.ndarray:
        """Which period holds each moment, counting from the first."""
        return period_numbers(seconds, self.unit) - self.first

    def edges(self) -> np.ndarray:
        """The day on which each period starts, and the day after the last."""
        numbers = np.arange(self.first, self.first + self.length + 1)
        if self.unit == "week":
            return (numbers * 7 - _EPOCH_WEEKDAY).astype("datetime64[D]")
        return numbers.astype(f"datetime64[{self.unit[0].upper()}]").astype("datetime64[D]")

    def describe(self) -> tuple[list[str], list[str], list[str]]:
        """Each period's label, first day and last day. A week is labelled by its Monday."""
        edges = self.edges()
        starts, ends = edges[:-1].astype(str).tolist(), np.minimum(edges[1:] - 1, _LAST_DAY).astype(str).tolist()
        width = {"year": 4, "month": 7}.get(self.unit)
        return [start[:width] for start in starts], starts, ends


def period_numbers(seconds: np.ndarray, unit: Unit) -> np.ndarray:
    days = seconds // _SECONDS_A_DAY
    if unit == "week":
        return (days + _EPOCH_WEEKDAY) // 7
    return days.astype("datetime64[D]").astype(f"datetime64[{unit[0].upper()}]").astype(np.int64)


def calendar_for(seconds: np.ndarray, unit: Unit | None) -> Calendar:
    """The periods from the first of these moments to the last."""
    unit = unit or _readable_unit(seconds)
    first, last = period_numbers(np.array([seconds.min(), seconds.max()]), unit).tolist()
    if last - first >= MOST_PERIODS:
        raise BadInput(
            f"A trend may have {MOST_PERIODS:,} periods, and by {unit} this one has {last - first + 1:,}. "
            "Choose a longer period, or narrow the dates."
        )
    return Calendar(unit, first, last - first + 1)


def _readable_unit(seconds: np.ndarray) -> Unit:
    """The shortest period that gives a line few enough points and few gaps, unless a longer one would leave no line."""
    chosen = UNITS[0]
    for unit, longer in pairwise(UNITS):
        filled = np.unique(period_numbers(seconds, unit))
        spanned = filled[-1] - filled[0] + 1
        no_line_after = np.ptp(period_numbers(seconds, longer)) + 1 < _FEWEST_PERIODS
        if spanned <= _READABLE_PERIODS and (len(filled) >= _WELL_FILLED * spanned or no_line_after):
            break
        chosen = longer
    return chosen
