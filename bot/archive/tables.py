"""CSV, as programs export it and as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from bot.archive.lines import NOT_UTF8
from bot.archive.records import KEYS
from bot.archive.stream import BLOCK, LONGEST_LINE, Stream

_TITLE_LINES = 20  # that may stand above the header
_UNDECODED = re.compile(r"[\udc80-\udcff]")


class Header(NamedTuple):
    line: int
    delimiter: str
    spaced: bool  # a space follows each delimiter
    columns: list[str]


def find_header(head: bytes) -> Header | None:
    """The line and the delimiter that give the most known columns, the text among them."""
    headers = []
    for number, raw in enumerate(head.splitlines()[:_TITLE_LINES], 1):
        line = raw.decode(errors="replace")
        for delimiter in "\t,;|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            columns = _columns(cells)
            if {KEYS.get(column) for column in columns} & {"body", "title"}:
                headers.append(Header(number, delimiter, f"{delimiter} " in line, columns))
    return max(headers, key=lambda header: len(KEYS.keys() & header.columns), default=None)


def rows(stream: Stream, header: Header) -> Iterator[dict[str, str]]:
    width = len(header.columns)
    needed = max(place for place, column in enumerate(header.columns, 1) if column)
    named = "id" in map(KEYS.get, header.columns)
    for number, cells in enumerate(_cells(stream, header), 1):
        row = dict(zip(header.columns, cells, strict=False))
        used = sorted(pair for pair in row.items() if pair[0] in KEYS)
        if len(cells) < needed or "".join(cells[width:]).strip():
            stream.complain(f"{len(cells)} cells, where the header has {width}")
        elif _UNDECODED.search("".join(cell for _, cell in used)):
            stream.complain(NOT_UTF8)
        elif named:
            yield row
        else:
            digest = blake2b(repr(used).encode(), digest_size=6)
            yield row | {"id": f"row{number:06}-{digest.hexdigest()}"}


def _columns(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in cells]


def _cells(stream: Stream, header: Header) -> Iterator[list[str]]:
    """Without empty rows, and without the header where joined files repeat it."""
    reader = csv.reader(
        _lines(stream, header.line),
        delimiter=header.delimiter,
        skipinitialspace=header.spaced,
        strict=True,
    )
    while True:
        first = max(stream.line, header.line) + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            stream.complain(f"the row from line {first} is cut, too long or misquoted: {error}")
            continue
        repeated = _columns(cells[:1]) == header.columns[:1] and _columns(cells) == header.columns
        if "".join(cells).strip() and not repeated:
            yield cells


def _lines(stream: Stream, above: int) -> Iterator[str]:
    buffer = io.BufferedReader(stream, BLOCK)
    with io.TextIOWrapper(buffer, "utf-8", "surrogateescape", newline="") as text:
        while line := text.readline(LONGEST_LINE):
            stream.line += 1
            if len(line) == LONGEST_LINE:
                stream.complain(f"line over {LONGEST_LINE:,} bytes; the rest is not read")
                return
            if stream.line > above:
                yield line
