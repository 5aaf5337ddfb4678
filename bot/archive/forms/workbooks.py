"""Read the workbooks of Excel and LibreOffice. Every sheet with a table of comments counts."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from bot.archive.forms import tables
from bot.archive.forms.form import Form
from bot.archive.hints import Hints
from bot.archive.stream import Stream

LARGEST = 100_000_000  # bytes
# A zip file's first member is named at byte 30. Before 2007, Excel wrote no zip files.
_OPENING = re.compile(
    rb"PK\x03\x04.{26}(?:\[Content_Types\]|_rels/|docProps/|xl/|mimetype)|\xd0\xcf\x11\xe0",
    re.DOTALL,
)


def _values(stream: Stream, hints: Hints) -> Iterator[object]:
    from python_calamine import CalamineError, CalamineWorkbook

    if (data := stream.whole(LARGEST, "save it as CSV")) is None:
        return
    file = stream.name
    samples = []
    found = False
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if not sheet.start:
                continue
            stream.name, stream.line = f"{file}/{name}", 0
            rows = ([_text(cell) for cell in row] for row in sheet.iter_rows())
            margin = [""] * sheet.start[1]  # so that column 1 is A
            rows = (margin + row for row in rows)
            samples.append(sample := list(islice(rows, tables.SAMPLE)))
            if header := tables.find_header(sample, hints.columns):
                found = True
                yield from tables.records(stream, _counted(stream, chain(sample, rows)), header)
    except CalamineError as error:
        stream.refuse(f"not a workbook that can be opened ({error}): save it as CSV")
        return
    if not found:
        stream.name = file
        stream.refuse(tables.refusal(max(samples, key=tables.width, default=[]), hints.columns))


def _counted(stream: Stream, rows: Iterator[list[str]]) -> Iterator[list[str]]:
    for stream.line, row in enumerate(rows, 1):
        yield row


def _text(cell: object) -> str:
    """Write a cell as a CSV would have it. A workbook keeps every number as a float."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


FORM = Form(
    ("xlsx", "xlsm", "xls", "ods"),
    lambda stream: bool(_OPENING.match(stream.head)),
    _values,
    zipped=True,
)
