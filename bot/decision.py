"""What the bot makes of a comment, as plain data."""

from typing import Literal

from msgspec import Struct

from bot.comment import Comment, Title
from models.serving.scores import Scores

Action = Literal["report", "warn", "none", "skip"]
EDITED_AFTER_REPORT = (
    "edited_after_report"  # the one `why` that needs a moderator, yet is no report
)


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
