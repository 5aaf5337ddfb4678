"""`hominem evaluate`: measure one model folder, or else both shipped ones."""

from pathlib import Path

from bot.commands.training_data import read_corpus
from bot.deciding.reason import attack_quote
from models.evaluation.evaluate import Options, evaluate
from models.serving.folder import SHIPPED, SHIPPED_RATER, read_card


def show(data: Path | None, model: Path | None, options: Options) -> None:
    corpus = read_corpus(data, read_card(model or SHIPPED).tasks[0]) if data else None
    evaluate(corpus, model or SHIPPED, attack_quote, options)
    if corpus and corpus.rated("controversy") and not (model or options.folds):
        evaluate(corpus, SHIPPED_RATER, attack_quote, Options(False, None, options.budget, None))
