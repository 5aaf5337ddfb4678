"""Parse and wire the `hominem` command. Each command imports only what it needs."""

import atexit
import gc
import io
import sqlite3
import sys
from typing import NoReturn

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
    """Run the command. Exit status 2 means that a person must act, so systemd does not restart."""
    # Few objects here are in cycles, and looking for them often, or at exit, takes a long time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except InputError as error:
        _fail(str(error), 2)
    except ModuleNotFoundError as error:
        if error.name not in _TRAIN_EXTRA:
            raise
        _fail(f'this needs {error.name}: in a checkout, pip install ".[train]"', 2)
    except sqlite3.Error as error:
        from bot.store.faults import lasting

        fault = lasting(error, "the database")
        _fail(str(fault or f"the database: {error}"), 2 if fault else 1)


def _fail(message: str, status: int) -> NoReturn:
    from bot.output import terminal

    terminal.error(message)
    sys.exit(status)
