"""Declare the commands that set up and run the daemon and check on it."""

from typing import Annotated

import typer

from bot.cli.options import ConfigFile, Json, Models, Subreddits


def run(
    config: ConfigFile = None,
    models: Models = None,
    subreddits: Subreddits = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="File nothing, whatever the config says.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Only say whether a reload would take the config.")
    ] = False,
) -> None:
    """Follow new comments. Files reports only where the config says dry_run = false."""
    from bot.config import load_config
    from bot.daemon import reloading, running
    from bot.daemon.logs import configure_logs

    configure_logs()
    settings = load_config(config, models)
    if check:
        reloading.check(settings, settings.to_follow(subreddits), dry_run)
        print("The config is good.")
    else:
        running.run(settings, settings.to_follow(subreddits), dry_run)


def init(
    config: ConfigFile = None,
    token: Annotated[
        bool, typer.Option("--token", help="Only get a refresh token, for the config you have.")
    ] = False,
) -> None:
    """Ask a few questions, write a private config, and check it."""
    from bot.commands import doctor, init

    if token:
        init.show_token(config)
    elif not doctor.examine(init.write_config(config), None):
        raise typer.Exit(1)


def doctor(
    config: ConfigFile = None,
    subreddits: Subreddits = None,
    send_test: Annotated[
        bool, typer.Option("--send-test", help="Send a test message to each address in `notify`.")
    ] = False,
) -> None:
    """Check the config, models, database, login and subreddits. Files nothing."""
    from bot.commands import doctor

    if not doctor.examine(config, subreddits, send_test=send_test):
        raise typer.Exit(1)


def status(config: ConfigFile = None, as_json: Json = False) -> None:
    """Show how the daemon is doing. Exits with 1 if a subreddit is failing or stalled."""
    from bot.commands import status
    from bot.config import load_config

    if not status.show(load_config(config), as_json=as_json):
        raise typer.Exit(1)


COMMANDS = [init, run, doctor, status]
