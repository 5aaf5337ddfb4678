"""The policy as a table: what is known of a comment, and what is decided."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from bot.comment import Comment
from bot.config import Rules
from bot.deciding import policy
from bot.deciding.budgets import CEILING
from bot.report import History
from models.serving.scores import Scores, Span, Word

START = 1000.0
RULES = Rules(attack_threshold=0.9, warning_threshold=0.9, early_warnings=True)
SPAN = Span(0, 5, "words", 1.0, ("other",), (Word(0, 5, 1.0),))
CALM = Scores(0.89, (SPAN,), 0.89, SPAN)
ATTACK = replace(CALM, attack=0.9)
GRAVE = replace(ATTACK, grave=True)
HEATED = replace(CALM, risk=0.9)
LISTED = replace(CALM, spans=(replace(SPAN, types=()),), grave=True)
SENT = {"comment_reported": True}
SPENT = SENT | {"report_spent": True}
# The scores, what else is so of the comment, the settings or the past, and the decision.
TABLE = [
    (GRAVE, {"body": "[deleted]"}, "skip deleted"),
    (GRAVE, {"body": "[removed]"}, "skip removed"),
    (GRAVE, {"removed": True}, "skip removed"),
    (GRAVE, {"notice": True}, "skip moderator_notice"),
    (GRAVE, {"author": "AutoModerator"}, "skip bot"),
    (GRAVE, {"author": "Ferries-ModTeam"}, "skip bot"),
    (GRAVE, {"author": "Ann", "bots": {"ann"}}, "skip bot"),
    (GRAVE, {"author": "Ann", "ignore_users": {"ann"}}, "skip ignored_user"),
    (LISTED, {"ignore_submissions": {"s"}}, "skip ignored_submission"),
    (LISTED, {"ignore_flairs": {"meta"}}, "skip ignored_flair"),
    (LISTED, {"reports": 50, "ignore_flairs": {"roast"}}, "report always_report"),
    (ATTACK, {"author": "Not_A_Bot"}, "report over_threshold"),
    (CALM, {}, "none under_threshold"),
    (replace(CALM, grave=True), {}, "none under_threshold"),
    (replace(ATTACK, risk=1.0), {}, "report over_threshold"),
    (GRAVE, SENT, "none already_reported"),
    (ATTACK, SPENT, "none edited_after_report"),
    (ATTACK, SPENT | {"approved": True}, "none already_reported"),
    (HEATED, SPENT, "none already_reported"),
    (GRAVE, {"created": START - 1}, "none before_first_start"),
    (ATTACK, {"created": START - 1, "edited": START}, "report over_threshold"),
    (GRAVE, {"approved": True}, "none approved"),
    (ATTACK, {"reports": 49, "open_in_submission": 9, "warnings": 3}, "report over_threshold"),
    (ATTACK, {"reports": 50}, "held daily_budget"),
    (ATTACK, {"open_in_submission": 10}, "held submission_budget"),
    (ATTACK, {"reports": 50, "waiting": "report"}, "report over_threshold"),
    (ATTACK, {"reports": 50, "waiting": "warn"}, "held daily_budget"),
    (GRAVE, {"reports": 50 * CEILING - 1}, "report over_threshold"),
    (GRAVE, {"open_in_submission": 10 * CEILING - 1}, "report over_threshold"),
    (GRAVE, {"reports": 50 * CEILING}, "held daily_budget"),
    (GRAVE, {"open_in_submission": 10 * CEILING}, "held submission_budget"),
    (GRAVE, {"reports_per_day": 0}, "held daily_budget"),
    (GRAVE, {"reports_per_submission": 0}, "held submission_budget"),
    (HEATED, {"reports": 50, "open_in_submission": 10, "warnings": 2}, "warn heating_up"),
    (HEATED, {"warnings": 3}, "held warning_budget"),
    (replace(HEATED, grave=True), {"warnings": 3}, "held warning_budget"),
    (HEATED, {"early_warnings": False}, "none warnings_off"),
    (replace(HEATED, trigger=None), {"early_warnings": False}, "none warnings_off"),
    (replace(HEATED, trigger=None), {}, "none under_threshold"),
    (HEATED, {"author": "cat"}, "none not_two_people"),
    (HEATED, {"author": None}, "none not_two_people"),
    (HEATED, {"exchange_reported": True}, "none exchange_already_reported"),
    (ATTACK, {"exchange_reported": True, "early_warnings": False}, "report over_threshold"),
]


@pytest.mark.parametrize(("scores", "facts", "expected"), TABLE)
def test_the_first_rule_that_applies_decides(scorer, scores, facts, expected):
    """Only a report, a warning or one held back comes with a reason."""

    def given(record):
        return replace(record, **{key: facts[key] for key in facts if hasattr(record, key)})

    turn = Comment("c", "words", submission="s", subreddit="ferries", author="ann", created=START)
    chain = (turn, replace(turn, author="bob"), given(turn))
    rules = given(RULES)
    decision = policy.skip(chain[-1], rules, "Meta") or policy.decide(
        chain, scores, rules, scorer.card, lambda: given(History()), START
    )
    assert f"{'held' if decision.held else decision.action} {decision.why}" == expected
    assert bool(decision.reason) == expected.startswith(("report", "warn", "held"))


def test_every_rule_is_in_the_table_and_in_the_manual():
    """The one exception to the table is `unscorable`, which only a failing model gives."""
    manual = (Path(__file__).parents[3] / "docs/moderators/policy.md").read_text(encoding="utf-8")
    assert {row[2].split()[1] for row in TABLE} | {"unscorable"} == policy.EXPLAINED.keys()
    assert policy.EXPLAINED.keys() <= set(re.findall(r"`(\w+)`", manual))
