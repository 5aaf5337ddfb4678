"""Declare the commands that train and measure models."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.options import Columns, Dates, Format
from models.papers import ARCHITECTURES

_DATA = typer.Option(
    "--data",
    metavar="PATH",
    help="The data folder or a labelled archive: see docs/models/training.md.",
)
Vectors = Annotated[
    str | None,
    typer.Option(
        metavar="FILE",
        help="Pretrained word vectors for the papers' models. Default: learnt from the data.",
    ),
]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1)]


def prepare(
    published: Annotated[
        Path, typer.Argument(help="sampled-threads-ah-delta-context3.tar.bz2, packed or unpacked.")
    ],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The data folder to write.")],
) -> None:
    """Start a data folder from the exchanges that Habernal et al. published."""
    from models.data.published import prepare

    turns, exchanges = prepare(published, out)
    print(f"Wrote {turns:,} turns of {exchanges:,} exchanges to {out}.")


def train(
    data: Annotated[Path, _DATA],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The model folder to write.")],
    task: Annotated[
        Literal["attack", "trigger", "controversy", "reasonableness"], typer.Argument()
    ] = "attack",
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help=f"default, or one of the papers': {', '.join(ARCHITECTURES)}.",
        ),
    ] = "default",
    seed: Seed = 0,
    epochs: Annotated[int | None, typer.Option(min=1, help="Default: the model's own.")] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A BERT-like encoder's name or folder, for the default.")
    ] = None,
    vectors: Vectors = None,
    columns: Columns = None,
    format: Format = None,
    dates: Dates = None,
) -> None:
    """Train a model. Run it again to resume after an interruption."""
    from models.training.plan import Plan

    plan = Plan(task, model.lower().replace("+", "-"), seed, epochs, encoder, vectors)

    from bot.archive.hints import parse_hints
    from bot.commands.training_data import check_model_folders, read_corpus
    from models.training.train import train

    check_model_folders([out])
    card = train(read_corpus(data, task, parse_hints(columns, format, dates)), plan, out)
    figures = ", ".join(f"{name} {value}" for name, value in card.figures.items())
    print(f"Wrote {out}, for {' and '.join(card.tasks)}. On the validation submissions: {figures}")


def evaluate(
    data: Annotated[Path | None, _DATA] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Default: the shipped ones.")
    ] = None,
    detoxify: Annotated[
        bool, typer.Option(help="Also measure Detoxify (a 420 MB download).")
    ] = True,
    folds: Annotated[
        int | None, typer.Option(min=2, help="Cross-validate the model's recipe by submission.")
    ] = None,
    budget: Annotated[
        float, typer.Option(min=0.1, max=1000, help="Reports per 1,000 to give recall at.")
    ] = 5,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot recall against reports filed.")
    ] = None,
    columns: Columns = None,
    format: Format = None,
    dates: Dates = None,
) -> None:
    """Measure a model on the behaviour suite and, given --data, on what it was not trained on."""
    from bot.archive.hints import parse_hints
    from bot.commands.evaluate import show
    from models.evaluation.evaluate import Options

    show(data, parse_hints(columns, format, dates), model, Options(detoxify, folds, budget, plot))


def compare(
    data: Annotated[Path, _DATA],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the models are kept.")],
    seed: Seed = 0,
    vectors: Vectors = None,
    columns: Columns = None,
    format: Format = None,
    dates: Dates = None,
) -> None:
    """Train every model of the papers, and print each beside the published figure."""
    from bot.archive.hints import parse_hints
    from bot.commands.training_data import check_model_folders, read_corpus
    from models.evaluation.compare import compare
    from models.training.plan import MODELS

    check_model_folders(out / f"{task}-{model}" for task in MODELS for model in MODELS[task])
    compare(read_corpus(data, hints=parse_hints(columns, format, dates)), out, seed, vectors)


COMMANDS = [prepare, train, evaluate, compare]
