"""A finished replay as a page to show the team, and as the same rows for a spreadsheet."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from defusedcsv import csv

from bot.config import Config
from bot.feedback.track_record import load_cases
from bot.outcomes.case import Case
from bot.output.pages.render import page
from bot.output.pages.rows import Row
from bot.output.pages.text import visible
from bot.store import Store
from models.errors import InputError
from models.serving.folder import Card


def _earlier(row: Row, turns: int) -> str | None:
    chain = row.judgement.chain
    return chain[-1 - turns].body if len(chain) > turns else None


_COLUMNS: dict[str, Callable[[Row], object]] = {
    "id": lambda row: row.comment.id,
    "posted_utc": lambda row: row.posted,
    "subreddit": lambda row: row.comment.subreddit,
    "author": lambda row: row.comment.author,
    "action": lambda row: row.judgement.decision.action,
    "why": lambda row: row.judgement.decision.why,
    "attack": lambda row: row.judgement.scores and row.judgement.scores.attack,
    "risk": lambda row: row.judgement.scores and row.judgement.scores.risk,
    "types": lambda row: ", ".join(row.types),
    "reason": lambda row: row.judgement.decision.reason,
    "outcome": lambda row: row.case.outcome,
    "grounds": lambda row: row.case.grounds,
    "body": lambda row: row.comment.body,
    "parent": lambda row: _earlier(row, 1),
    "grandparent": lambda row: _earlier(row, 2),
    "title": lambda row: row.judgement.title and row.judgement.title.text,
    "controversy": lambda row: row.judgement.title and row.judgement.title.controversy,
    "reasonableness": lambda row: row.judgement.title and row.judgement.title.reasonableness,
    "url": lambda row: row.comment.url,
}


def write_html(store: Store, config: Config, card: Card, path: Path) -> None:
    cases = load_cases(store, config).values()
    html = page(store, config, card, cases, _flagged(cases))
    with _written(path, "utf-8") as file:
        file.write(html)


def write_csv(store: Store, path: Path, config: Config) -> None:
    """The config says which rules count towards `outcome`."""
    rows = _flagged(load_cases(store, config).values())
    with _written(path, "utf-8-sig") as file:  # Excel knows UTF-8 only by this mark
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(_COLUMNS)
        writer.writerows([_cell(read(row)) for read in _COLUMNS.values()] for row in rows)


def _flagged(cases: Iterable[Case]) -> list[Row]:
    return [Row(case) for case in cases if case.flag]


def _cell(value: object) -> object:
    """Stripped, since a spreadsheet looks past leading space for a formula."""
    return visible(value).strip() if isinstance(value, str) else value


@contextmanager
def _written(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open("w", encoding=encoding, newline="") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
