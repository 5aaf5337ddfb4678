"""A finished replay as a page to show the team, and as the same rows for a spreadsheet."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from defusedcsv import csv

from bot.config import Config
from bot.feedback.track_record import load_cases
from bot.output.pages.charts import charts
from bot.output.pages.render import page
from bot.output.pages.rows import Row
from bot.output.pages.summary import summarise
from bot.output.pages.text import visible
from bot.output.pages.views import views_of
from bot.store import Store
from bot.store.spooling.spool import Spool
from models.serving.folder import Card

_MOST_CARDS = 10_000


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
    "url": lambda row: row.url,
}


def write_html(spool: Spool, config: Config, card: Card, path: Path) -> None:
    cases = load_cases(spool, config)
    views = views_of(cases)
    in_views = defaultdict(list)
    for name, view in views.items():
        for row in view.rows:
            in_views[row.comment.id].append(name)

    def index(row: Row) -> dict[str, object]:
        facets = row.facets | {"view": in_views[row.comment.id]}
        return {"facets": facets, "ranks": row.ranks, "labels": row.labels}

    rows = views["all"].rows
    html = page(
        "replay.html",
        ["replay.js"],
        summarise(spool, card, views, archive=True),
        views,
        rows=rows[:_MOST_CARDS],
        left_out=len(rows[_MOST_CARDS:]),
        index=index,
        charts=charts(spool, config, card, cases.values()),
        findings=spool.findings,
    )
    path.write_text(html, encoding="utf-8")


def write_csv(store: Store, path: Path, config: Config) -> None:
    """Write a row for each flag. The config says which rules count towards `outcome`."""
    rows = [Row(case) for case in load_cases(store, config).values() if case.flag]
    # Excel knows UTF-8 only by the byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(_COLUMNS)
        writer.writerows([_cell(read(row)) for read in _COLUMNS.values()] for row in rows)


def _cell(value: object) -> object:
    """Strip a text, since a spreadsheet looks past leading space for a formula."""
    return visible(value).strip() if isinstance(value, str) else value
