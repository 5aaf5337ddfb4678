"""Count how often an author has been reported, from the reports that are kept anyway."""

from bot.comment import DAY, Comment
from bot.config import Rules
from bot.decision import Decision, Judgement
from bot.outcomes.case import Case
from bot.outcomes.removals import ruling
from bot.report import MOST_REPEATS, REPEAT_DAYS, Report
from bot.store import Store

_REPORTED = Decision("report", "over_threshold")


def earlier_reports(store: Store, comment: Comment, rules: Rules, live: bool, now: float) -> int:
    """Count the author's other recent reports in the subreddit that nobody has dismissed."""
    reports = store.reports.of_author(comment, live, now - REPEAT_DAYS * DAY, MOST_REPEATS)
    seen = [name for name, was_seen in reports.items() if was_seen]
    return len(reports) - sum(_is_dismissed(store, store.reports.get(name), rules) for name in seen)


def _is_dismissed(store: Store, report: Report, rules: Rules) -> bool:
    """Go by the verdict or, where the mod log tells of none, by the comment's being approved."""
    comment = store.comments.get([report.id])[report.id]
    case = Case(
        judgement=Judgement((comment,), None, _REPORTED),
        report=report,
        ruling=ruling(store.moderation.actions_on(report.id), rules.attack_rules or ()),
        marks=store.marks.on_comment(report.id),
    )
    return comment.approved if case.is_attack is None else not case.is_attack
