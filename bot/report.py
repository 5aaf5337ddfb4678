"""Hold reports, early warnings and messages to the team as plain data."""

from typing import Literal, NamedTuple

from msgspec import Struct

from bot.config import Topic
from bot.decision import Action

Status = Literal["dry_run", "held", "waiting", "sent", "dropped", "failed"]
COUNTED = ("dry_run", "waiting", "sent")  # the statuses that take a place in a budget
REPEAT_DAYS = 30  # how far back an author's earlier reports count
MOST_REPEATS = 99  # and how many of them


class Outgoing(Struct, frozen=True, kw_only=True):
    """Something that is stored before it is sent, and tried until it has been."""

    attempts: int = 0
    retry_at: float = 0.0


class Message(Outgoing, frozen=True, kw_only=True):
    """A text that waits for one of the team's channels."""

    id: int | None = None  # the store gives it one
    channel: str  # a hash of the address
    subreddit: str
    topic: Topic
    text: str
    quote: str | None  # if these words leave their comment, the message is dropped
    quoted: str | None
    at: float


class Report(Outgoing, frozen=True, kw_only=True):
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
    at: float | None  # when it was queued, then when it was last tried
    queued: float | None = None  # when it was decided, or released after being held

    @property
    def fate(self) -> str:
        """Say what became of the report, in words."""
        note = f" ({self.note.replace('_', ' ')})" if self.note else ""
        return self.status.replace("_", "-") + note


class Claim(NamedTuple):
    """A report of an attack, as the budgets see it."""

    id: str
    at: float  # when it was filed, or held back
    submission: str | None
    attack: float
    grave: bool


class History(Struct, frozen=True):
    """What was already reported. Counts cover the last 24 hours in the comment's subreddit."""

    comment_reported: bool = False
    report_spent: bool = False  # it was only a warning, or a moderator has dealt with the comment
    waiting: Action | None = None  # what is still to be sent about this comment
    exchange_reported: bool = False
    warnings: int = 0
    reports: int = 0
    open_in_submission: int = 0  # reports there that no moderator has settled
    by_author: int = 0  # the author's other reports within `REPEAT_DAYS`, but for dismissed ones
