"""Finish a model's card on the validation submissions: its thresholds and its figures."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import spearmanr

from models.auc import auc
from models.data.corpus import Corpus, Exchange, Row
from models.loading import open_rater, open_scorer
from models.serving.folder import LOWEST_THRESHOLD, Card
from models.training import thresholds
from models.training.recipe import Cuts


def calibrated(out: Path, draft: Card, held_out: Corpus) -> Card:
    """Set the thresholds through the saved model, so that they fit the scores users get."""
    scorer = open_scorer(out, draft, need_spans=False)

    def attack(rows: Sequence[Row]) -> list[float]:
        return [one.attack for one in scorer.score([[row.body] for row in rows])]

    def risks(exchanges: list[Exchange]) -> list[float]:
        return [one.risk or 0.0 for one in scorer.score([one.bodies for one in exchanges], 1.0)]

    found, figures = {}, {}
    if "attack" in draft.tasks:
        found["attack_threshold"] = thresholds.attack_threshold(attack, held_out)
        attacks = attack(held_out.groups["attack"])
        for group in ("calm", "heated"):
            if rows := held_out.groups[group]:
                figures[f"attack_auc_{group}"] = round(auc(attacks, attack(rows)), 3)
    if "trigger" in draft.tasks:
        exchanges = held_out.exchanges + held_out.ordinary_exchanges
        attacked = risks([one for one in exchanges if one.attacked])
        others = risks([one for one in exchanges if not one.attacked])
        found["warning_threshold"] = thresholds.flagging(Cuts.exchanges_warned, others)
        figures["trigger_auc"] = round(auc(attacked, others), 3)
    usable = {name: max(value, LOWEST_THRESHOLD) for name, value in found.items()}
    return msgspec.structs.replace(draft, figures=figures, **usable)


def rated(out: Path, draft: Card, held_out: Corpus) -> Card:
    rater = open_rater(out, draft)
    figures = {}
    for task in draft.tasks:
        titles = held_out.rated(task)
        given = [getattr(one, task) for one in rater.rate([one.title for one in titles])]
        figures[f"{task}_rho"] = round(spearman(given, [one.rating(task) for one in titles]), 3)
    return msgspec.structs.replace(draft, figures=figures)


def spearman(given: ArrayLike, wanted: ArrayLike) -> float:
    """Give the rank correlation, which is zero where one side never varies."""
    varied = np.ptp(np.asarray(given)) and np.ptp(np.asarray(wanted))
    return float(spearmanr(given, wanted).statistic) if varied else 0.0
