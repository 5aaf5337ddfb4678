"""Run `hominem evaluate`: measure one model folder, or else both shipped ones."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.archive.hints import Hints
from bot.commands.training_data import read_corpus
from bot.deciding.reason import attack_quote
from bot.output.destinations import Kind, check_replaceable, replacing
from models.evaluation.evaluate import Options, evaluate
from models.evaluation.plot import MAKER, plot_format
from models.serving.folder import SHIPPED, SHIPPED_RATER, read_card

PLOT = Kind("a plot of `evaluate`", rb"(?:\x89PNG|%PDF|%!PS|<\?xml).*?" + MAKER.encode())


def show(data: Path | None, hints: Hints, model: Path | None, options: Options) -> None:
    with _drafted(options.plot) if options.plot else nullcontext() as plot:
        corpus = read_corpus(data, read_card(model or SHIPPED).tasks[0], hints) if data else None
        evaluate(corpus, model or SHIPPED, attack_quote, replace(options, plot=plot))
    if corpus and corpus.rated("controversy") and not (model or options.folds):
        evaluate(corpus, SHIPPED_RATER, attack_quote, Options(False, None, options.budget, None))


@contextmanager
def _drafted(plot: Path) -> Iterator[Path]:
    """Check where the plot is to go, have it drawn elsewhere, and put it there once it is whole."""
    plot_format(plot)
    check_replaceable(plot, PLOT)
    with TemporaryDirectory() as folder:
        yield (drawn := Path(folder, plot.name))
        with replacing(plot, PLOT) as draft:
            shutil.copyfile(drawn, draft)
