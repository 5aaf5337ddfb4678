"""What to do about a comment. Pure: the clock and the history come in as arguments."""

from collections.abc import Callable, Sequence
from hashlib import blake2b

from bot.comment import Comment
from bot.config import Rules
from bot.deciding.reason import attack_reason, warning_reason
from bot.decision import Action, Decision
from bot.report import History
from models.serving.folder import Card
from models.serving.scores import Scores

EXPLAINED = {
    "deleted": "its author deleted it",
    "removed": "it had already been taken down",
    "moderator_notice": "it was posted as a moderator",
    "bot": "a bot wrote it",
    "ignored_user": "its author is in ignore_users",
    "unscorable": "scoring it failed",
    "under_threshold": "neither score reached its threshold",
    "already_reported": "the comment had already been reported",
    "before_first_start": "it was posted before the bot first started",
    "approved": "a moderator had approved it",
    "warnings_off": "early warnings are off",
    "not_two_people": "early warnings are only for two people answering each other",
    "exchange_already_reported": "these two had already drawn a warning or a report",
    "warning_budget": "the day's early warnings were used up",
    "daily_budget": "the day's reports were used up",
    "submission_budget": "this submission's reports for the day were used up",
    "over_threshold": "the attack score reached its threshold",
    "heating_up": "the risk of an attack reached its threshold",
}


def skip(comment: Comment, rules: Rules) -> Decision | None:
    why = comment.unreadable
    if not why and comment.removed:
        why = "removed"
    if not why and (comment.author or "").lower() in rules.ignore_users:
        why = "ignored_user"
    return Decision("skip", why) if why else None


def exchange_of(chain: Sequence[Comment]) -> str | None:
    """Names the two people last talking, in their submission, without keeping their names."""
    people = {(comment.author or "").lower() for comment in chain[-2:]}
    if len(people) != 2 or "" in people:
        return None
    key = " ".join([chain[-1].submission or "", *sorted(people)])
    return blake2b(key.encode(), digest_size=8).hexdigest()


def decide(
    chain: Sequence[Comment],
    scores: Scores,
    rules: Rules,
    card: Card,
    history: Callable[[], History],
    first_start: float,
) -> Decision:
    """Decide on the last comment of `chain`. Few comments need `history`, so it is asked lazily."""
    comment = chain[-1]
    action: Action
    if scores.attack >= rules.attack_threshold_for(card):
        action, why, reason = "report", "over_threshold", attack_reason(scores.spans[0])
    elif scores.trigger and (scores.risk or 0) >= (
        rules.warning_threshold or card.warning_threshold
    ):
        action, why, reason = "warn", "heating_up", warning_reason(scores.trigger)
    else:
        return Decision("none", "under_threshold")

    past = history()
    warning = action == "warn"
    two_people = exchange_of(chain) and chain[0].author == comment.author
    obstacles = {
        "already_reported": past.comment_reported,
        "before_first_start": max(comment.created or 0, comment.edited) < first_start,
        "approved": comment.approved,
        "warnings_off": warning and not rules.early_warnings,
        "not_two_people": warning and not two_people,
        "exchange_already_reported": warning and past.exchange_reported,
    }
    budgets = {
        "warning_budget": warning and past.warnings >= rules.warnings_per_day,
        "daily_budget": not warning and past.reports >= rules.reports_per_day,
        "submission_budget": not warning
        and past.reports_in_submission >= rules.reports_per_submission,
    }
    if obstacle := next(filter(obstacles.get, obstacles), None):
        return Decision("none", obstacle)
    if budget := next(filter(budgets.get, budgets), None):
        return Decision("none", budget, reason, held=action)
    return Decision(action, why, reason)
