"""Hold what the bot makes of a comment as plain data."""

from typing import Literal

from msgspec import Struct

from bot.comment import Comment, Title
from bot.config import ALWAYS_REPORT
from models.serving.scores import Scores

Action = Literal["report", "warn", "none", "skip"]
EDITED_AFTER_REPORT = "edited_after_report"  # the one `why` that needs a look, yet is no report


def has_listed_words(scores: Scores | None) -> bool:
    """Say whether the leading span is from `always_report`. Only such a span has no types."""
    return bool(scores and scores.spans and not scores.spans[0].types)


def why_reported(listed: bool) -> str:
    return ALWAYS_REPORT if listed else "over_threshold"


class Decision(Struct, frozen=True):
    """What the policy does about a comment, and by which rule."""

    action: Action
    why: str
    reason: str | None = None
    held: Action | None = None  # what a budget kept it from being


class Judgement(Struct, frozen=True):
    """All that the bot made of a comment. What people make of it is called a verdict."""

    chain: tuple[Comment, ...]  # its known grandparent and parent, then the comment
    scores: Scores | None  # None if it was skipped
    decision: Decision
    title: Title | None = None

    @property
    def comment(self) -> Comment:
        return self.chain[-1]

    @property
    def grave(self) -> bool:
        """Say whether the comment was flagged as an attack, and as a grave one."""
        decision = self.decision
        attack = "report" in (decision.action, decision.held) or decision.why == EDITED_AFTER_REPORT
        return bool(attack and self.scores and self.scores.grave)
