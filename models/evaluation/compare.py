"""`hominem compare`: train every model of the papers, and set each beside the published figure."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console

from models.data.corpus import Corpus
from models.errors import InputError
from models.evaluation.detector import ours
from models.evaluation.measures import attack, trigger
from models.evaluation.metrics import Figure, mean
from models.evaluation.tables import console, print_table
from models.evaluation.trials import classify, rate
from models.loading import open_rater, open_scorer, shipped
from models.serving.folder import DEFAULT, RATINGS, Task, read_card
from models.training.plan import MODELS, Plan
from models.training.train import trained

Line = tuple[str, str, str, Figure, str, str]
_HEADER = ("Measure", "Model", "Paper", "Ours (95% interval)", "n", "Training")
# Habernal et al. (2018): Table 1, section 4.3.2 and Table 3.
_PUBLISHED: dict[Task, dict[str, float]] = {
    "attack": {"cnn": 0.810, "bilstm": 0.782},
    "trigger": {"ssae-nn": 0.7208, "cnn": 0.7095},
    "controversy": {"bilstm": 0.539, "cnn": 0.559, "cnn-lda": 0.569},
    "reasonableness": {"bilstm": 0.332, "cnn": 0.320, "cnn-lda": 0.385},
}


def compare(corpus: Corpus, out: Path, seed: int, vectors: str | None) -> None:
    """Train what `out` does not hold yet, and print the table. The defaults are as shipped."""
    test, held_out = corpus.only("test"), corpus.only("validation")
    obstacles = {
        task: why
        for task in MODELS
        if (why := corpus.too_few_to_learn(task) or test.too_few_to_test(task, held_out))
    }
    if len(obstacles) == len(MODELS):
        raise InputError(f"{corpus.source}: {obstacles['attack']}")
    lines: list[Line] = []
    for task in (task for task in MODELS if task not in obstacles):
        folders = {model: out / f"{task}-{model}" for model in MODELS[task] if model != DEFAULT}
        for model, folder in folders.items():
            Console(stderr=True).print(f"Model {model}, for the {task} task")
            trained(corpus, Plan(task, model, seed, vectors=vectors), folder)
        folders[DEFAULT] = shipped(task)
        lines += [_headline(corpus, task, folder) for folder in folders.values()]
        if task == "attack":
            lines += [*_positions(corpus, folders["bigru"]), *_positions(corpus, folders[DEFAULT])]
        if task == "trigger":
            lines += _with_ratings(corpus)
    print_table(_HEADER, lines)
    for task, why in obstacles.items():
        console.print(f"The {task} task is left out: {why}.")


def _headline(corpus: Corpus, task: Task, folder: Path) -> Line:
    card = read_card(folder)
    test, held_out = corpus.to_measure(card)
    test = test.only("test")
    if task in RATINGS:
        measure, figure = "ρ", rate(open_rater(folder), task, test).headline()
    else:
        detector = ours(open_scorer(folder, need_spans=False))
        measure, figure = "accuracy", classify(detector, task, test, held_out).headline()
    published = _PUBLISHED[task].get(card.model)
    return (
        f"{task.capitalize()} {measure}",
        card.model,
        f"{published:.3f}" if published else "",
        figure,
        figure.size,
        f"{card.seconds:.0f} s" if card.seconds else "",
    )


def _positions(corpus: Corpus, folder: Path) -> Iterator[Line]:
    scorer = open_scorer(folder, need_spans=False)
    for place, bodies in attack.placed(corpus.unseen(scorer.card).only("test")).items():
        figure = mean(ours(scorer).score(bodies))
        yield f"Mean score, attack {place}", scorer.card.model, "", figure, figure.size, ""


def _with_ratings(corpus: Corpus) -> Iterator[Line]:
    scorer, rater = open_scorer(shipped("trigger")), open_rater(shipped("controversy"))
    validation = corpus.unseen(scorer.card).only("validation")
    if figure := trigger.gain_from_ratings(ours(scorer), rater, validation):
        yield "Trigger AUC gained from title ratings", DEFAULT, "", figure, figure.size, ""
