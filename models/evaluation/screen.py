"""What the screen's speed costs, on all that the model was not trained on."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from models.auc import auc
from models.data.corpus import Corpus
from models.evaluation.attack import Measures
from models.evaluation.detector import ours
from models.evaluation.metrics import change, recall_at
from models.evaluation.trigger import by_outcome
from models.serving.folder import Task
from models.serving.scorer import Scorer


def screening(folder: Path, unseen: Corpus, tasks: list[Task]) -> Measures:
    both = [ours(Scorer(folder, screened=screened)) for screened in (False, True)]
    if "attack" in tasks:
        old, new = ([one.of(unseen.groups[group]) for group in ("attack", "calm")] for one in both)
        yield "Change in recall with 1% of calm flagged", change(recall_at(0.01), old, new)
    if "trigger" in tasks:
        sides = by_outcome(unseen.exchanges)
        old, new = ([one.risks(side) for side in sides] for one in both)
        yield "Change in trigger accuracy", change(_accuracy, old, new)
        yield "Change in trigger AUC", change(auc, old, new)


def _accuracy(attacked: ArrayLike, others: ArrayLike) -> float:
    return float(np.r_[np.asarray(attacked) >= 0.5, np.asarray(others) < 0.5].mean())
