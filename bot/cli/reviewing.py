"""Declare the commands that let a team review the bot's work in a browser."""

from functools import partial
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, Models

_PORT = 8765
_URL = typer.Option(metavar="ADDRESS", help="Where your HTTPS proxy or tailnet serves the review.")


def review(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On loopback; 0 picks one.")] = _PORT,
    url: Annotated[str | None, _URL] = None,
    config: ConfigFile = None,
    models: Models = None,
) -> None:
    """Serve a page of the running bot's decisions, for moderators to mark."""
    from bot.config import load_config
    from bot.review.server import serve

    serve(load_config(config, models), port, url, partial(print, flush=True))


def invite(
    name: Annotated[str | None, typer.Argument(help="The name that their marks carry.")] = None,
    url: Annotated[str, _URL] = f"http://127.0.0.1:{_PORT}/",
    config: ConfigFile = None,
) -> None:
    """Print a new personal link to the review. Without a name, list who has one."""
    from bot.config import load_config
    from bot.review import invitations

    settings = load_config(config)
    if name is None:
        print(invitations.invited(settings))
    else:
        print(invitations.invite(settings, name, url))


def revoke(name: str, config: ConfigFile = None) -> None:
    """End a moderator's personal link to the review. Their marks stay."""
    from bot.config import load_config
    from bot.review import invitations

    print(invitations.revoke(load_config(config), name))


COMMANDS = [review, invite, revoke]
