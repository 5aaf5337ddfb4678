"""`hominem status`: is the daemon working? Read from its database, without asking Reddit."""

import json
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct
from rich.table import Column, Table

from bot.comment import DAY
from bot.config import Config
from bot.feedback import thresholds
from bot.feedback.scorecard import Scorecard, scorecard
from bot.feedback.track_record import load_cases
from bot.outcomes.case import Case
from bot.output import terminal
from bot.report import Report
from bot.store import Store
from bot.store.subreddits import Followed, Gap

_STALLED_POLLS = 60  # five minutes at the default pace
_STUCK_REPORT = 3600
_HELD_SHOWN = 10  # the newest; the JSON and `review` have them all


class Budget(Struct):
    used: int
    limit: int


class SubredditStatus(Struct):
    name: str
    live: bool
    stalled: bool
    last_poll: float | None
    last_comment: str | None
    last_comment_posted: float | None
    lag: float | None  # seconds from its posting to its decision
    reports: Budget
    warnings: Budget
    waiting: int
    dropped: int
    failed: int
    held: list[dict[str, str | None]]
    gaps: list[Gap]
    verdicts: Scorecard  # of the last 30 days
    mod_log: bool  # else verdicts come from removal notices and marks alone
    attack_rules: tuple[int, ...]
    outdated_thresholds: list[str]


def show(config: Config, *, as_json: bool) -> bool:
    """False if any subreddit has stalled."""
    store = Store.open(Path(config.database), create=False)
    now = time.time()
    cases = list(load_cases(store, config).values())
    subreddits = [
        _status(store, config, one, cases, now) for one in store.subreddits.followed().values()
    ]
    stalled = not subreddits or any(one.stalled for one in subreddits)
    if as_json:
        print(json.dumps(msgspec.to_builtins({"stalled": stalled, "subreddits": subreddits})))
    elif not subreddits:
        terminal.out.print("STALLED: the daemon has never reached Reddit. Try `hominem doctor`.")
    else:
        terminal.out.print(*(_table(one, now) for one in subreddits))
    return not stalled


def _status(
    store: Store, config: Config, followed: Followed, cases: list[Case], now: float
) -> SubredditStatus:
    rules = config.rules(followed.name)
    today = [r for r in store.reports.since(followed.name, now - DAY) if r.live == followed.live]
    counts: Counter[str] = Counter(report.status for report in today)
    counts.update(report.action for report in today if report.status != "held")
    newest, posted, decided = store.comments.newest(followed.name) or (None, None, None)
    interval = config.poll_interval(len(store.subreddits.followed()))
    patience = max(_STALLED_POLLS * min(config.poll_seconds, 5), 3 * interval)
    stuck = any(r.status == "waiting" and now - (r.at or now) > _STUCK_REPORT for r in today)
    return SubredditStatus(
        name=followed.name,
        live=followed.live,
        stalled=stuck or now - (followed.polled or 0) > patience,
        last_poll=followed.polled,
        last_comment=newest,
        last_comment_posted=posted,
        lag=(decided or now) - posted if posted else None,
        reports=Budget(counts["report"], rules.reports_per_day),
        warnings=Budget(counts["warn"], rules.warnings_per_day),
        waiting=counts["waiting"],
        dropped=counts["dropped"],
        failed=counts["failed"],
        held=[_held(report) for report in today if report.status == "held"],
        gaps=store.subreddits.gaps(followed.name),
        verdicts=scorecard([case for case in cases if case.comment.subreddit == followed.name]),
        mod_log=followed.log_read is not None,
        attack_rules=rules.attack_rules or (),
        outdated_thresholds=thresholds.outdated(store, followed.name, rules, followed.weights),
    )


def _held(report: Report) -> dict[str, str | None]:
    return {"id": report.id, "action": report.action, "why": report.note, "reason": report.reason}


def _table(status: SubredditStatus, now: float) -> Table:
    def ago(moment: float | None) -> str:
        return f"{_date(moment)} ({now - moment:,.0f} s ago)" if moment else "never"

    table = Table.grid(Column(no_wrap=True), padding=(0, 2))
    mode = "live" if status.live else "dry-run"
    health = "STALLED: see the log, or try `hominem doctor`" if status.stalled else "working"
    table.add_row(
        f"r/{status.name}", f"{mode}, {health}", style="bold red" if status.stalled else "bold"
    )
    table.add_row("  Last poll", ago(status.last_poll))
    if status.last_comment:
        table.add_row("  Last comment", f"{status.last_comment}, {ago(status.last_comment_posted)}")
        table.add_row("  Lag", f"{status.lag:,.0f} s from posting to decision")
    for label, budget in (("Reports", status.reports), ("Early warnings", status.warnings)):
        table.add_row(f"  {label}", f"{budget.used} of {budget.limit} in the last 24 hours")
    table.add_row(
        "  Not sent", f"{status.waiting} waiting, {status.dropped} dropped, {status.failed} failed"
    )
    table.add_row("  Held back", str(len(status.held)))
    for held in status.held[-_HELD_SHOWN:]:
        table.add_row("", f"{held['id']}  {held['why']}  {held['reason'] or ''}")
    table.add_row(
        "  Gaps", "\n".join(f"{_date(g.since)} to {_date(g.until)}" for g in status.gaps) or "none"
    )
    sources = "the mod log, removal notices" if status.mod_log else "removal notices (no mod log)"
    table.add_row("  Verdicts", f"of the last 30 days, from {sources} and marks")
    for label, value, counts in status.verdicts.figures():
        table.add_row(f"  {label}", f"{value} ({counts})")
    if not status.attack_rules:
        table.add_row("", "Set `attack_rules` to count the attacks that the bot misses.")
    for problem in status.outdated_thresholds:
        table.add_row("  Threshold", problem, style="bold yellow")
    return table


def _date(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
