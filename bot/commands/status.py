"""`hominem status` reads from the daemon's database whether it works. Reddit is not asked."""

import json
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct
from rich.table import Column, Table

from bot.comment import DAY
from bot.config import Config, Rules
from bot.deciding.reason import attack_reason
from bot.feedback import thresholds
from bot.feedback.scorecard import Scorecard, scorecard
from bot.feedback.track_record import load_cases
from bot.outcomes.actions import count_unplaced
from bot.outcomes.case import Case
from bot.output import terminal
from bot.report import COUNTED, Report
from bot.store import Store
from bot.store.subreddits import Followed, Gap

_STALLED_POLLS = 60  # five minutes at the default pace
_STUCK_REPORT = 900  # seconds
_WRONG_CLOCK = 60  # seconds
_HELD_SHOWN = 10  # the newest; the JSON and `review` have them all


class Budget(Struct):
    used: int
    limit: int


class SubredditStatus(Struct):
    name: str
    live: bool
    stalled: bool  # or failing
    problem: str | None  # why Reddit refuses it
    last_poll: float | None
    last_comment: str | None
    last_comment_posted: float | None
    lag: float | None  # seconds from its posting to its decision
    reports: Budget
    warnings: Budget
    waiting: int
    dropped: int
    failed: int
    messages_waiting: int  # for the team's channels
    held: list[dict[str, str | None]]
    edited_after_report: list[dict[str, str | None]]
    gaps: list[Gap]
    verdicts: Scorecard  # of the last 30 days
    unplaced_removals: int  # by a person, under no rule that the bot could tell
    mod_log: bool  # else verdicts come from removal notices and marks alone
    attack_rules: tuple[int, ...]
    outdated_thresholds: list[str]


def show(config: Config, *, as_json: bool) -> bool:
    """Print how each subreddit is doing, and say whether all of them are working."""
    with Store.existing(Path(config.database)) as store:
        local = time.time()
        now = store.subreddits.reddit_time(local)
        cases = load_cases(store, config)
        unplaced = count_unplaced(store, config)
        subreddits = [
            _status(store, config, one, cases, unplaced[name], now)
            for name, one in store.subreddits.followed().items()
        ]
    stalled = not subreddits or any(one.stalled for one in subreddits)
    if as_json:
        found = {"stalled": stalled, "clock_error": round(local - now), "subreddits": subreddits}
        print(json.dumps(msgspec.to_builtins(found)))
        return not stalled
    if not subreddits:
        terminal.out.print("STALLED: the daemon has never reached Reddit. Try `hominem doctor`.")
    for one in subreddits:
        terminal.out.print(_table(one, now))
    if abs(local - now) > _WRONG_CLOCK:
        terminal.out.print(
            f"This server's clock was {abs(local - now) / 60:,.0f} minutes"
            f" {'fast' if local > now else 'slow'} at the last poll. The bot goes by Reddit's."
        )
    return not stalled


def _status(
    store: Store,
    config: Config,
    followed: Followed,
    all_cases: dict[str, Case],
    unplaced: int,
    now: float,
) -> SubredditStatus:
    cases = {name: one for name, one in all_cases.items() if one.comment.subreddit == followed.name}
    rules = config.rules(followed.name)
    today = [r for r in store.reports.since(followed.name, now - DAY) if r.live == followed.live]
    counts: Counter[str] = Counter(report.status for report in today)
    counts.update(report.action for report in today if report.status in COUNTED)
    newest, posted, decided = store.comments.newest(followed.name) or (None, None, None)
    interval = config.poll_interval(len(store.subreddits.followed()))
    patience = max(_STALLED_POLLS * min(config.poll_seconds, 5), 3 * interval)
    stuck = any(r.status == "waiting" and now - (r.queued or now) > _STUCK_REPORT for r in today)
    return SubredditStatus(
        name=followed.name,
        live=followed.live,
        stalled=stuck or bool(followed.problem) or abs(now - (followed.polled or 0)) > patience,
        problem=followed.problem,
        last_poll=followed.polled,
        last_comment=newest,
        last_comment_posted=posted,
        lag=(decided or now) - posted if posted else None,
        reports=Budget(counts["report"], rules.reports_per_day),
        warnings=Budget(counts["warn"], rules.warnings_per_day),
        waiting=counts["waiting"],
        dropped=counts["dropped"],
        failed=counts["failed"],
        messages_waiting=store.messages.count_waiting(followed.name),
        held=[_held(report) for report in today if report.status == "held"],
        edited_after_report=[
            _edited(cases[name], rules)
            for name in store.scores.edited_after_report()
            if name in cases
        ],
        gaps=store.subreddits.gaps(followed.name),
        verdicts=scorecard(cases.values()),
        unplaced_removals=unplaced,
        mod_log=followed.log_read is not None,
        attack_rules=rules.attack_rules or (),
        outdated_thresholds=thresholds.outdated(store, followed.name, rules, followed.weights),
    )


def _held(report: Report) -> dict[str, str | None]:
    return {"id": report.id, "action": report.action, "why": report.note, "reason": report.reason}


def _edited(case: Case, rules: Rules) -> dict[str, str | None]:
    spans = case.judgement.scores.spans if case.judgement.scores else ()
    reason = attack_reason(spans[0], rules) if spans else None
    return {"id": case.comment.id, "url": case.comment.url, "reason": reason}


def _table(status: SubredditStatus, now: float) -> Table:
    def ago(moment: float | None) -> str:
        return f"{_date(moment)} ({now - moment:,.0f} s ago)" if moment else "never"

    table = Table.grid(Column(no_wrap=True), padding=(0, 2))
    mode = "live" if status.live else "dry-run"
    health = "STALLED: see the log, or try `hominem doctor`" if status.stalled else "working"
    if status.problem:
        health = f"FAILING: {terminal.plain(status.problem)}"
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
    if status.messages_waiting:
        table.add_row("  Messages", f"{status.messages_waiting} waiting for a channel in `notify`")
    table.add_row("  Held back", str(len(status.held)))
    for held in status.held[-_HELD_SHOWN:]:
        table.add_row("", f"{held['id']}  {held['why']}  {held['reason'] or ''}")
    if edited := status.edited_after_report:
        table.add_row(
            "  Needs a look",
            f"{len(edited)} edited into an attack after a report; Reddit takes no second one",
            style="bold yellow",
        )
    for one in edited:
        table.add_row("", f"{one['url'] or one['id']}\n{one['reason'] or ''}")
    table.add_row(
        "  Gaps", "\n".join(f"{_date(g.since)} to {_date(g.until)}" for g in status.gaps) or "none"
    )
    sources = "the mod log, removal notices" if status.mod_log else "removal notices (no mod log)"
    table.add_row("  Verdicts", f"of the last 30 days, from {sources} and marks")
    for label, value, counts in status.verdicts.figures():
        table.add_row(f"  {label}", f"{value} ({counts})")
    table.add_row(
        "  Unplaced removals", f"{status.unplaced_removals:,} could not be placed under a rule"
    )
    if not status.attack_rules:
        table.add_row("", "Set `attack_rules` to count the attacks that the bot misses.")
    for problem in status.outdated_thresholds:
        table.add_row("  Threshold", problem, style="bold yellow")
    return table


def _date(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
