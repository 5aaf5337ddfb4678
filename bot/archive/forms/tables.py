"""Turn the rows of a CSV file or a sheet into records, once it is clear which row is the header."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bot.archive.hints import Named
from bot.archive.layout import layout_of
from bot.archive.spellings import NOTHING, key_of
from bot.archive.stream import NOT_UTF8, Stream
from models.text.surrogates import mended

SAMPLE = 30  # rows, among which the header must be
Rows = list[list[str]]

_TEXTS = {"body", "title", "link_title", "selftext", "comments"}
_SHAPES = {
    "number": re.compile(r"[-+]?\d[-+\d.,:/ TZUC]*"),
    "link": re.compile(r"(?:https?://|/r/)\S*"),
    "prose": re.compile(r"(?:\S+\s+){4}.*|.*\s.*[.!?]", re.DOTALL),
}
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum", re.IGNORECASE)


class Header(NamedTuple):
    above: int  # rows that hold no records, the header's own among them
    cells: list[str]  # empty if there is no header
    names: tuple[str, ...]  # of the columns: those named by number, or not at all, by that
    read: list[str]  # the names of those that hold something of use
    known: int  # how many keys the header's own words name


def find_header(sample: Rows, named: Named) -> Header | None:
    """Choose the row that names most, the text among it. Columns given by number need none."""
    by_name = tuple(pair for pair in named if not pair[1].isdecimal())
    numbers = [int(column) for _, column in named if column.isdecimal()]
    if max(numbers, default=0) > width(sample):
        return None
    numbered_text = any(key in _TEXTS and column.isdecimal() for key, column in named)
    headers = []
    for at, row in enumerate(sample):
        layout = layout_of(_names(row, []), by_name)
        keys = set(layout.columns)
        if "id" in keys:
            keys.discard("link_title")  # that is a comment's, whose text is still to be found
        if (numbered_text or keys & _TEXTS) and (
            any(key in layout.columns for key in layout.named) or _names_columns(sample, at, keys)
        ):
            headers.append(("body" in keys, len(keys), -at))
    if not headers and not numbered_text:
        return None
    _, known, up = max(headers, default=(False, 0, 1))
    cells = sample[-up] if headers else []
    names = _names(cells or [""] * width(sample), numbers)
    read = [name for some in layout_of(names, named).columns.values() for name in some]
    return Header(1 - up, cells, names, read, known)


def records(stream: Stream, rows: Iterator[list[str]], header: Header) -> Iterator[dict[str, str]]:
    """Leave out empty rows, a row of totals, and the header where joined files repeat it."""
    names = header.names
    needed = max(_reach(header.cells), *(names.index(name) + 1 for name in header.read))
    for cells in islice(rows, header.above, None):
        first = next(filter(str.strip, cells), None)
        if first is None or _repeats(cells, header.cells) or _is_total(first, cells):
            continue
        row = dict(zip(names, cells, strict=False))
        if len(cells) < needed or "".join(cells[len(names) :]).strip():
            stream.complain(f"{len(cells)} cells, where the table has {len(names)} columns")
        elif any(mended(row[name]) != row[name] for name in header.read):
            stream.complain(NOT_UTF8)
        else:
            yield row


def refusal(sample: Rows, named: Named) -> str:
    """Say that the text was not found, and how to name the column that seems to hold it."""
    columns = width(sample)
    rows = [row for row in sample if len(row) == columns and any(row)]
    if not rows:
        return "empty"
    if beyond := [one for _, one in named if one.isdecimal() and int(one) > columns]:
        return f"--column names column {beyond[0]}, but there are only {columns}"
    top = next((row for row in rows if _filled(row) > columns / 2), rows[0])
    listed = ", ".join(f"{at} {mended(cell)[:24]!r}" for at, cell in enumerate(top[:30], 1))
    wordiest = max(range(columns), key=lambda at: sum(row[at].count(" ") for row in rows))
    return (
        f"no header names a `body`, `text` or `title` column. The columns begin {listed}."
        f" Name the comments' text by its header or number, such as --column body={wordiest + 1}"
        " (or title=, in a list of titles)"
    )


def width(sample: Rows) -> int:
    return max(map(len, sample), default=0)


def _names(cells: list[str], numbers: list[int]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate([*cells, *[""] * (max(numbers, default=0) - len(cells))], 1):
        name = mended(cell.strip())
        nameless = number in numbers or not name or name in names or name.isdecimal()
        names[str(number) if nameless else name] = None
    return tuple(names)


def _names_columns(sample: Rows, at: int, keys: set[str]) -> bool:
    """Tell a header from a row of data that happens to hold a word such as "Comment"."""
    row = sample[at]
    if len(keys) >= 3:
        return True
    below = [one for one in sample[at + 1 :] if _filled(one) and not _repeats(one, row)]
    if _filled(row) == 1 and sum(_reach(one) > _reach(row) for one in below) * 2 > len(below):
        return False  # a title
    contrast = False
    for place, cell in enumerate(row):
        column = [one[place] for one in below if place < len(one)]
        shapes = set(map(_shape, column))
        if (shape := _shape(cell)) and (shape in shapes or not column):
            return False
        if len(row) > 1 and cell in column and key_of(cell):
            return False
        contrast |= len(column) > 1 and shapes == {"number"} and cell.strip() not in NOTHING
    first = all(_filled(above) < _filled(row) for above in sample[:at])
    return len(keys) == 2 or (first and (bool(keys) or contrast))


def _shape(cell: str) -> str | None:
    return next(
        (name for name, shape in _SHAPES.items() if shape.fullmatch(cell.strip()[:200])), None
    )


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _reach(row: list[str]) -> int:
    """Give the number of the last column that a row fills."""
    return max((number for number, cell in enumerate(row, 1) if cell.strip()), default=0)


def _repeats(cells: list[str], header: list[str]) -> bool:
    return len(cells) == len(header) and all(
        one.lstrip("\ufeff").lower() == other.lower()
        for one, other in zip(cells, header, strict=True)
    )


def _is_total(first: str, cells: list[str]) -> bool:
    if not _TOTAL.fullmatch(first.strip()) or len(cells) < 3:
        return False
    return all(cell is first or not cell.strip() or _shape(cell) == "number" for cell in cells)
