"""Write the shipped AutoModerator rules with a team's own settings."""

from bot.config import ALWAYS_REPORT, KINDS, LONGEST_REMARK, Rules
from models.automod.shipped import PER_THOUSAND, load_shipped
from models.automod.writing import Team, write_rules


def shipped_rules(rules: Rules, per_thousand: float | None) -> str:
    per_thousand = PER_THOUSAND if per_thousand is None else per_thousand
    about = (
        f"Made by hominem automod, to report about {per_thousand:g} in 1,000 comments of a"
        " subreddit like r/changemyview."
    )
    return write_rules(load_shipped().reporting(per_thousand), team_of(rules), about)


def team_of(rules: Rules) -> Team:
    """Take from a subreddit's settings all that AutoModerator can follow."""

    def remark(kind: str | None) -> str:
        plain, named = rules.remark(kind or ALWAYS_REPORT), KINDS[kind or ALWAYS_REPORT]
        full = f"{plain} ({named})"
        return full if named not in plain and len(full) <= LONGEST_REMARK else plain

    users = rules.ignore_users | rules.bots
    return Team(
        remark,
        rules.rule_for,
        rules.always_report,
        users,
        rules.ignore_submissions,
        rules.ignore_flairs,
    )
