"""Commands that run the daemon and check on it."""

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
) -> None:
    """Follow new comments. Files reports only where the config says dry_run = false."""
    from bot.config import load_config
    from bot.daemon import schedule
    from bot.daemon.logs import configure_logs

    settings = load_config(config, models)
    configure_logs()
    schedule.run(settings, settings.to_follow(subreddits), dry_run)


def doctor(config: ConfigFile = None, subreddits: Subreddits = None) -> None:
    """Check the config, models, database, login and subreddits. Files nothing."""
    from bot.commands import doctor

    if not doctor.examine(config, subreddits):
        raise typer.Exit(1)


def status(config: ConfigFile = None, as_json: Json = False) -> None:
    """Show how the daemon is doing. Exits with 1 if a subreddit is failing or stalled."""
    from bot.commands import status
    from bot.config import load_config

    if not status.show(load_config(config), as_json=as_json):
        raise typer.Exit(1)


COMMANDS = [run, doctor, status]
