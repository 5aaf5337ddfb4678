"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The config. Default: ./hominem.toml, if any."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Subreddits = Annotated[
    list[str] | None,
    typer.Option("--subreddit", metavar="NAME", help="Instead of those in the config. Repeatable."),
]
Models = Annotated[
    list[Path] | None,
    typer.Option("--model", metavar="FOLDER", help="Instead of those in the config. Repeatable."),
]
