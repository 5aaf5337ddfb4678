"""The bytes of one file, which may be a pipe, and the place that reading has reached."""

import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

BLOCK = 1 << 18  # bytes; the processor's cache holds a few
LONGEST_LINE = 4_000_000  # bytes
DAMAGED = "cut or corrupt"
_HEAD = 1 << 16
_DAMAGE = (
    OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, zstd.ZstdError,
    tarfile.TarError, zipfile.BadZipFile, NotImplementedError,
)  # fmt: skip


def blocks_of(read: Callable[[int], bytes]) -> Iterator[bytes]:
    return iter(partial(read, BLOCK), b"")


class Stream(io.RawIOBase):
    """Its `head` can be looked at first. What came before any damage is still delivered."""

    def __init__(self, name: str, blocks: Iterator[bytes], complain: Callable[[str], None]) -> None:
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

    def complain(self, problem: str) -> None:
        """Of the current line."""
        self._complain(f"{self.name}:{self.line}: {problem}")

    def refuse(self, problem: str) -> None:
        """The whole file. Damage is the likelier cause, if there is any."""
        if self._damage:
            raise self._damage
        self._complain(f"{self.name}: {problem}")

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            place = f" after line {self.line}" if self.line else ""
            self._complain(f"{self.name}: {DAMAGED}{place}: {error}")

    def block(self) -> bytes:
        """Empty at the end."""
        block, self._unread = self._unread or self._next(), b""
        if not block and self._damage:
            raise self._damage
        return block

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
        except _DAMAGE as error:
            self._damage = error
            return b""
