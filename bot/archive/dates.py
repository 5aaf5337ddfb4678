"""Tell 3 April from March 4 by the other dates in the file."""

import pickle
from collections.abc import Iterator
from itertools import chain
from tempfile import TemporaryFile
from typing import NamedTuple

from msgspec.structs import replace

from bot.archive.hints import DateOrder
from bot.archive.stream import Stream
from bot.archive.times import Either
from bot.comment import Comment
from bot.store.spooling.things import Thing


class Undated(NamedTuple):
    """A comment whose date can be read in two ways, with the date as written and its line."""

    comment: Comment
    time: Either
    written: str
    line: int


class Dates:
    """Holds a file's comments back, on disk, until one of their dates shows the order."""

    def __init__(self, stream: Stream, order: DateOrder | None) -> None:
        self._stream = stream
        self._order = order

    def settled(self, things: Iterator[Thing | Undated]) -> Iterator[Thing]:
        for thing in things:
            if not isinstance(thing, Undated):
                yield thing
            elif self._order:
                yield self._dated(thing)
            else:
                yield from self._held(thing, things)

    def _held(self, first: Undated, things: Iterator[Thing | Undated]) -> Iterator[Thing]:
        with TemporaryFile() as held:
            for thing in chain([first], things):
                pickle.dump(thing, held)
                if isinstance(thing, Undated) and None in thing.time:
                    self._order = "day-first" if thing.time.day_first else "month-first"
                    break
            else:
                self._stream.complain(
                    f"no date shows whether {first.written!r} has the month or the day first, so"
                    " such times are left out: add --dates month-first or --dates day-first",
                    first.line,
                )
            held.seek(0)
            while held.peek(1):
                thing = pickle.load(held)
                yield self._dated(thing) if isinstance(thing, Undated) else thing

    def _dated(self, one: Undated) -> Comment:
        if self._order is None:
            return one.comment
        time = one.time.day_first if self._order == "day-first" else one.time.month_first
        if time is None:
            self._stream.complain(f"{one.written!r} is no {self._order} date", one.line)
        return replace(one.comment, created=time)
