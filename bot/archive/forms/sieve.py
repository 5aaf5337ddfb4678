"""Pass over the lines of other subreddits, which are most of a dump, without parsing them."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from bot.archive.hints import Hints
from bot.archive.stream import BLOCK, LONGEST_LINE

_CASE_BIT = 0x20
_NAME_ESCAPE = re.compile(rb"\\u00(3\d|[4-7])")  # of a digit, a letter or an underscore
_ROOM = LONGEST_LINE + 4 * BLOCK  # more than any block
_SUBREDDIT = re.compile(rb'"subreddit" ?: ?"[\w\\]+"')


def can_sieve(head: bytes, hints: Hints) -> bool:
    """Say whether most lines spell their subreddit as a dump does, and only some are wanted."""
    plain = len(_SUBREDDIT.findall(head)) * 2 > head.count(b"\n")
    return bool(hints.subreddits) and plain and "subreddit" not in dict(hints.columns)


class Sieve:
    """Lets through the lines that name a subreddit, might do so in escapes, or look damaged.

    A pass over the bytes costs a good part of what decompressing them did, and fresh memory as
    much again. So the passes are few, and their buffers are kept.
    """

    def __init__(self, subreddits: Collection[str]) -> None:
        self._names = [bytes(c | _CASE_BIT for c in f'"{name}"'.encode()) for name in subreddits]
        self._folded = bytearray(_ROOM)
        self._masks = np.empty((2, _ROOM), bool)

    def __call__(self, block: bytes) -> Iterator[tuple[int, bytes]]:
        """Give the wanted ones of a block of whole lines, with their numbers in it."""
        data = np.frombuffer(block, np.uint8)
        marks = self._line_feeds_and_escapes(data)
        is_end = data[marks] == ord("\n")
        ends = marks[is_end]
        starts = np.concatenate([[0], ends + 1])[:-1]
        escapes = [at for at in marks[~is_end].tolist() if _NAME_ESCAPE.match(block, at)]
        wanted = (data[starts] != ord("{")) | (data[ends - 1] != ord("}"))
        wanted[ends.searchsorted([*escapes, *self._mentions(data)])] = True
        for at in wanted.nonzero()[0].tolist():
            yield at + 1, block[starts[at] : ends[at]]
        yield len(ends), b""  # so that the lines passed over are counted

    def _line_feeds_and_escapes(self, data: np.ndarray) -> np.ndarray:
        marked, other = self._masks[:, : len(data)]
        np.equal(data, ord("\\"), out=marked)
        marked[:-2] &= np.equal(data, ord("0"), out=other)[2:]
        marked |= np.equal(data, ord("\n"), out=other)
        return np.flatnonzero(marked)

    def _mentions(self, data: np.ndarray) -> Iterator[int]:
        np.bitwise_or(data, _CASE_BIT, out=np.frombuffer(self._folded, np.uint8, len(data)))
        for name in self._names:
            at = len(data)
            while (at := self._folded.rfind(name, 0, at)) >= 0:  # twice as fast as `find`
                yield at
