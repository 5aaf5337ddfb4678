"""Commands for judging the bot's work."""

import io
import sys
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, Json, Models


def check(
    text: Annotated[str, typer.Argument(help="A comment, or - to read standard input.")],
    as_json: Json = False,
    config: ConfigFile = None,
    models: Models = None,
) -> None:
    """Score one text and highlight the words behind the score."""
    from bot.check import check_text
    from bot.comment import LONGEST_BODY
    from bot.config import load_config

    if text == "-":
        text = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace", "").read(LONGEST_BODY + 1)
    verdict, threshold = check_text(text, load_config(config, models))
    if as_json:
        from bot.json_output import json_line

        print(json_line(verdict))
    else:
        from bot import terminal

        terminal.out.print(terminal.flagged(verdict, threshold))


COMMANDS = [check]
