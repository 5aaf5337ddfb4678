"""Cross-validate a model's recipe by submission."""

import shutil
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from models.data.corpus import Corpus
from models.data.split import fingerprint, fold
from models.errors import InputError
from models.evaluation.detector import ours
from models.evaluation.trials import Classified, Rated, classify, rate
from models.loading import open_rater, open_scorer
from models.serving.folder import RATINGS, Card, Task
from models.training.plan import Plan
from models.training.train import trained


def cross_validate(
    corpus: Corpus, card: Card, tasks: list[Task], folds: int
) -> tuple[dict[Task, Classified], dict[Task, Rated]]:
    """Train and test each fold. The test submissions stay out, so it may choose a model.

    The folds' models wait in the working directory until all are done, so a run can resume.
    """
    pool = corpus.only("train", "validation")
    splits = [replace(pool, split=fold(number, folds)) for number in range(folds)]
    for split in splits:
        for task in tasks:
            if split.too_few_to_learn(task) or split.only("test").lacks(task, 1):
                raise InputError(f"{corpus.source}: too few {task} examples for {folds} folds")
    plan = replace(Plan.of(card), task=tasks[0])
    work = Path(f"hominem-folds-{fingerprint(f'{plan} {folds} {corpus.source.resolve()}')}")
    classified: dict[Task, list[Classified]] = {task: [] for task in tasks if task not in RATINGS}
    rated: dict[Task, list[Rated]] = {task: [] for task in tasks if task in RATINGS}
    for number, split in enumerate(splits, 1):
        Console(stderr=True).print(f"Fold {number} of {folds}")
        test, held_out = split.to_measure(trained(split, plan, folder := work / str(number)))
        for task, found in classified.items():
            detector = ours(open_scorer(folder, need_spans=False))
            found.append(classify(detector, task, test.only("test"), held_out))
        for task, ratings in rated.items():
            ratings.append(rate(open_rater(folder), task, test.only("test")))
    shutil.rmtree(work)
    return (
        {task: Classified.pooled(found) for task, found in classified.items()},
        {task: Rated.pooled(found) for task, found in rated.items()},
    )
