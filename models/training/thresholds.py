"""Set a model's default thresholds, on comments that it was not trained on."""

import numpy as np
from scipy.special import expit, logit
from scipy.stats import norm
from scipy.stats.mstats import hdquantiles

REPORTED_SHARE = 0.003  # of ordinary and calm comments
WARNED_SHARE = 0.002  # of two-person exchanges: about 3 a day on r/changemyview


def attack_threshold(harmless: list[float]) -> float:
    """Harrell and Davis's quantile, which leans less on the few comments nearest to it."""
    logits = logit(np.clip(harmless, 1e-9, 1 - 1e-9))
    return float(expit(hdquantiles(logits, 1 - REPORTED_SHARE)[0]))


def warning_threshold(harmless: list[float]) -> float:
    """Too few exchanges reach so far into the tail, so a normal curve is fitted to the logits."""
    logits = logit(harmless)
    return float(expit(norm.isf(WARNED_SHARE, logits.mean(), logits.std())))
