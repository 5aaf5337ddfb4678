"""What each threshold would have meant, laid out for a chart and a table."""

from collections.abc import Sequence
from math import floor, log, log10
from typing import NamedTuple

from bot.feedback.workload import Traffic

_THRESHOLDS = (0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995)
_LABELLED = (0.1, 0.5, 0.8, 0.9, 0.95, 0.99)


class Point(NamedTuple):
    threshold: float
    value: float
    x: float  # both from 0 to 1
    y: float


class Curve(NamedTuple):
    title: str
    unit: str
    top: float
    points: list[Point]
    ticks: list[Point]
    current: Point


def curves(traffic: Traffic, attacks: Sequence[float], current: float) -> list[Curve]:
    """`attacks` are the scores of the comments that moderators removed as attacks."""
    thresholds = sorted({current, *(one for one in _THRESHOLDS if one >= min(0.5, current))})
    title, days = ("Reports a day", traffic.days) if traffic.days >= 1 else ("Reports", 1)
    reports = [len(traffic.reported(threshold)) / days for threshold in thresholds]
    found = [_curve(title, "", _round_up(max(reports)), thresholds, reports, current)]
    if attacks:
        caught = [100 * sum(one >= low for one in attacks) / len(attacks) for low in thresholds]
        title = f"Attacks caught, of {len(attacks):,}"
        found.append(_curve(title, "%", 100, thresholds, caught, current))
    return found


def _curve(
    title: str, unit: str, top: float, thresholds: list[float], values: list[float], current: float
) -> Curve:
    """Thresholds are spaced by their odds, since all that matter lie close to 1."""
    odds = [log(threshold / max(1 - threshold, 1e-4)) for threshold in thresholds]
    points = [
        Point(threshold, value, (at - odds[0]) / (odds[-1] - odds[0]), value / top)
        for threshold, value, at in zip(thresholds, values, odds, strict=True)
    ]
    ticks = [point for point in points if point.threshold in _LABELLED]
    return Curve(title, unit, top, points, ticks, points[thresholds.index(current)])


def _round_up(value: float) -> float:
    unit: float = 10.0 ** floor(log10(value or 1))
    return next(step * unit for step in (1, 2, 3, 4, 6, 8, 10, 20) if step * unit >= value)
