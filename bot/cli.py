"""The `hominem` command. It parses and wires; each command imports only what it needs."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from models.errors import InputError

app = typer.Typer(
    help="Reports personal attacks on Reddit to moderators, quoting the words.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The config. Default: ./hominem.toml, if any."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Subreddits = Annotated[
    list[str] | None,
    typer.Option("--subreddit", metavar="NAME", help="Instead of those in the config. Repeatable."),
]
_DATA = typer.Option("--data", metavar="FOLDER", help="See docs/training.md.")


@app.command()
def replay(
    archives: Annotated[list[Path] | None, typer.Argument(metavar="ARCHIVE...")] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Use a small, model-written archive.")
    ] = False,
    as_json: Json = False,
    config: ConfigFile = None,
) -> None:
    """Show what the bot would have done with archived comments. Needs no account."""
    from bot import replay, terminal
    from bot.archive import DEMO
    from bot.config import load_config

    if not archives and not demo:
        raise InputError("name an archive to replay, or try --demo")
    if demo:
        terminal.err.print("The demo's comments and users are model-written, not from Reddit.\n")
    paths = [DEMO] * demo + (archives or [])
    if not replay.replay(paths, load_config(config), as_json=as_json):
        raise typer.Exit(1)


@app.command()
def check(
    text: Annotated[str, typer.Argument(help="A comment, or - to read standard input.")],
    as_json: Json = False,
    config: ConfigFile = None,
) -> None:
    """Score one text and highlight the words behind the score."""
    from bot.check import check_text
    from bot.comment import LONGEST_BODY
    from bot.config import load_config

    if text == "-":
        text = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace", "").read(LONGEST_BODY + 1)
    verdict, threshold = check_text(text, load_config(config))
    if as_json:
        from bot.json_output import json_line

        print(json_line(verdict))
    else:
        from bot import terminal

        terminal.out.print(terminal.flagged(verdict, threshold))


@app.command()
def run(
    config: ConfigFile = None,
    subreddits: Subreddits = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="File nothing, whatever the config says.")
    ] = False,
) -> None:
    """Follow new comments. Files reports only where the config says dry_run = false."""
    from bot import daemon
    from bot.config import load_config
    from bot.logs import configure_logs

    settings = load_config(config)
    configure_logs()
    daemon.run(settings, settings.to_follow(subreddits), dry_run)


@app.command()
def doctor(config: ConfigFile = None, subreddits: Subreddits = None) -> None:
    """Check the config, models, database, login and subreddits. Files nothing."""
    from bot import doctor

    if not doctor.examine(config, subreddits):
        raise typer.Exit(1)


@app.command()
def status(config: ConfigFile = None, as_json: Json = False) -> None:
    """Show how the daemon is doing. Exits with 1 if it has stalled."""
    from bot import status
    from bot.config import load_config

    if not status.show(load_config(config), as_json=as_json):
        raise typer.Exit(1)


@app.command()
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


@app.command()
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


_TRAIN_EXTRA = {"torch", "transformers", "sklearn", "scipy", "onnx", "onnxscript"}


def main() -> None:
    """Exit status 2 means that the input is wrong, so systemd does not restart on it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        try:
            app()
        except ModuleNotFoundError as error:
            if error.name not in _TRAIN_EXTRA:
                raise
            raise InputError(
                f'this needs {error.name}: in a checkout, pip install ".[train]"'
            ) from error
    except InputError as error:
        from bot import terminal

        terminal.error(str(error))
        sys.exit(2)
