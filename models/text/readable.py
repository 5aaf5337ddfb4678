"""Say which comments a model may read, in training and serving alike."""

import re

PLACEHOLDERS = frozenset({"[removed]", "[deleted]", "[ Removed by Reddit ]"})
BOTS = frozenset({"automoderator", "deltabot"})
_BOT_NAME = re.compile(r"(?:[-_](?i:bot)|[a-z0-9]Bot|-(?i:ModTeam))$")


def is_bot(name: str) -> bool:
    return name.lower() in BOTS or _BOT_NAME.search(name) is not None


def unreadable(body: str | None, author: str | None, *, notice: bool) -> str | None:
    """Say why no model may read a comment. A notice would give away a removal."""
    if body is None or body in PLACEHOLDERS:
        return "deleted" if body == "[deleted]" else "removed"
    if notice:
        return "moderator_notice"
    return "bot" if is_bot(author or "") else None
