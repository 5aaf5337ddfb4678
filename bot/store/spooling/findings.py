"""Hold what reading an archive brought to light, apart from its comments."""

from msgspec import Struct


class Findings(Struct):
    """Its texts are whole messages. They quote the archive, so they must be shown as text."""

    problems: int = 0  # lines and files that could not be read
    complaints: list[str] = []  # the first of those problems, each with its file's name
    left_nothing: str | None = None  # why no comment was selected, naming any filter to blame
    notes: list[str] = []  # what the comments had, and what anything missing switches off
    files: int = 0  # read to their end
    unused: set[str] = set()  # columns that nothing reads
    named: set[str] = set()  # the keys for which some file had the column given with `--column`
    later: int = 0  # comments that `--until` kept from being stored


class Coverage(Struct):
    """How many of the selected comments had each of the things that the bot can use."""

    comments: int = 0
    parent: int = 0  # among the comments read
    author: int = 0
    time: int = 0
    subreddit: int = 0
