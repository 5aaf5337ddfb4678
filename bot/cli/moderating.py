"""Declare the commands for judging the bot's work."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Columns, ConfigFile, Dates, Format, Json, Models


def check(
    text: Annotated[
        str, typer.Argument(help="A comment, a link to one, or - to read standard input.")
    ],
    title: Annotated[
        bool, typer.Option("--title", help="Rate TEXT as a submission's title; - reads one a line.")
    ] = False,
    subreddit: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose settings judge a text.")
    ] = None,
    as_json: Json = False,
    config: ConfigFile = None,
    models: Models = None,
) -> None:
    """Score one text and highlight its words, or say why a comment was reported or not."""
    from bot.commands.check import check_link
    from bot.comment import LONGEST_BODY
    from bot.config import load_config, subreddit_name
    from bot.deciding.titles import check_titles
    from bot.deciding.trying import check_text
    from bot.output import terminal
    from bot.output.json_lines import json_line, title_line
    from bot.reddit.links import is_permalink

    settings = load_config(config, models)
    if title:
        source = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig") if text == "-" else text
        for rated in check_titles(source, settings.model_folders):
            print(title_line(rated) if as_json else terminal.rated(rated), flush=True)
        return
    if text == "-":
        text = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace", "").read(LONGEST_BODY + 1)
    linked = is_permalink(text)
    name = subreddit and subreddit_name(subreddit)
    checked = check_link(text, settings) if linked else check_text(text, settings, subreddit=name)
    if as_json:
        print(json_line(checked.judgement, {"recorded": bool(checked.recorded)} if linked else {}))
    else:
        terminal.out.print(terminal.flagged(checked.judgement, checked.threshold))
        if linked:
            terminal.out.print(terminal.grounds(checked.judgement, checked.recorded))


def calibrate(
    per_day: Annotated[
        float,
        typer.Option("--per-day", min=0.01, max=1e6, metavar="N", help="Reports you can read."),
    ],
    archives: Annotated[
        list[str] | None,
        typer.Argument(metavar="ARCHIVE", help="Default: the running bot's stored scores."),
    ] = None,
    subreddit: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which one, if there are several.")
    ] = None,
    columns: Columns = None,
    format: Format = None,
    dates: Dates = None,
    as_json: Json = False,
    config: ConfigFile = None,
    models: Models = None,
) -> None:
    """Find the threshold that gives a number of reports a day."""
    from bot.archive.sources import hinted
    from bot.commands import calibrate
    from bot.config import load_config

    sources = hinted(archives, columns, format, dates)
    if not calibrate.show(sources, load_config(config, models), per_day, subreddit, as_json):
        raise typer.Exit(1)


def learn(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The model folder to write.")],
    archives: Annotated[
        list[str] | None,
        typer.Argument(metavar="ARCHIVE", help="Labelled ones. Default: the stored verdicts."),
    ] = None,
    columns: Columns = None,
    format: Format = None,
    dates: Dates = None,
    config: ConfigFile = None,
    models: Models = None,
) -> None:
    """Adapt the attack model to your verdicts. Exits with 1 if the result is no better."""
    from bot.archive.sources import hinted
    from bot.commands import learn
    from bot.config import load_config

    sources = hinted(archives, columns, format, dates)
    if not learn.show(sources, load_config(config, models), out):
        raise typer.Exit(1)


COMMANDS = [check, calibrate, learn]
