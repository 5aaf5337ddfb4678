"""Commands over archived comments."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, Json, Models
from models.errors import InputError


def replay(
    archives: Annotated[list[Path] | None, typer.Argument(metavar="ARCHIVE...")] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Use a small, model-written archive.")
    ] = False,
    as_json: Json = False,
    config: ConfigFile = None,
    models: Models = None,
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
    if not replay.replay(paths, load_config(config, models), as_json=as_json):
        raise typer.Exit(1)


COMMANDS = [replay]
