"""What `learn` gains in another community and forgets of r/changemyview, beside plain tuning.

The community is Wikipedia's talk pages (WikiTactics), of which the shipped model has seen nothing.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
import typer
from scipy.special import expit

from models.auc import auc
from models.data.data_folder import load_corpus, read_rows
from models.evaluation.metrics import Figure, Statistic, change, recall_at
from models.evaluation.tables import print_table
from models.learning import Lesson
from models.learning.encoded import Encoded, encode
from models.learning.fitting import Fitter
from models.serving.adapter import Adapter
from models.serving.scorer import Scorer

Fit = Callable[[Sequence[Encoded], Sequence[Lesson]], Adapter]


class Turn(msgspec.Struct):
    text: str
    ad_hominem: int
    split: str


def plainly(comments: Sequence[Encoded], lessons: Sequence[Lesson]) -> Adapter:
    """Tune the same layer by three passes of gradient descent, with nothing to hold it back."""
    adapter = Adapter(np.zeros(comments[0].features.shape[1], np.float32), {})
    for comment, lesson in 3 * list(zip(comments, lessons, strict=True)):
        error = lesson.is_attack - expit(comment.logit(adapter))
        adapter.weights += 0.005 * error * comment.attended(adapter)
    return adapter


def gain(statistic: Statistic, sides: Sequence[Sequence[Encoded]], adapter: Adapter) -> Figure:
    old, new = (
        [[one.logit(weights) for one in side] for side in sides]
        for weights in (Adapter(0 * adapter.weights, {}), adapter)
    )
    return change(statistic, old, new)


def main(data: Annotated[Path, typer.Option()], seed: int = 0) -> None:
    rng = random.Random(seed)
    scorer = Scorer()
    split = scorer.reader.encoder.split

    def read(bodies: Iterable[str]) -> list[Encoded]:
        return encode(scorer.reader, list(filter(split, bodies)), "Reading")

    turns = read_rows(data / "extra/wikitactics.jsonl.gz", Turn)
    kinds = [[t for t in turns if t.ad_hominem == k and split(t.text)] for k in (1, 0)]
    high, low = (read(rng.sample([t.text for t in k if t.split == "train"], 285)) for k in kinds)
    there = [read(turn.text for turn in kind if turn.split != "train") for kind in kinds]
    corpus = load_corpus(data)
    test, validation = (
        [read(row.body for row in part.groups[group]) for group in ("attack", "calm")]
        for part in (corpus.only("test"), corpus.only("validation"))
    )
    measures = {
        "AUC there": (auc, there),
        "CMV recall at 1%, test": (recall_at(0.01), test),
        "The same, validation": (recall_at(0.01), validation),
    }

    def verdicts(attacks: int, wrong: int = 0) -> list[tuple[Encoded, Lesson]]:
        given = [(one, n < attacks) for n, one in enumerate(high[:attacks] + low[: 300 - attacks])]
        rng.shuffle(given)
        return rng.sample(
            [
                (one, Lesson(str(n), truth != (n < wrong), None))
                for n, (one, truth) in enumerate(given)
            ],
            300,
        )

    fits: dict[str, Fit] = {
        "learn": Fitter(scorer.reader, scorer.card.attack_threshold),
        "plain tuning": plainly,
    }
    rows = []
    for name, given in {
        "Half attacks": verdicts(150),
        "A fifth wrong": verdicts(150, wrong=60),
        "285 attacks": verdicts(285),
        "15 attacks": verdicts(15),
    }.items():
        for method, fit in fits.items():
            adapter = fit(*zip(*given, strict=True))
            rows.append((name, method, *(gain(*one, adapter) for one in measures.values())))
    titles = (f"{name} ({len(a)} + {len(b)})" for name, (_, (a, b)) in measures.items())
    print_table(("300 verdicts", "Method", *titles), rows)


if __name__ == "__main__":
    typer.run(main)
