"""Say which part of an archive a user asked for."""

from typing import NamedTuple

from bot.archive.times import Either, read_time
from bot.config import subreddit_name
from models.errors import InputError


class Selection(NamedTuple):
    subreddits: tuple[str, ...] = ()  # all, if none is named
    since: float | None = None
    until: float | None = None  # itself left out


EVERYTHING = Selection()


def select(subreddits: list[str] | None, since: str | None, until: str | None) -> Selection:
    start, end = _time("--since", since), _time("--until", until)
    if start is not None and end is not None and start >= end:
        raise InputError("--since must be earlier than --until, which is itself left out")
    return Selection(tuple(sorted(set(map(subreddit_name, subreddits or [])))), start, end)


def _time(option: str, typed: str | None) -> float | None:
    if typed is None:
        return None
    time = read_time(int(typed) if typed.isdecimal() else typed)
    # 2024 is a valid Unix time, but nobody means it so.
    if time is None or isinstance(time, Either) or len(typed) == 4:
        raise InputError(f"{option} {typed}: write 2024-12-31, 2024-12-31T23:59 or Unix time")
    return time
