"""Lay out trends for SVG. Coordinates are percentages, so a chart fits any width and its text keeps its size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from castsearch.explore.trends import RATE_WORDS, Period, Series, Trends

MOST_POINTS = 4_000  # Each is a link, and a cell in the table.
_GOLDEN_ANGLE = 137.508
_MOST_TICKS, _FEWEST_YEARS = 8, 3
_ROUND_YEARS, _ROUND_MONTHS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000), (1, 2, 3, 6)


@dataclass(frozen=True)
class Line:
    series: Series
    path: str  # Broken at each gap.
    dots: str  # The points that have no neighbour.
    across_gaps: str
    area: str


@dataclass(frozen=True)
class Point:
    """A click anywhere in its period's column goes to the nearest point, which owns the band from top to bottom."""

    line: int
    value: float  # In the chart's measure.
    hits: int | None
    y: float
    top: float
    bottom: float


@dataclass(frozen=True)
class Column:
    period: Period
    x: float
    left: float
    right: float
    points: list[Point]  # In the order of the lines.


@dataclass(frozen=True)
class Chart:
    unit: str
    is_rate: bool  # Its values are for each 10,000 words. Else they are shares.
    lines: list[Line]
    columns: list[Column]  # Periods with no episodes have none.
    levels: list[tuple[float, float]]  # (y, value)
    ticks: list[tuple[float, str]]  # (x, period)

    @property
    def measure(self) -> str:
        if not self.is_rate:
            return "Share of speech"
        has_others = any(line.series.rates is None for line in self.lines)
        return f"Mentions{', or words on a topic,' * has_others} for each {RATE_WORDS:,} words"

    @property
    def is_telling(self) -> bool:
        return len(self.columns) > 1 and any(point.value for column in self.columns for point in column.points)


def count_points(trends: Trends) -> int:
    return sum(share is not None for series in trends.series for share in series.shares)


def chart_of(trends: Trends) -> Chart | None:
    if not 0 < count_points(trends) <= MOST_POINTS:
        return None
    is_rate = any(series.rates is not None for series in trends.series)
    values = [_rates(series) if is_rate else series.shares for series in trends.series]
    levels = _round_levels(max(value or 0.0 for line in values for value in line))
    count, ceiling = len(trends.periods), levels[-1]
    filled = [at for at in range(count) if any(series.shares[at] is not None for series in trends.series)]
    xs = [_x(at, count) for at in filled]
    edges = [0.0, *(round((left + right) / 2, 2) for left, right in pairwise(xs)), 100.0]
    return Chart(
        unit=trends.by,
        is_rate=is_rate,
        lines=[_line(series, line, ceiling) for series, line in zip(trends.series, values, strict=True)],
        columns=[
            Column(trends.periods[at], x, left, right, _points(trends.series, values, at, ceiling))
            for at, x, (left, right) in zip(filled, xs, pairwise(edges), strict=True)
        ],
        levels=[(_y(level, ceiling), level) for level in levels],
        ticks=[(_x(at, count), label) for at, label in _ticks(trends).items()],
    )


def _rates(series: Series) -> list[float | None]:
    """Beside a query, a topic is drawn as its words for each 10,000."""
    return series.rates or [None if share is None else share * RATE_WORDS for share in series.shares]


def _line(series: Series, values: Sequence[float | None], ceiling: float) -> Line:
    runs = _runs(values, ceiling)
    bridges = "".join(f"M{_pair(before[-1])}L{_pair(after[0])}" for before, after in pairwise(runs))
    area = "".join(f"M{run[0][0]},100L{'L'.join(map(_pair, run))}V100Z" for run in runs)
    return Line(series, _path(runs), _path([run for run in runs if len(run) == 1]), bridges, area)


def series_colour(line: int) -> str:
    """Colour a line beyond the style sheet's eight. Steps of the golden angle never come back to a hue."""
    return f"oklch({(0.55, 0.7)[line % 2]} 0.16 {line * _GOLDEN_ANGLE % 360:.1f})"


def sparkline(shares: Sequence[float | None]) -> str:
    """A path that fills the height, whatever the topic's size."""
    return _path(_runs(shares, max(share or 0.0 for share in shares) or 1.0))


def _runs(shares: Sequence[float | None], ceiling: float) -> list[list[tuple[float, float]]]:
    runs: list[list[tuple[float, float]]] = []
    for at, share in enumerate(shares):
        if share is not None:
            if at == 0 or shares[at - 1] is None:
                runs.append([])
            runs[-1].append((_x(at, len(shares)), _y(share, ceiling)))
    return runs


def _path(runs: list[list[tuple[float, float]]]) -> str:
    """A lone point is a line of no length, which its round cap draws as a dot."""
    return "".join(f"M{'L'.join(map(_pair, run))}{'h0' * (len(run) == 1)}" for run in runs)


def _points(series: list[Series], values: list[list[float | None]], at: int, ceiling: float) -> list[Point]:
    here = {line: value for line, each in enumerate(values) if (value := each[at]) is not None}
    downward = sorted(here, key=lambda line: -here[line])
    ys = [_y(here[line], ceiling) for line in downward]
    edges = [0.0, *(round((upper + lower) / 2, 1) for upper, lower in pairwise(ys)), 100.0]
    points = [
        Point(line, here[line], hits[at] if (hits := series[line].hits) else None, y, top, bottom)
        for line, y, (top, bottom) in zip(downward, ys, pairwise(edges), strict=True)
    ]
    return sorted(points, key=lambda point: point.line)


def _ticks(trends: Trends) -> dict[int, str]:
    """The periods that the axis names: round years where it passes a few, or else quarters where there are such."""
    periods = trends.periods
    years = [int(period.end[:4]) for period in periods]
    new_years = {at: year for at, year in enumerate(years) if at and year != years[at - 1]}
    if trends.by == "year" or periods[0].start.endswith("-01-01"):
        new_years = {0: years[0]} | new_years
    if len(new_years) >= _FEWEST_YEARS:
        step = next(each for each in _ROUND_YEARS if each * _MOST_TICKS >= len(new_years))
        return {at: str(year) for at, year in new_years.items() if year % step == 0}
    step = math.ceil(len(periods) / _MOST_TICKS)
    first = step // 2
    if trends.by == "month":
        step = next(each for each in _ROUND_MONTHS if each >= step)
        first = (1 - int(periods[0].start[5:7])) % step
    return {at: periods[at].label for at in range(first, len(periods), step)}


def _round_levels(highest: float) -> list[float]:
    """Zero, then up to four steps of 1, 2 or 5 times a power of ten."""
    highest = highest or 0.01
    power = 10.0 ** math.floor(math.log10(highest / 4))
    step = next(power * factor for factor in (1, 2, 5, 10) if 4 * power * factor >= highest)
    return [step * at for at in range(math.ceil(round(highest / step, 6)) + 1)]


def _x(at: int, count: int) -> float:
    return round(100 * (at + 0.5) / count, 2)


def _y(share: float, ceiling: float) -> float:
    return round(100 * (1 - share / ceiling), 1)


def _pair(point: tuple[float, float]) -> str:
    return f"{point[0]},{point[1]}"
