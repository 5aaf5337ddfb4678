"""Print figures as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from models.evaluation.metrics import Measures

console = Console(markup=False, highlight=False, emoji=False, width=160)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*header, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*map(str, row))
    console.print(table)


def print_measures(title: str, tools: Mapping[str, Measures]) -> None:
    """Print a table with a column for each tool."""
    rows = (
        (row[0][0], row[0][1].size, *(figure for _, figure in row))
        for row in zip(*tools.values(), strict=True)
    )
    print_table((title, "n", *tools), rows)
