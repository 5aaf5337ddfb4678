"""Read CSV, as programs export it and as spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from bot.archive.forms import tables
from bot.archive.forms.form import Form
from bot.archive.hints import Hints
from bot.archive.stream import BLOCK, LONGEST_LINE, Stream

_FOREIGN = {b"PAR1": "a Parquet file", b"SQLite format 3": "an SQLite database"}


class _Dialect(NamedTuple):
    delimiter: str
    skipinitialspace: bool


def _values(stream: Stream, hints: Hints) -> Iterator[object]:
    csv.field_size_limit(LONGEST_LINE)
    text = stream.head.decode(errors="surrogateescape")
    samples = dict(_sampled(text, one) for one in ("\t" if hints.format == "tsv" else "\t,;|"))
    evenest = max(samples, key=lambda dialect: _evenness(samples[dialect]))
    even = _evenness(samples[evenest])[0] >= 0.8
    headers = {
        dialect: header
        for dialect, sample in samples.items()
        if (header := tables.find_header(sample, hints.columns))
        # Any line can be read as a single cell.
        if dialect == evenest or header.known > 1 or not even
    }
    if foreign := next(
        (name for mark, name in _FOREIGN.items() if stream.head.startswith(mark)), 0
    ):
        stream.refuse(f"{foreign}, which is not read: export its comments as CSV")
    elif headers:
        dialect = max(headers, key=lambda one: (headers[one].known, even and one == evenest))
        yield from tables.records(stream, _rows(stream, dialect), headers[dialect])
    elif "\0" in text:
        stream.refuse("not text, or UTF-16 without a byte-order mark: save it as UTF-8")
    else:
        advice = "" if hints.format else ". If it is no CSV file, add --format"
        stream.refuse(tables.refusal(samples[evenest], hints.columns) + advice)


def _sampled(text: str, delimiter: str) -> tuple[_Dialect, list[list[str]]]:
    """A space after the delimiter is skipped if a line near the top has one after each."""
    mark = re.escape(delimiter)
    spaced = re.search(rf"(?m)^[^{mark}\r\n]*(?:{mark} [^{mark}\r\n]*)+\r?$", _top(text, delimiter))
    dialect = _Dialect(delimiter, bool(spaced))
    rows: list[list[str]] = []
    with suppress(csv.Error):
        for row in _reader(io.StringIO(text, newline=""), dialect, strict=False):
            if len(rows) == tables.SAMPLE:
                break
            rows.append(row)
    return dialect, rows


def _top(text: str, delimiter: str) -> str:
    """Find the first of the widest lines that have no quotation marks open."""
    lines = [re.sub(r'"[^"]*"', "", line) for line in text.splitlines()[: tables.SAMPLE]]
    return next((line for line in lines if delimiter in line), "")


def _evenness(rows: list[list[str]]) -> tuple[float, int]:
    """Give the share of rows that have the commonest width above one cell, and that width."""
    widths = Counter(len(row) for row in rows if row)
    return max(
        ((n / widths.total(), width) for width, n in widths.items() if width > 1), default=(0, 0)
    )


def _reader(lines: Iterable[str], dialect: _Dialect, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, **dialect._asdict(), strict=strict)


def _rows(stream: Stream, dialect: _Dialect) -> Iterator[list[str]]:
    """A row that cannot be read comes empty, so that the rows still count as in the sample."""
    reader = _reader(_lines(stream), dialect, strict=True)
    while True:
        first = stream.line + 1
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            stream.complain(f"the row from line {first} is cut, too long or misquoted: {error}")
            yield []


def _lines(stream: Stream) -> Iterator[str]:
    buffer = io.BufferedReader(stream, BLOCK)
    with io.TextIOWrapper(buffer, "utf-8", "surrogateescape", newline="") as text:
        while line := text.readline(LONGEST_LINE):
            stream.line += 1
            if len(line) == LONGEST_LINE:
                stream.abandon(f"line over {LONGEST_LINE:,} bytes")
                return
            yield line


FORM = Form(("csv", "tsv"), lambda stream: not stream.head.lstrip().startswith(b"{"), _values)
