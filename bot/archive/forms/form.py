"""Say what a form of archive must provide."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.archive.hints import Hints
from bot.archive.stream import Stream


class Form(NamedTuple):
    """`values` gives records as dictionaries, under any names and nested to any depth."""

    names: tuple[str, ...]  # for `--format`, and as suffixes of the files to take from a folder
    recognises: Callable[[Stream], bool]  # by its `head`, which it must not read past
    values: Callable[[Stream, Hints], Iterator[object]]
    zipped: bool = False  # its files are zip files, which must not be unpacked
