"""A Reddit comment as plain data, whichever source it came from."""

from typing import Annotated, Any, Literal

import msgspec

from models.text.notices import reads_like_notice
from models.text.readable import PLACEHOLDERS, unreadable

DAY = 86_400
LONGEST_BODY = 100_000  # Reddit allows 10,000 characters, and escaping can make five of one
LATEST = 1e11  # Unix time
Label = Literal["attack", "delta", "other"]
_Time = Annotated[float, msgspec.Meta(ge=0, le=LATEST)]
_NOBODY = {"", "[deleted]", "user_e3b0c442"}  # the last is an empty name, hashed with SHA-256


class Comment(msgspec.Struct, frozen=True):
    id: str
    body: str | None  # None once the store has let the text go
    parent: str | None = None  # the parent's id, if the parent is a comment
    submission: str | None = None
    subreddit: str | None = None  # lower case
    author: str | None = None
    created: float | None = None
    edited: float = 0.0
    notice: bool = False  # posted as a moderator or an admin
    removed: bool = False
    approved: bool = False  # by a moderator, as it now reads
    label: Label | None = None  # in a labelled archive; never scored

    @property
    def deleted(self) -> bool:
        return self.body == "[deleted]"

    @property
    def has_text(self) -> bool:
        return self.body is not None and self.body not in PLACEHOLDERS

    @property
    def unreadable(self) -> str | None:
        """Say why no model may read the comment, even as the parent of another."""
        return unreadable(self.body, self.author, notice=self.notice)

    @property
    def url(self) -> str | None:
        if self.submission is None:
            return None
        return f"https://www.reddit.com/comments/{self.submission}/_/{self.id}/?context=3"


class Post(msgspec.Struct, frozen=True):
    """A submission."""

    id: str
    title: str
    subreddit: str | None = None  # lower case
    author: str | None = None


class Title(msgspec.Struct, frozen=True):
    """A submission's title, with its ratings from 0 to 2 once something in it is flagged."""

    id: str
    text: str | None  # None once its author has deleted it
    controversy: float | None = None
    reasonableness: float | None = None

    @property
    def ratings(self) -> dict[str, float | None]:
        return {"controversy": self.controversy, "reasonableness": self.reasonableness}


class Fields(msgspec.Struct, kw_only=True):
    """The keys that the API and the dumps share. Any others are ignored."""

    id: Annotated[str, msgspec.Meta(max_length=200, pattern=r"^[^\x00]+$")] | int
    body: Annotated[str, msgspec.Meta(max_length=LONGEST_BODY)] | None = None
    title: str | None = None  # only posts have one
    parent_id: str | None = None
    link_id: str | None = None
    subreddit: str | None = None
    author: str | None = None
    created_utc: _Time | None = None
    edited: Any = None  # false, true or a time
    distinguished: str | msgspec.UnsetType | None = msgspec.UNSET
    removed: bool | None = None
    banned_by: str | bool | None = None
    approved_by: str | None = None
    approved_at_utc: _Time | None = None

    def comment(self) -> Comment:
        parent = self.parent_id or ""
        submission = (self.link_id or "").removeprefix("t3_") or None
        top_level = parent.startswith("t3_") or parent == submission
        edited = float(self.edited) if isinstance(self.edited, int | float) else 0.0
        if self.distinguished is msgspec.UNSET:
            notice = reads_like_notice(self.body or "")
        else:
            notice = self.distinguished in ("moderator", "admin")
        return Comment(
            id=str(self.id).removeprefix("t1_"),
            body=self.body,
            parent=None if top_level else parent.removeprefix("t1_") or None,
            submission=submission,
            subreddit=self._subreddit,
            author=person(self.author),
            created=self.created_utc,
            edited=edited,
            notice=notice,
            # What AutoModerator takes down has `removed: false`.
            removed=bool(self.removed or self.banned_by),
            approved=bool(self.approved_by) and edited <= (self.approved_at_utc or edited),
        )

    def post(self) -> Post:
        name = str(self.id).removeprefix("t3_")
        return Post(name, self.title or "", self._subreddit, person(self.author))

    @property
    def _subreddit(self) -> str | None:
        return self.subreddit.lower() if self.subreddit else None


def person(author: str | None) -> str | None:
    name = (author or "").strip()
    return None if name in _NOBODY else name
