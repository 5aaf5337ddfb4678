"""Hold what the user says of an archive with `--column`, `--format` and `--dates`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.archive.spellings import SPELLINGS, key_of
from models.errors import InputError

DateOrder = Literal["month-first", "day-first"]
Named = tuple[tuple[str, str], ...]  # keys, each with its column: a name, a number, or "" for none


class Hints(NamedTuple):
    columns: Named = ()
    format: str | None = None
    dates: DateOrder | None = None
    subreddits: tuple[str, ...] = ()  # if any are given, a form may pass over the others


def parse_hints(
    columns: Sequence[str] | None, format: str | None, dates: DateOrder | None
) -> Hints:
    named: dict[str, str] = {}
    for typed in columns or ():
        left, equals, column = (part.strip() for part in typed.partition("="))
        if not equals or not (key := key_of(left)):
            raise InputError(
                f"--column {typed}: write KEY=COLUMN, like body=Content or body=5."
                f" The keys are {', '.join(SPELLINGS)}"
            )
        if column.isdecimal() and not int(column):
            raise InputError(f"--column {typed}: columns are counted from 1")
        if named.setdefault(key, column) != column:
            raise InputError(f"--column names `{key}` twice: keep one")
    return Hints(tuple(named.items()), format and format.lower().lstrip("."), dates)
