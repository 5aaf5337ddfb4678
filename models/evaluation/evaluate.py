"""`hominem evaluate`: every published figure of a model, as Markdown tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from models.data import behaviour
from models.data.corpus import Corpus, is_data_folder
from models.errors import InputError
from models.evaluation.detector import Detector, ours, peer
from models.evaluation.measures import attack, real_traffic, trigger
from models.evaluation.measures.highlights import Quoted, highlights
from models.evaluation.measures.labeller import agreement
from models.evaluation.measures.screen import screening
from models.evaluation.metrics import Measures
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
    """Print a model's figures. Without data, there are only those of the behaviour suites."""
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
    """List the model's tasks that there are examples enough for, and say why of the others."""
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

        detectors["Detoxify"] = peer(Detoxify(half=True), held_out)

    if "attack" in tasks and test.advice:
        _real_traffic(test, detectors)
        print_measures("The labeller against people", agreement(corpus))
    if "attack" in tasks:
        _each("Attacks", detectors, lambda one: attack.catch(one, test, held_out))
    if "trigger" in tasks:
        _each("Triggers", detectors, lambda one: trigger.foresight(one, test, held_out))
        print_measures("Early warnings", {name: trigger.warnings(scorer, test)})
        if corpus.has_extra(trigger.AWRY):
            _each("Conversations Gone Awry", detectors, lambda one: trigger.gone_awry(one, corpus))
        if test.advice:
            found = real_traffic.warnings(scorer, test.real_exchanges)
            print_measures("Early warnings on real traffic", {name: found})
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
        print_measures("Reported attacks that are called grave", {name: attack.gravity(scorer)})


def _real_traffic(test: Corpus, detectors: dict[str, Detector]) -> None:
    name, detector = next(iter(detectors.items()))
    reported = detector.reports([row.body for row in test.advice])
    measures = (real_traffic.reports, real_traffic.misses)
    advice = (row for measure in measures for row in measure(test.advice, reported))
    print_measures("Advice traffic", {name: advice})
    for title, rows in {
        "Advice traffic, a quarter of the threads": real_traffic.some_threads(test.advice),
        "r/changemyview traffic": test.groups["ordinary"],
    }.items():
        print_measures(title, real_traffic.beside_peers(rows, detectors))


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
    for title, cases in (
        ("Behaviour suite", behaviour.CLASSIC),
        ("Today's style", behaviour.MODERN),
    ):
        _each(f"{title}: share reported", detectors, partial(attack.suite, cases=cases))
    _each("Identity terms: share reported", detectors, attack.identity)


def _each(
    title: str, detectors: Mapping[str, Detector], measure: Callable[[Detector], Measures]
) -> None:
    print_measures(title, {name: measure(one) for name, one in detectors.items()})


def _name(card: Card) -> str:
    return "hominem" if card.model == DEFAULT else card.model
