"""Run `hominem evaluate`: measure one model folder, or else both shipped ones."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from bot.archive.hints import Hints
from bot.commands.training_data import read_corpus
from bot.deciding.reason import attack_quote
from bot.output.destinations import Kind, replacing
from models.evaluation.evaluate import Options, evaluate
from models.evaluation.plot import MAKER, plot_format
from models.serving.folder import SHIPPED, SHIPPED_RATER, read_card

_PLOT = Kind("a plot of `evaluate`", rb"(?:\x89PNG|%PDF|%!PS|<\?xml).*?" + MAKER.encode())


def show(data: Path | None, hints: Hints, model: Path | None, options: Options) -> None:
    if options.plot:
        plot_format(options.plot)
    with replacing(options.plot, _PLOT) if options.plot else nullcontext() as plot:
        corpus = read_corpus(data, read_card(model or SHIPPED).tasks[0], hints) if data else None
        evaluate(corpus, model or SHIPPED, attack_quote, replace(options, plot=plot))
    if corpus and corpus.rated("controversy") and not (model or options.folds):
        evaluate(corpus, SHIPPED_RATER, attack_quote, Options(False, None, options.budget, None))
