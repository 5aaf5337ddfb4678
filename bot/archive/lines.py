"""JSON Lines: a record a line, so that a bad one spoils no other."""

import codecs
import json
import re
from collections.abc import Collection, Iterator

from bot.archive.sieve import Sieve
from bot.archive.stream import LONGEST_LINE, Stream

NOT_UTF8 = "not UTF-8 text: save the file as UTF-8"
_LONGEST_SKIP = 25 * LONGEST_LINE
_ESCAPE = re.compile(rb"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2}))", re.IGNORECASE)


def values(stream: Stream, subreddits: Collection[str]) -> Iterator[object]:
    """Lines that cannot be of `subreddits`, if any are given, are left out."""
    split = Sieve(subreddits) if subreddits else _numbered
    for block in _whole_lines(stream):
        before = stream.line
        for number, line in split(block):
            stream.line = before + number
            if not (line := line.removeprefix(codecs.BOM_UTF8).strip()):
                continue
            try:
                value = json.loads(mended(line).decode())
            except UnicodeDecodeError:
                stream.complain(NOT_UTF8)
            except RecursionError:
                stream.complain("nested too deeply")
            except ValueError as error:
                stream.complain(f"not JSON: {str(error).replace('line 1 ', '')}")
            else:
                yield value


def mended(text: bytes) -> bytes:
    """Half an emoji is valid in JSON, but cannot be stored."""
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], text)


def _numbered(block: bytes) -> Iterator[tuple[int, bytes]]:
    return enumerate(block.splitlines(), 1)


def _whole_lines(stream: Stream) -> Iterator[bytes]:
    """Blocks of lines that each end in a line feed."""
    rest = b""
    skipped = 0
    for block in iter(stream.block, b""):
        if b"\r" in block or rest.endswith(b"\r"):
            block, rest = (rest + block).replace(b"\r\n", b"\n"), b""
            block = block[:-1].replace(b"\r", b"\n") + block[-1:]  # which may be half of a CRLF
        first, last = block.find(b"\n"), block.rfind(b"\n") + 1
        length = skipped + len(rest) + (first if last else len(block))
        if length <= LONGEST_LINE and last:
            yield rest + memoryview(block)[:last]
            rest = block[last:]
        elif length <= LONGEST_LINE:
            rest += block
        else:
            if not skipped:
                stream.line += 1
                stream.complain(f"line over {LONGEST_LINE:,} bytes")
            if length > _LONGEST_SKIP:
                stream.complain("the line does not end, so the rest is not read")
                return
            skipped, rest = (0, block[last:]) if last else (length, b"")
            yield block[first + 1 : last]
    yield rest and rest + b"\n"
