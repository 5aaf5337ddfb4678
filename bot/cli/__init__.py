"""The `hominem` command. It parses and wires; each command imports only what it needs."""

import io
import sys

import typer

from bot.cli import archives, moderating, operating, research, reviewing
from models.errors import InputError

app = typer.Typer(
    help="Reports personal attacks on Reddit to moderators, quoting the words.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (archives, moderating, reviewing, operating, research):
    for command in group.COMMANDS:
        app.command()(command)

_TRAIN_EXTRA = {
    "gensim", "matplotlib", "onnx", "onnxscript", "safetensors", "scipy", "sklearn", "textblob",
    "torch", "transformers",
}  # fmt: skip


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
        from bot.output import terminal

        terminal.error(str(error))
        sys.exit(2)
