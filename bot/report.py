"""Reports and early warnings, as plain data."""

from typing import Literal

from msgspec import Struct

from bot.decision import Action

Status = Literal["dry_run", "held", "waiting", "sent", "dropped", "failed"]


class Report(Struct, frozen=True, kw_only=True):
    """A report or warning that was filed, is to be, or would have been."""

    id: str  # of its comment
    subreddit: str | None
    submission: str | None
    exchange: str | None
    action: Action
    reason: str | None  # None once the quoted words are gone from Reddit
    quote: str | None
    quoted: str  # the comment that the words are in: a warning may quote an earlier turn
    live: bool
    status: Status
    note: str | None = None  # why it was held, dropped or failed
    at: float | None  # when it was decided, then when it was last tried
    attempts: int = 0
    retry_at: float = 0.0

    @property
    def fate(self) -> str:
        """Say what became of the report, in words."""
        note = f" ({self.note.replace('_', ' ')})" if self.note else ""
        return self.status.replace("_", "-") + note


class History(Struct, frozen=True):
    """What was already reported. Counts cover the last 24 hours in the comment's subreddit."""

    comment_reported: bool = False
    exchange_reported: bool = False
    reports: int = 0
    reports_in_submission: int = 0
    warnings: int = 0
