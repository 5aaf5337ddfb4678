"""Declare the options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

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
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="KEY=COLUMN",
        help="Which column of the archive holds what, like body=Content or body=5. Repeatable.",
    ),
]
Format = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help="The archive's form, like csv, tsv, json, jsonl or xlsx. Default: by its content.",
    ),
]
Dates = Annotated[
    Literal["month-first", "day-first"] | None,
    typer.Option("--dates", help="How to read 3/4/2024, if no other date in the file shows it."),
]
