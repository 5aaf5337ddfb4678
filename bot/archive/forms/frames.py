"""Read JSON that holds a table column by column, as pandas writes it unless told otherwise."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from bot.archive.forms.form import Form
from bot.archive.forms.lines import decoded
from bot.archive.hints import Hints
from bot.archive.stream import Stream

LARGEST = 100_000_000  # bytes
_OPENING = re.compile(rb'\s*\{\s*"[^"]*"\s*:\s*(?:\{\s*"\d+"\s*:|\[)\s*[-"\dntfN]')
_RECORDS = re.compile(rb'\[\s*\{\s*"|\n\{')  # a list of them, or one a line


def _recognises(stream: Stream) -> bool:
    return bool(_OPENING.match(stream.head)) and not _RECORDS.search(stream.head.lstrip())


def _values(stream: Stream, _: Hints) -> Iterator[object]:
    if (data := stream.whole(LARGEST, 'write it with orient="records"')) is None:
        return
    stream.line = 1
    if (frame := decoded(data, stream)) is None:
        return
    if table := _table(frame):
        names, rows = table
        yield from (dict(zip(names, row, strict=False)) for row in rows)
    else:
        yield frame


def _table(frame: dict[str, Any]) -> tuple[list[str], Iterable[Iterable[object]]] | None:
    """Find the names of the columns and the rows, unless the object is only a wrapper."""
    columns = list(frame.values())
    if isinstance(frame.get("columns"), list) and isinstance(frame.get("data"), list):
        return list(map(str, frame["columns"])), (row for row in frame["data"] if type(row) is list)
    if all(isinstance(column, list) for column in columns):
        return list(frame), zip_longest(*columns)
    if all(isinstance(column, dict) for column in columns):
        return list(frame), ([column.get(at) for column in columns] for at in columns[0])
    return None


FORM = Form(("json",), _recognises, _values)
