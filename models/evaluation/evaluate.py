"""`hominem evaluate`: every published figure of a model, as Markdown tables."""

from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from models.errors import InputError
from models.evaluation import attack, trigger
from models.evaluation.attack import Measures
from models.evaluation.detector import ours, peer
from models.evaluation.highlights import Quoted, highlights
from models.scorer import Scorer
from models.training.corpus import load_corpus

_console = Console(markup=False, highlight=False, width=160)


def evaluate(data: Path | None, folder: Path, quoted: Quoted, *, with_detoxify: bool) -> None:
    """Without data, only the behaviour suite, and without Detoxify, whose threshold needs data."""
    scorer = Scorer(folder)
    detectors = [ours(scorer)]
    _console.print(f"Model: {folder}. Brackets hold 95% intervals.")
    if data:
        corpus = load_corpus(data)
        unseen = corpus.unseen(scorer.card)
        test, held_out = unseen.only("test"), unseen.only("train", "validation")
        for name, part in (("test", test), ("validation", held_out)):
            if lacking := part.lacks():
                raise InputError(f"{data}: the {name} submissions hold too few {lacking}")
        _console.print("On the test submissions, less any that the model was trained on.")
        if with_detoxify:
            from models.evaluation.detoxify import Detoxify

            detectors.append(peer(Detoxify(), held_out))
        _table("Attacks", *(attack.catch(one, test, held_out) for one in detectors))
        cuts = zip(detectors, (0.5, None), strict=False)
        _table("Triggers", *(trigger.foresight(one, test, held_out, cut) for one, cut in cuts))
        _table("Early warnings", trigger.warnings(scorer, test))
        _table("Highlights", highlights(scorer, corpus, test, quoted))
        _table("Position", *(attack.position(one, test) for one in detectors))
    _table("Behaviour suite: share reported", *map(attack.suite, detectors))
    _table("Identity terms: share reported", *map(attack.identity, detectors))


def _table(title: str, *tools: Measures) -> None:
    table = Table(title, "n", *("hominem", "Detoxify")[: len(tools)], box=box.MARKDOWN)
    for row in zip(*tools, strict=True):
        name, figure = row[0]
        table.add_row(name, figure.size, *(str(figure) for _, figure in row))
    _console.print(table)
