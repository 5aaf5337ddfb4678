"""Hold a Reddit comment as plain data, whichever source it came from."""

import re
from typing import Annotated, Any, Literal
from unicodedata import normalize

import msgspec

from models.text.notices import reads_like_notice
from models.text.readable import PLACEHOLDERS, unreadable

DAY = 86_400
LONGEST_BODY = 100_000  # Reddit allows 10,000 characters, and escaping can make five of one
LATEST = 1e11  # Unix time
Label = Literal["attack", "delta", "other"]
_Time = Annotated[float, msgspec.Meta(ge=0, le=LATEST)]
UNNAMED_POST = "post-"  # opens the id of a submission that an archive knows only by its title
_NOBODY = {"", "[deleted]", "[removed]", "deleted", "user_e3b0c442"}  # the last is "", hashed
_REDDITS_ID = re.compile(r"(?!\d{1,4}$|\d+_)\w+", re.ASCII)  # not a row's number, nor a made-up id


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
        """Link the comment or, where its id is not Reddit's, its thread."""
        if not _REDDITS_ID.fullmatch(self.submission or ""):
            return None
        thread = f"https://www.reddit.com/comments/{self.submission}/"
        return f"{thread}_/{self.id}/?context=3" if _REDDITS_ID.fullmatch(self.id) else thread


class Post(msgspec.Struct, frozen=True):
    """A submission, as far as a source tells of it. Its title may be empty."""

    id: str
    title: str
    subreddit: str | None = None  # lower case
    author: str | None = None
    flair: str | None = None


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

    id: str
    body: Annotated[str, msgspec.Meta(max_length=LONGEST_BODY)] | None = None
    title: str | None = None  # only posts have one
    link_flair_text: str | None = None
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

    def comment(self, label: Label | None = None) -> Comment:
        name, parent = self.id.removeprefix("t1_"), self.parent_id or ""
        submission = (self.link_id or "").removeprefix("t3_") or None
        top_level = parent.startswith("t3_") or parent in (submission, name, f"t1_{name}")
        edited = float(self.edited) if isinstance(self.edited, int | float) else 0.0
        if self.distinguished is msgspec.UNSET:
            notice = reads_like_notice(self.body or "")
        else:
            notice = self.distinguished in ("moderator", "admin")
        return Comment(
            id=name,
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
            label=label,
        )

    def post(self) -> Post:
        name = self.id.removeprefix("t3_")
        return Post(
            name, self.title or "", self._subreddit, person(self.author), self.link_flair_text
        )

    @property
    def _subreddit(self) -> str | None:
        name = normalize("NFKC", self.subreddit or "").lower()
        return name.strip("/.").removeprefix("r/") or None


def person(author: str | None) -> str | None:
    """Give an account's bare name, or None for one that is deleted."""
    name = (author or "").strip().removeprefix("/").removeprefix("u/")
    return None if name.lower() in _NOBODY else name
