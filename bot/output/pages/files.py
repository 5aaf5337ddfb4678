"""Write a finished replay as a page to show the team, and as the same rows for a spreadsheet."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from defusedcsv import csv

from bot.config import Config
from bot.feedback.track_record import load_cases
from bot.output.comparison import Comparison
from bot.output.pages.charts import charts
from bot.output.pages.render import page
from bot.output.pages.rows import Row
from bot.output.pages.summary import summarise
from bot.output.pages.text import visible
from bot.output.pages.views import automod_views, views_of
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
_AUTOMOD_COLUMNS: dict[str, Callable[[Row], object]] = {
    "automod_action": lambda row: row.automod and row.automod.action,
    "automod_words": lambda row: row.automod and row.automod.words,
    "automod_reason": lambda row: row.automod and row.automod.reason,
}


def write_html(
    spool: Spool, config: Config, card: Card, path: Path, compared: Comparison | None = None
) -> None:
    found = compared.found if compared else {}
    cases = load_cases(spool, config, found)
    views = views_of(cases, found=found)
    if compared:
        views |= automod_views(views["all"].rows)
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
        compared=compared,
    )
    path.write_text(html, encoding="utf-8")


def write_csv(store: Store, path: Path, config: Config, compared: Comparison | None = None) -> None:
    """Write a row for each flag and each match. The config says which rules count as attacks."""
    found = compared.found if compared else {}
    cases = load_cases(store, config, found).items()
    rows = [
        Row(case, automod=found.get(name)) for name, case in cases if case.flag or name in found
    ]
    columns = _COLUMNS | (_AUTOMOD_COLUMNS if compared else {})
    # Excel knows UTF-8 only by the byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(columns)
        writer.writerows([_cell(read(row)) for read in columns.values()] for row in rows)


def _cell(value: object) -> object:
    """Strip a text, since a spreadsheet looks past leading space for a formula."""
    return visible(value).strip() if isinstance(value, str) else value
