"""Test whether attacks gather under more controversial titles than deltas do."""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import exp, sqrt
from pathlib import Path

import numpy as np

from bot.commands.stats.figures import Comparison, Submission, Titles
from models.loading import load_rater

_BATCH = 256


def compare_titles(submissions: Iterable[Submission], models: Sequence[Path]) -> Titles:
    """Rate both groups' titles. As in the paper, a submission that has both is in neither."""
    compared = (one for one in submissions if one.title and bool(one.attacks) != one.delta)
    rater = None  # loaded only if there is a title
    attack: list[tuple[float, float]] = []
    delta: list[tuple[float, float]] = []
    while batch := list(islice(compared, _BATCH)):
        rater = rater or load_rater(models)
        for one, rating in zip(batch, rater.rate([one.title or "" for one in batch]), strict=True):
            (delta if one.delta else attack).append((rating.controversy, rating.reasonableness))
    # An empty group has no columns, so nothing is compared.
    columns = zip(np.transpose(attack), np.transpose(delta), strict=False)
    return Titles(len(attack), len(delta), *(compare(*pair) for pair in columns))


def compare(attack: np.ndarray, delta: np.ndarray) -> Comparison:
    """Run the two-sided Kolmogorov-Smirnov test, with an asymptotic p as Stephens corrects it."""
    values = np.concatenate([attack, delta])
    first, second = (
        np.sort(one).searchsorted(values, "right") / len(one) for one in (attack, delta)
    )
    distance = float(np.abs(first - second).max())
    root = sqrt(len(attack) * len(delta) / len(values))
    scaled = (root + 0.12 + 0.11 / root) * distance
    series = 2 * sum((-1) ** (k - 1) * exp(-2 * (k * scaled) ** 2) for k in range(1, 101))
    p = min(series, 1.0) if scaled > 0.1 else 1.0  # near 0 it converges too slowly
    return Comparison(float(attack.mean()), float(delta.mean()), distance, p)
