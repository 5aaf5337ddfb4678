"""Read JSON Lines: a record a line, so that a bad one spoils no other."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from bot.archive.forms.form import Form
from bot.archive.forms.sieve import Sieve, can_sieve
from bot.archive.hints import Hints
from bot.archive.stream import LONGEST_LINE, NOT_UTF8, Stream
from models.text.surrogates import mended

_LONGEST_SKIP = 25 * LONGEST_LINE
# The first line may be a bad one. In a CSV's quoted cell, the quotation marks would be doubled.
_OPENING = re.compile(rb'\A\s*\{(?!\0)|[\r\n] {0,9}\{ {0,9}"\w+" ?:')


def decoded(text: bytes, stream: Stream) -> Any:
    """Parse JSON, or complain and give None. Python's own NaN and half an emoji are let pass."""
    try:
        try:
            value = msgspec.json.decode(text)
        except msgspec.DecodeError:
            lenient = json.loads(text.decode(), parse_constant=lambda _: None)
            value = json.loads(mended(json.dumps(lenient, ensure_ascii=False)))
    except UnicodeDecodeError:
        stream.complain(NOT_UTF8)
    except RecursionError:
        stream.complain("nested too deeply")
    except ValueError as error:
        stream.complain(f"not JSON: {str(error).replace('line 1 ', '')}")
    else:
        return False if value is None else value
    return None


def _values(stream: Stream, hints: Hints) -> Iterator[object]:
    split = Sieve(hints.subreddits) if can_sieve(stream.head, hints) else _numbered
    for block in _whole_lines(stream):
        before = stream.line
        for number, line in split(block):
            stream.line = before + number
            line = line.removeprefix(codecs.BOM_UTF8).strip()
            if line and (value := decoded(line, stream)) is not None:
                yield value


def _numbered(block: bytes) -> Iterator[tuple[int, bytes]]:
    return enumerate(block.splitlines(), 1)


def _whole_lines(stream: Stream) -> Iterator[bytes]:
    """Give blocks of lines that each end in a line feed."""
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
                stream.abandon("the line does not end")
                return
            skipped, rest = (0, block[last:]) if last else (length, b"")
            yield block[first + 1 : last]
    yield rest and rest + b"\n"


FORM = Form(("jsonl", "ndjson"), lambda stream: bool(_OPENING.search(stream.head)), _values)
