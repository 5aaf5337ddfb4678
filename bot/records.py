"""What the bot decides and remembers, as plain data."""

from typing import Literal, NamedTuple

from msgspec import Struct

from bot.comment import Comment
from bot.policy import Action, Decision
from models.scores import Scores

Status = Literal["dry_run", "held", "waiting", "sent", "dropped", "failed"]


class Topic(Struct, frozen=True):
    """A submission's title, with its ratings from 0 to 2 once something in it is flagged."""

    id: str
    title: str | None  # None once its author has deleted it
    controversy: float | None = None
    reasonableness: float | None = None

    @property
    def ratings(self) -> dict[str, float | None]:
        return {"controversy": self.controversy, "reasonableness": self.reasonableness}


class Verdict(Struct, frozen=True):
    chain: tuple[Comment, ...]  # its known grandparent and parent, then the comment
    scores: Scores | None  # None if it was skipped
    decision: Decision
    topic: Topic | None = None

    @property
    def comment(self) -> Comment:
        return self.chain[-1]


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
        """Its status, in words."""
        note = f" ({self.note.replace('_', ' ')})" if self.note else ""
        return self.status.replace("_", "-") + note


class Scored(NamedTuple):
    created: float | None
    attack: float
    submission: str | None
    model: str  # the id of the weights


class Followed(Struct, frozen=True, kw_only=True):
    """A subreddit that the daemon follows."""

    name: str
    live: bool
    first_start: float
    polled: float | None = None  # when a poll last ended with everything scored
    log_read: float | None = None  # the time up to which its mod log has been read
    weights: str | None = None  # the id of those that the latest start loaded


class Gap(Struct, frozen=True):
    """A time when more comments went by than Reddit lists."""

    subreddit: str
    since: float
    until: float
