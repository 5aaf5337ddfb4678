"""Set a model's default thresholds, on comments that it was not trained on."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit
from scipy.stats.mstats import hdquantiles

from models.data.corpus import Corpus, Group, Row
from models.data.marks import RUDE, load_labels
from models.training.recipe import Cuts

ScoreRows = Callable[[Sequence[Row]], list[float]]
_FEWEST_REPORTS = 30  # that a share of harmless ones is taken from


def attack_threshold(score: ScoreRows, held_out: Corpus) -> float:
    """Find the lowest threshold that keeps within the limits of `Cuts`."""
    labels = load_labels()
    traffic = held_out.groups["ordinary"] + held_out.advice
    if sum(row.id in labels for row in traffic) < _FEWEST_REPORTS:
        return flagging(Cuts.unlabelled_reported, score(held_out.harmless))
    scores = np.array(score(traffic))
    order = np.argsort(-scores)
    # A comment that nobody labelled counts as harmless.
    harmless = np.array([row.id not in labels or labels[row.id].level < RUDE for row in traffic])
    shares = harmless[order].cumsum() / np.arange(1, len(order) + 1)
    last = max(np.flatnonzero(shares <= Cuts.harmless_reports), default=0)
    lowest = float(scores[order[max(last, _FEWEST_REPORTS - 1)]])
    return max(lowest, within_rates(score, held_out))


def within_rates(score: ScoreRows, held_out: Corpus) -> float:
    """Find the lowest threshold that reports few enough ordinary and calm comments."""
    limits: dict[Group, float] = {"ordinary": Cuts.ordinary_reported, "calm": Cuts.calm_reported}
    return max(
        flagging(most, score(rows))
        for group, most in limits.items()
        if (rows := held_out.groups[group])
    )


def flagging(share: float, scores: ArrayLike) -> float:
    """Find the score that this share reaches. Harrell and Davis's quantile is the steadiest."""
    return float(expit(hdquantiles(logits(scores), 1 - share)[0]))


def logits(scores: ArrayLike) -> NDArray[np.float64]:
    """Give finite logits, even for the score of 0 that a text without words gets."""
    return np.asarray(logit(np.clip(scores, 1e-9, 1 - 1e-9)))
