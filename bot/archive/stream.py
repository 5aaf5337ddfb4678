"""Hold the bytes of one file, which may be a pipe, and the place that reading has reached."""

import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

BLOCK = 1 << 18  # bytes; the processor's cache holds a few
LONGEST_LINE = 4_000_000  # bytes
NOT_UTF8 = "not UTF-8 text: save the file as UTF-8"
_HEAD = 1 << 16
DAMAGE = (
    OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, zstd.ZstdError,
    tarfile.TarError, zipfile.BadZipFile, NotImplementedError,
)  # fmt: skip


class Problem(NamedTuple):
    """Something that could not be read. The message opens with the file's name."""

    message: str
    ends_file: bool = False  # more was lost than one record


Complain = Callable[[Problem], None]


def blocks_of(read: Callable[[int], bytes]) -> Iterator[bytes]:
    return iter(partial(read, BLOCK), b"")


class Stream(io.RawIOBase):
    """Its `head` can be looked at first. What came before any damage is still delivered."""

    def __init__(self, name: str, blocks: Iterator[bytes], complain: Complain) -> None:
        self.name = name
        self.line = 0  # the last one read
        self._blocks = blocks
        self._complain = complain
        self._damage: Exception | None = None
        head = b""
        while len(head) < _HEAD and (block := self._next()):
            head += block
        self.head = head[:_HEAD]
        self._unread = head

    def within(self, blocks: Iterator[bytes], member: str = "") -> "Stream":
        return Stream(f"{self.name}/{member}" if member else self.name, blocks, self._complain)

    def complain(self, problem: str, line: int | None = None) -> None:
        """Report a fault in one line, which by default is the last one read."""
        self._complain(Problem(f"{self.name}:{line or self.line}: {problem}"))

    def abandon(self, problem: str) -> None:
        """Report a fault that nothing after the last line read survives."""
        message = f"{self.name}:{self.line}: {problem}; the rest is not read"
        self._complain(Problem(message, ends_file=True))

    def refuse(self, problem: str) -> None:
        """Report a fault in the whole file, or else the damage that is the likelier cause."""
        if self._damage:
            raise self._damage
        self._complain(Problem(f"{self.name}: {problem}", ends_file=True))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turn damage to the file into a complaint."""
        try:
            yield
        except DAMAGE as error:
            place = f" after line {self.line}" if self.line else ""
            self._complain(Problem(f"{self.name}: cut or corrupt{place}: {error}", ends_file=True))

    def block(self) -> bytes:
        """Read the next block, which is empty at the end."""
        block, self._unread = self._unread or self._next(), b""
        if not block and self._damage:
            raise self._damage
        return block

    def whole(self, most: int, advice: str) -> bytes | None:
        """Read all the rest, or refuse the file if that is over `most` bytes."""
        data = bytearray()
        for block in iter(self.block, b""):
            data += block
            if len(data) > most:
                self.refuse(f"over {most:,} bytes, the limit for this form: {advice}")
                return None
        return bytes(data)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self.block()
        size = min(len(buffer), len(block))
        buffer[:size], self._unread = block[:size], block[size:]
        return size

    def _next(self) -> bytes:
        try:
            return b"" if self._damage else next(self._blocks, b"")
        except DAMAGE as error:
            self._damage = error
            return b""
