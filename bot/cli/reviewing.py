"""Commands that let a team review the bot's work in a browser."""

from typing import Annotated

import typer

from bot.cli.options import ConfigFile, Models


def review(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On loopback; 0 picks one.")] = 8765,
    config: ConfigFile = None,
    models: Models = None,
) -> None:
    """Serve a page of the running bot's decisions, to mark them right or wrong."""
    from bot.config import load_config
    from bot.review.server import serve

    def announce(url: str) -> None:
        print(f"Open {url}\nWhoever has this link can read and mark. Ctrl-C ends it.", flush=True)

    serve(load_config(config, models), port, announce)


COMMANDS = [review]
