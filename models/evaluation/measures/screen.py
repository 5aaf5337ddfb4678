"""What the screen's speed costs, on all that the model was not trained on."""

from pathlib import Path

import numpy as np

from models.auc import auc
from models.data.corpus import Corpus, Row
from models.data.marks import ATTACK, RUDE, Marked, load_labels
from models.evaluation.detector import ours
from models.evaluation.measures.trigger import by_outcome
from models.evaluation.metrics import Measures, Statistic, change, recall_at
from models.serving.folder import Task
from models.serving.scorer import Scorer


def screening(folder: Path, unseen: Corpus, tasks: list[Task]) -> Measures:
    both = [ours(Scorer(folder, screened=screened)) for screened in (False, True)]
    if "attack" in tasks:
        labels = load_labels()
        old, new = ([one.of(unseen.groups[group]) for group in ("attack", "calm")] for one in both)
        yield "Change in recall with 1% of calm flagged", change(recall_at(0.01), old, new)
        if labelled := [row for row in unseen.advice if row.id in labels]:
            old, new = ([one.of(side) for side in _by_level(labelled, labels)] for one in both)
            reached = both[0].threshold
            yield "Change in clear attacks reported", change(_reaching(0, reached), old, new)
            yield "Change in suspected harmless reported", change(_reaching(1, reached), old, new)
    if "trigger" in tasks:
        sides = by_outcome(unseen.exchanges)
        old, new = ([one.risks(side) for side in sides] for one in both)
        yield "Change in trigger AUC", change(auc, old, new)


def _by_level(rows: list[Row], labels: dict[str, Marked]) -> tuple[list[Row], list[Row]]:
    """Part the clear attacks from the harmless comments that a detector had suspected."""
    return (
        [row for row in rows if labels[row.id].level == ATTACK],
        [row for row in rows if labels[row.id].level < RUDE and not labels[row.id].drawn],
    )


def _reaching(side: int, threshold: float) -> Statistic:
    return lambda *sides: float(np.mean(np.asarray(sides[side]) >= threshold))
