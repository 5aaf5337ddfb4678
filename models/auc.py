"""The area under the ROC curve, in numpy, since `learn` needs it on the base install."""

import numpy as np
from numpy.typing import ArrayLike


def auc(positives: ArrayLike, negatives: ArrayLike) -> float:
    """Give the chance that a positive scores above a negative. A tie counts as half."""
    high, low = np.asarray(positives), np.sort(np.asarray(negatives))
    beaten = low.searchsorted(high, "left") + low.searchsorted(high, "right")
    return float(beaten.mean() / (2 * len(low)))
