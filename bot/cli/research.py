"""Commands that train and measure models."""

from pathlib import Path
from typing import Annotated

import typer

_DATA = typer.Option("--data", metavar="FOLDER", help="See docs/training.md.")


def train(
    data: Annotated[Path, _DATA],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The model folder to write.")],
    seed: int = 0,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Default: as for the shipped model.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A BERT-like encoder's name or folder.")
    ] = None,
) -> None:
    """Train both classifiers. Run it again to resume after an interruption."""
    from models.training.recipe import Recipe
    from models.training.train import train

    train(data, out, Recipe(encoder or Recipe.encoder, seed, epochs or Recipe.epochs))


def evaluate(
    data: Annotated[Path | None, _DATA] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Default: the shipped one.")
    ] = None,
    detoxify: Annotated[
        bool, typer.Option(help="Also measure Detoxify (a 420 MB download).")
    ] = True,
) -> None:
    """Measure a model on the behaviour suite and, given --data, on the test split."""
    from bot.reason import attack_quote
    from models.evaluation.evaluate import evaluate
    from models.folder import SHIPPED

    evaluate(data, model or SHIPPED, attack_quote, with_detoxify=detoxify)


COMMANDS = [train, evaluate]
