"""What `learn` gains in another community and forgets of r/changemyview, beside plain tuning.

The community is Wikipedia's talk pages (WikiTactics), of which the shipped model has seen nothing.
"""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
import typer
from scipy.special import expit

from models.evaluation.metrics import Figure, Statistic, auc, change, recall_at
from models.evaluation.tables import print_table
from models.folder import SHIPPED
from models.highlight import Floats
from models.learning.adapter import Fitter
from models.learning.encoded import Encoded, encode
from models.networks import Networks
from models.training.corpus import load_corpus, read_rows

Fit = Callable[[Sequence[Encoded], Sequence[bool]], Floats]


class Turn(msgspec.Struct):
    text: str
    ad_hominem: int
    split: str


def plainly(comments: Sequence[Encoded], attacks: Sequence[bool]) -> Floats:
    """The same layer, by three passes of gradient descent, with nothing to hold it back."""
    adapter = np.zeros(comments[0].features.shape[1], np.float32)
    for comment, attack in 3 * list(zip(comments, attacks, strict=True)):
        adapter += 0.005 * (attack - expit(comment.logit(adapter))) * comment.attended(adapter)
    return adapter


def gain(statistic: Statistic, sides: Sequence[Sequence[Encoded]], adapter: Floats) -> Figure:
    old, new = (
        [[one.logit(weights) for one in side] for side in sides]
        for weights in (0 * adapter, adapter)
    )
    return change(statistic, old, new)


def main(data: Annotated[Path, typer.Option()], seed: int = 0) -> None:
    rng = random.Random(seed)
    networks = Networks(SHIPPED)
    turns = [
        t for t in read_rows(data / "extra/wikitactics.jsonl.gz", Turn) if networks.split(t.text)
    ]
    kinds = (1, 0)
    attacks, others = (
        rng.sample([t.text for t in turns if t.split == "train" and t.ad_hominem == kind], 285)
        for kind in kinds
    )
    held = [
        [t.text for t in turns if t.split != "train" and t.ad_hominem == kind] for kind in kinds
    ]
    groups = load_corpus(data).only("test").groups
    cmv = [
        [row.body for row in rows if networks.split(row.body)]
        for rows in (groups["attack"], groups["calm"])
    ]
    there, home, (high, low) = (
        [encode(networks, side, "Reading") for side in sides]
        for sides in (held, cmv, (attacks, others))
    )

    def verdicts(count: int, wrong: int = 0) -> list[tuple[Encoded, bool]]:
        given = [(one, True) for one in high[:count]] + [(one, False) for one in low[: 300 - count]]
        rng.shuffle(given)
        return rng.sample(
            [(one, attack != (n < wrong)) for n, (one, attack) in enumerate(given)], 300
        )

    fits: dict[str, Fit] = {"learn": Fitter(networks), "plain tuning": plainly}
    rows = []
    for name, given in {
        "Half attacks": verdicts(150),
        "A fifth wrong": verdicts(150, wrong=60),
        "285 attacks": verdicts(285),
        "15 attacks": verdicts(15),
    }.items():
        for method, fit in fits.items():
            adapter = fit(*zip(*given, strict=True))
            rows.append(
                (name, method, gain(auc, there, adapter), gain(recall_at(0.01), home, adapter))
            )
    sizes = [" + ".join(str(len(side)) for side in sides) for sides in (there, home)]
    print_table(
        (
            "300 verdicts",
            "Method",
            f"AUC there (n = {sizes[0]})",
            f"CMV recall at 1% (n = {sizes[1]})",
        ),
        rows,
    )


if __name__ == "__main__":
    typer.run(main)
