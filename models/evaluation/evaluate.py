"""`hominem evaluate`: every published figure of a model, as Markdown tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from models.data.corpus import Corpus, is_data_folder
from models.errors import InputError
from models.evaluation import attack, trigger
from models.evaluation.attack import Measures
from models.evaluation.detector import Detector, ours, peer
from models.evaluation.highlights import Quoted, highlights
from models.evaluation.screen import screening
from models.evaluation.tables import console, print_measures, print_table
from models.evaluation.trials import Classified, Rated, classify, rate
from models.loading import open_rater, open_scorer
from models.serving.folder import DEFAULT, RATINGS, Card, Task, read_card

_SETS = {"attack": "Attacks, each with its most similar calm", "trigger": "Exchanges"}


@dataclass(frozen=True)
class Options:
    with_detoxify: bool
    folds: int | None
    budget: float  # reports per 1,000
    plot: Path | None


def evaluate(corpus: Corpus | None, folder: Path, quoted: Quoted, options: Options) -> None:
    """Without data, only the behaviour suite, and without Detoxify, whose threshold needs data."""
    card = read_card(folder)
    if options.plot and card.tasks[0] in RATINGS:
        raise InputError("--plot is for attack and trigger models")
    if not corpus and (options.folds or options.plot or "attack" not in card.tasks):
        raise InputError("give --data: without it there is only the behaviour suite, for attacks")
    console.print(f"Model: {folder}. Brackets hold 95% intervals.")
    if not corpus:
        _behaviour({_name(card): ours(open_scorer(folder, need_spans=False))})
    elif options.folds:
        _cross_validated(corpus, card, options.folds, options)
    else:
        test, held_out = corpus.to_measure(card)
        tasks = _measurable(card, test, held_out)
        seen = len(corpus.submissions(tasks[0]) - corpus.unseen(card).submissions(tasks[0]))
        console.print(
            f"On {len(test.submissions(tasks[0])):,} test submissions."
            f" Left out: {seen:,} submissions that the model was trained on."
        )
        if tasks[0] in RATINGS:
            _ratings(card, {task: rate(open_rater(folder), task, test) for task in tasks})
        else:
            _classifiers(corpus, folder, tasks, quoted, options)


def _measurable(card: Card, test: Corpus, held_out: Corpus) -> list[Task]:
    """The model's tasks that there are examples enough for. It says why of the others."""
    obstacles = {task: why for task in card.tasks if (why := test.too_few_to_test(task, held_out))}
    if len(obstacles) == len(card.tasks):
        raise InputError(f"{test.source}: {obstacles[card.tasks[0]]}")
    for task, why in obstacles.items():
        console.print(f"The {task} task is not measured: {why}.")
    return [task for task in card.tasks if task not in obstacles]


def _classifiers(
    corpus: Corpus, folder: Path, tasks: list[Task], quoted: Quoted, options: Options
) -> None:
    scorer = open_scorer(folder, need_spans=False)
    name = _name(scorer.card)
    test, held_out = corpus.to_measure(scorer.card)
    detectors = {name: ours(scorer)}
    if options.with_detoxify and "attack" in tasks:
        from models.evaluation.detoxify import Detoxify

        detectors["Detoxify"] = peer(Detoxify(), held_out)

    if "attack" in tasks:
        _each("Attacks", detectors, lambda one: attack.catch(one, test, held_out))
    if "trigger" in tasks:
        _each("Triggers", detectors, lambda one: trigger.foresight(one, test, held_out))
        print_measures("Early warnings", {name: trigger.warnings(scorer, test)})
    _papers_figures(
        {
            task: {tool: classify(one, task, test, held_out) for tool, one in detectors.items()}
            for task in tasks
        },
        options,
    )
    if scorer.card.model == DEFAULT:
        print_measures("The screen", {name: screening(folder, corpus.unseen(scorer.card), tasks)})
    if "attack" in tasks:
        if is_data_folder(corpus.source):  # no other has labelled spans
            found = highlights(open_scorer(folder), corpus, test, quoted)
            print_measures("Highlights", {name: found})
        _each("Position", detectors, lambda one: attack.position(one, test))
        _behaviour(detectors)


def _cross_validated(corpus: Corpus, card: Card, folds: int, options: Options) -> None:
    from models.evaluation.folds import cross_validate

    tasks = _measurable(card, corpus, corpus)
    classified, rated = cross_validate(corpus, card, tasks, folds)
    console.print(
        f"Its recipe, trained anew for each of {folds} folds of all but the test submissions."
        " Each example is scored by the model that was not trained on it."
    )
    if rated:
        _ratings(card, rated)
        if is_data_folder(corpus.source):
            console.print(
                "These leak a little: the model-labelled titles had crowd-rated examples."
            )
    else:
        _papers_figures({task: {_name(card): one} for task, one in classified.items()}, options)


def _papers_figures(trials: Mapping[Task, Mapping[str, Classified]], options: Options) -> None:
    for task, tools in trials.items():
        measures = {name: trial.measures(task, options.budget) for name, trial in tools.items()}
        print_measures(_SETS[task], measures)
        print_table(
            ("Confusion matrix", "Truth", "Flagged", "Not flagged"),
            (
                (name, truth, *counts)
                for name, trial in tools.items()
                for truth, counts in zip((task, f"no {task}"), trial.confusion(), strict=True)
            ),
        )
    if options.plot:
        from models.evaluation.plot import plot

        plot(trials, options.budget, options.plot)


def _ratings(card: Card, trials: Mapping[Task, Rated]) -> None:
    measures = ((task.capitalize(), trial.headline()) for task, trial in trials.items())
    print_measures("Titles: Spearman's ρ", {_name(card): measures})


def _behaviour(detectors: Mapping[str, Detector]) -> None:
    _each("Behaviour suite: share reported", detectors, attack.suite)
    _each("Identity terms: share reported", detectors, attack.identity)


def _each(
    title: str, detectors: Mapping[str, Detector], measure: Callable[[Detector], Measures]
) -> None:
    print_measures(title, {name: measure(one) for name, one in detectors.items()})


def _name(card: Card) -> str:
    return "hominem" if card.model == DEFAULT else card.model
