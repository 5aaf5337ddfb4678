"""Declare the commands over archived comments."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Columns, ConfigFile, Dates, Format, Json, Models
from models.errors import InputError

_ARCHIVES = typer.Argument(
    metavar="ARCHIVE...", help="Files, folders, a thread's link, or - for standard input."
)
_Only = Annotated[
    list[str] | None,
    typer.Option("--subreddit", metavar="NAME", help="Only its comments. Repeatable."),
]
_Since = Annotated[
    str | None, typer.Option(metavar="TIME", help="Only from then on, like 2024-12-31 (UTC).")
]
_Until = Annotated[str | None, typer.Option(metavar="TIME", help="Only before then.")]


def replay(
    archives: Annotated[list[str] | None, _ARCHIVES] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Use a small, model-written archive.")
    ] = False,
    subreddits: _Only = None,
    since: _Since = None,
    until: _Until = None,
    columns: Columns = None,
    format: Format = None,
    dates: Dates = None,
    as_json: Json = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page of what was flagged.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the same for a spreadsheet.")
    ] = None,
    resume: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep progress here; the same command then resumes."),
    ] = None,
    automod: Annotated[
        Path | None,
        typer.Option(metavar="RULES", help="Also show what these AutoModerator rules would do."),
    ] = None,
    config: ConfigFile = None,
    models: Models = None,
) -> None:
    """Show what the bot would have done with archived comments. Needs no account."""
    from bot.archive import DEMO
    from bot.archive.selection import select
    from bot.archive.sources import hinted
    from bot.commands.replay import show_replay
    from bot.config import load_config
    from bot.output import terminal

    if not archives and not demo:
        raise InputError("name an archive to replay, or try --demo")
    if demo:
        terminal.err.print("The demo's comments and users are model-written, not from Reddit.\n")
    if not show_replay(
        [*[DEMO] * demo, *hinted(archives, columns, format, dates)],
        select(subreddits, since, until),
        load_config(config, models),
        as_json=as_json,
        html=html,
        csv=csv,
        resume=resume,
        automod=automod,
    ):
        raise typer.Exit(1)


def stats(
    archives: Annotated[list[str], _ARCHIVES],
    subreddits: _Only = None,
    since: _Since = None,
    until: _Until = None,
    columns: Columns = None,
    format: Format = None,
    dates: Dates = None,
    as_json: Json = False,
    config: ConfigFile = None,
    models: Models = None,
) -> None:
    """Show how common attacks are in an archive, where they stand and who makes them."""
    import json

    import msgspec

    from bot.archive.selection import select
    from bot.archive.sources import hinted
    from bot.commands.stats import display, study
    from bot.config import load_config
    from bot.output import terminal

    sources = hinted(archives, columns, format, dates)
    found = study(sources, select(subreddits, since, until), load_config(config, models))
    if as_json:
        print(json.dumps(msgspec.to_builtins(found)))
    else:
        for section in display.sections(found):
            terminal.out.print(section)
    if found.problems:
        raise typer.Exit(1)


def automod(
    archives: Annotated[list[str] | None, _ARCHIVES] = None,
    per_thousand: Annotated[
        float | None,
        typer.Option(metavar="N", help="Report about N in 1,000 ordinary comments. Default: 4."),
    ] = None,
    per_day: Annotated[
        float | None, typer.Option(metavar="N", help="Fit to the archive, for N reports a day.")
    ] = None,
    subreddit: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use its settings, and only its comments.")
    ] = None,
    since: _Since = None,
    until: _Until = None,
    columns: Columns = None,
    format: Format = None,
    dates: Dates = None,
    config: ConfigFile = None,
    models: Models = None,
) -> None:
    """Print AutoModerator rules that report attacks. Needs no server, account or API access."""
    from bot.commands.automod.shipped import shipped_rules
    from bot.config import load_config, subreddit_name

    settings = load_config(config, models)
    name = subreddit_name(subreddit) if subreddit else None
    if not archives:
        if per_day is not None or any((since, until, columns, format, dates, models)):
            raise InputError("name an archive to fit to, or choose a share with --per-thousand")
        print(shipped_rules(settings.rules(name or settings.only_subreddit), per_thousand), end="")
        return
    if per_day is None or per_thousand is not None:
        raise InputError("with an archive, say how many reports you want with --per-day alone")

    from bot.archive.selection import select
    from bot.archive.sources import hinted
    from bot.commands.automod.fitted import show_fitted

    selection = select([name] if name else None, since, until)
    if not show_fitted(hinted(archives, columns, format, dates), selection, settings, per_day):
        raise typer.Exit(1)


COMMANDS = [replay, stats, automod]
