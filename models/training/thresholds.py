"""Set a model's default thresholds, on comments that it was not trained on."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit
from scipy.stats import norm
from scipy.stats.mstats import hdquantiles

REPORTED_SHARE = 0.003  # of ordinary and calm comments
WARNED_SHARE = 0.002  # of two-person exchanges: 3 a day on r/changemyview, as the budget allows


def attack_threshold(harmless: list[float]) -> float:
    """Harrell and Davis's quantile, which leans less on the few comments nearest to it."""
    return float(expit(hdquantiles(logits(harmless), 1 - REPORTED_SHARE)[0]))


def warning_threshold(harmless: list[float]) -> float:
    """Too few exchanges reach so far into the tail, so a normal curve is fitted to the logits."""
    found = logits(harmless)
    return float(expit(found.mean() + norm.isf(WARNED_SHARE) * found.std()))


def logits(scores: ArrayLike) -> NDArray[np.float64]:
    """Finite, even for the score of 0 that a text without words gets."""
    return np.asarray(logit(np.clip(scores, 1e-9, 1 - 1e-9)))
