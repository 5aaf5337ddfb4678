"""Decide what to do about a comment. The clock and the history come in as arguments.

A rule is one entry in one of the tables below, and the first that applies decides.
"""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Generic, NamedTuple, TypeVar

from bot.comment import Comment
from bot.config import ALWAYS_REPORT, Rules, flair_name
from bot.deciding.budgets import is_used_up
from bot.deciding.reason import attack_reason, warning_reason
from bot.decision import EDITED_AFTER_REPORT, Action, Decision, has_listed_words, why_reported
from bot.report import History
from models.serving.folder import Card
from models.serving.scores import Scores

T = TypeVar("T")


class Rule(NamedTuple, Generic[T]):
    """A ground for not reporting: its `why`, the same in words, and the test for it."""

    why: str
    explanation: str
    applies: Callable[[T], object]


class Unscored(NamedTuple):
    """What a rule may ask about a comment before it is scored."""

    comment: Comment
    rules: Rules
    flair: str | None  # its submission's

    @property
    def author(self) -> str:
        return (self.comment.author or "").lower()


class Flagged(NamedTuple):
    """What a rule may ask about a comment whose score has reached a threshold."""

    comment: Comment
    rules: Rules
    chain: Sequence[Comment]
    warning: bool  # else it is an attack
    grave: bool
    past: History
    first_start: float


SKIPS: list[Rule[Unscored]] = [
    Rule("deleted", "its author deleted it", lambda it: it.comment.deleted),
    Rule(
        "moderator_notice",
        "it was posted as a moderator",
        lambda it: it.comment.unreadable == "moderator_notice",
    ),
    Rule(
        "bot",
        "a bot wrote it",
        lambda it: (
            it.comment.unreadable == "bot"
            or it.author in it.rules.bots
            or it.author == f"{it.comment.subreddit}-modteam"
        ),
    ),
    Rule(
        "removed",
        "it had already been taken down",
        lambda it: it.comment.removed or not it.comment.has_text,
    ),
    Rule(
        "ignored_user",
        "its author is in ignore_users",
        lambda it: it.author in it.rules.ignore_users,
    ),
    Rule(
        "ignored_submission",
        "its submission is in ignore_submissions",
        lambda it: it.comment.submission in it.rules.ignore_submissions,
    ),
    Rule(
        "ignored_flair",
        "its submission's flair is in ignore_flairs",
        lambda it: it.flair and flair_name(it.flair) in it.rules.ignore_flairs,
    ),
]
OBSTACLES: list[Rule[Flagged]] = [
    Rule(
        EDITED_AFTER_REPORT,
        "it was edited into an attack after its one report was used, and Reddit takes no second",
        lambda it: it.past.report_spent and not it.warning and not it.comment.approved,
    ),
    Rule(
        "already_reported",
        "the comment had already been reported",
        lambda it: it.past.comment_reported,
    ),
    Rule(
        "before_first_start",
        "it was posted before the bot first started",
        lambda it: max(it.comment.created or 0, it.comment.edited) < it.first_start,
    ),
    Rule("approved", "a moderator had approved it", lambda it: it.comment.approved),
    Rule(
        "warnings_off",
        "early warnings are off",
        lambda it: it.warning and not it.rules.early_warnings,
    ),
    Rule(
        "not_two_people",
        "early warnings are only for two people answering each other",
        lambda it: (
            it.warning and not (exchange_of(it.chain) and it.chain[0].author == it.comment.author)
        ),
    ),
    Rule(
        "exchange_already_reported",
        "these two had already drawn a warning or a report",
        lambda it: it.warning and it.past.exchange_reported,
    ),
]
BUDGETS: list[Rule[Flagged]] = [
    Rule(
        "warning_budget",
        "the day's early warnings were used up",
        lambda it: it.warning and it.past.warnings >= it.rules.warnings_per_day,
    ),
    Rule(
        "daily_budget",
        "the day's reports were used up",
        lambda it: (
            not it.warning and is_used_up(it.rules.reports_per_day, it.past.reports, it.grave)
        ),
    ),
    Rule(
        "submission_budget",
        "too many reports in this submission were waiting for a moderator",
        lambda it: (
            not it.warning
            and is_used_up(it.rules.reports_per_submission, it.past.open_in_submission, it.grave)
        ),
    ),
]
EXPLAINED = {
    **{rule.why: rule.explanation for rule in SKIPS},
    **{rule.why: rule.explanation for rule in OBSTACLES + BUDGETS},
    "unscorable": "scoring it failed",
    "under_threshold": "neither score reached its threshold",
    ALWAYS_REPORT: "it has words that are listed in always_report",
    "over_threshold": "the attack score reached its threshold",
    "heating_up": "the risk of an attack reached its threshold",
}


def skip(comment: Comment, rules: Rules, flair: str | None = None) -> Decision | None:
    """Decide against even scoring a comment, if a rule says so."""
    why = _first(SKIPS, Unscored(comment, rules, flair))
    return Decision("skip", why) if why else None


def exchange_of(chain: Sequence[Comment]) -> str | None:
    """Name the two people last talking, in their submission, without keeping their names."""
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
    action: Action
    reason: str | None
    listed = has_listed_words(scores)
    heated = (scores.risk or 0) >= rules.warning_threshold_for(card)
    if listed or scores.attack >= rules.attack_threshold_for(card):
        action, why, past = "report", why_reported(listed), history()
        reason = attack_reason(scores.spans[0], rules, past.by_author)
    elif heated and (scores.trigger or not rules.early_warnings):
        action, why, past = "warn", "heating_up", history()
        reason = warning_reason(scores.trigger, rules) if scores.trigger else None
    else:
        return Decision("none", "under_threshold")

    flagged = Flagged(chain[-1], rules, chain, action == "warn", scores.grave, past, first_start)
    if obstacle := _first(OBSTACLES, flagged):
        return Decision("none", obstacle)
    # A reworded comment keeps the place that its waiting report has.
    if past.waiting != action and (budget := _first(BUDGETS, flagged)):
        return Decision("none", budget, reason, held=action)
    return Decision(action, why, reason)


def _first(table: Sequence[Rule[T]], facts: T) -> str | None:
    return next((rule.why for rule in table if rule.applies(facts)), None)
