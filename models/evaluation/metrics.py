"""Figures with their sample sizes and 95% intervals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest, bootstrap
from sklearn.metrics import roc_curve

Statistic = Callable[[ArrayLike, ArrayLike], float]
RESAMPLES = 1000


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float
    size: str

    def __str__(self) -> str:
        digits = 4 if abs(self.high) < 0.03 else 3
        to = " to " if self.low < 0 else "-"
        return f"{self.value:.{digits}f} ({self.low:.{digits}f}{to}{self.high:.{digits}f})"


Measures = Iterator[tuple[str, Figure]]


def recall_at(flagged: float) -> Statistic:
    """Make a statistic for recall at the threshold that flags this share of the negatives."""

    def recall(positives: ArrayLike, negatives: ArrayLike) -> float:
        return float(
            np.mean(np.asarray(positives) > np.quantile(np.asarray(negatives), 1 - flagged))
        )

    return recall


def f1(positives: ArrayLike, negatives: ArrayLike) -> float:
    """Give the F1 score of flagging from zero up."""
    right, wrong = (np.sum(np.asarray(side) >= 0) for side in (positives, negatives))
    return float(2 * right / (np.size(positives) + right + wrong))


def budget_curve(
    positives: ArrayLike, negatives: ArrayLike, rate: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Give each threshold's reports per 1,000, where positives come at `rate`, and its recall."""
    false, true, _ = _roc(positives, negatives)
    return 1000 * (rate * true + (1 - rate) * false), true


def recall_within(budget: float, rate: float) -> Statistic:
    """Make a statistic for the most that `budget` reports per 1,000 can catch."""

    def recall(positives: ArrayLike, negatives: ArrayLike) -> float:
        reports, caught = budget_curve(positives, negatives, rate)
        return float(caught[reports <= budget].max())

    return recall


def resampled(
    statistic: Statistic, first: Sequence[float], second: Sequence[float], *, paired: bool = False
) -> Figure:
    """Give a statistic with its percentile bootstrap, over both samples or over their pairs."""
    low, high = bootstrap(
        (first, second),
        statistic,
        paired=paired,
        n_resamples=RESAMPLES,
        vectorized=False,
        method="percentile",
        rng=0,
    ).confidence_interval
    size = str(len(first)) if paired else f"{len(first)} + {len(second)}"
    return Figure(statistic(first, second), low, high, size)


def change(
    statistic: Statistic, old: Sequence[Sequence[float]], new: Sequence[Sequence[float]]
) -> Figure:
    """Give the change between two models' scores of the same examples, resampled in pairs."""

    def difference(*drawn: Any) -> float:
        before, after = (
            statistic(np.take(high, drawn[0]), np.take(low, drawn[1])) for high, low in (old, new)
        )
        return after - before

    return resampled(difference, *(range(len(side)) for side in old))


def share(hits: Sequence[bool]) -> Figure:
    """Give the share of hits, with Wilson's interval."""
    if not hits:
        return Figure(np.nan, 0.0, 1.0, "0")
    low, high = binomtest(int(sum(hits)), len(hits)).proportion_ci(method="wilson")
    return Figure(sum(hits) / len(hits), low, high, str(len(hits)))


def mean(values: Sequence[float]) -> Figure:
    if len(values) < 2:
        return Figure(np.nan, 0.0, 1.0, str(len(values)))
    low, high = bootstrap((values,), np.mean, method="percentile", rng=0).confidence_interval
    return Figure(float(np.mean(values)), low, high, str(len(values)))


def accuracy(cut: float, positives: Sequence[float], negatives: Sequence[float]) -> Figure:
    return share([score >= cut for score in positives] + [score < cut for score in negatives])


def best_cut(positives: Sequence[float], negatives: Sequence[float]) -> float:
    """Find the threshold that tells these two apart best."""
    false, true, cuts = _roc(positives, negatives)
    return float(cuts[np.argmax(true - false)])


def _roc(positives: ArrayLike, negatives: ArrayLike) -> tuple[NDArray[np.float64], ...]:
    labels = np.repeat([True, False], [np.size(positives), np.size(negatives)])
    return tuple(roc_curve(labels, np.append(positives, negatives), drop_intermediate=False))


def drawn_share(hits: Sequence[bool]) -> NDArray[np.float64]:
    """Draw what a share may truly be from its Jeffreys posterior, which allows for a count of 0."""
    rng = np.random.default_rng(len(hits))
    return rng.beta(sum(hits) + 0.5, len(hits) - sum(hits) + 0.5, 20_000)
